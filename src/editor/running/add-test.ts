import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import { reviewError } from '../../base/errors';
import type { Finding } from '../../findings/finding';
import { loadEngine } from '../load-engine';
import { codeColumn } from '../in-code/reveal';

/** Writes a proof's test into the working tree as a new file, and opens it. Nothing is staged. */
export async function addTest(root: vscode.Uri, { proof }: Finding): Promise<void> {
  if (!proof) return;
  const { test_path: path, test_content: content } = proof;
  const refusal = (cause: string, remedy: string): Error => reviewError('bad_file', path, cause, remedy);
  // The audit file may have been edited, and a file under .git or .vscode would run code.
  if (/(^|[\\/])\./.test(path)) throw refusal('this is no place for a test', 'Prove the finding again.');

  const uri = vscode.Uri.joinPath(root, path);
  const present = await readFile(uri.fsPath, 'utf8').catch(() => undefined);
  if (present === undefined) await (await loadEngine()).writeNewFile(root.fsPath, path, content);
  else if (present !== content)
    throw refusal('another file has this name', 'Rename it, or copy the test from the report.');
  await vscode.window.showTextDocument(uri, { viewColumn: codeColumn(), preview: false });
}
