import { homedir } from 'node:os';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Review } from '../../report/review';
import { gitApi } from '../git-extension';
import { loadEngine } from '../load-engine';
import { innermost } from '../paths';
import { plain } from '../plain-text';
import { chooseAmong } from '../repositories';

/** An audit file, and the repository whose files it names. With no repository open it can only be read. */
export interface AuditFile {
  jsonPath: string;
  root?: vscode.Uri;
}

/** What was clicked may be a row of History or a file in the Explorer. Otherwise the user is asked. */
export async function chooseAuditFile(clicked?: object): Promise<AuditFile | undefined> {
  if (clicked && 'jsonPath' in clicked) return clicked as AuditFile;
  const options = { title: 'Open audit file', filters: { 'Audit file': ['json'] } };
  const uri = clicked instanceof vscode.Uri ? clicked : (await vscode.window.showOpenDialog(options))?.[0];
  if (!uri) return undefined;

  const roots = (await gitApi())?.repositories.map(({ rootUri }) => rootUri) ?? [];
  const root =
    innermost(roots, uri.fsPath) ?? (await chooseAmong(roots, 'Which repository is this audit file about?'));
  return { jsonPath: uri.fsPath, root };
}

export async function exportSarif(review: Review, root?: vscode.Uri): Promise<void> {
  const name = `review-${review.timestamp.replace(/[^\w-]/g, '')}.sarif`;
  const uri = await vscode.window.showSaveDialog({
    title: 'Export SARIF',
    defaultUri: vscode.Uri.joinPath(root ?? vscode.Uri.file(homedir()), name),
    filters: { SARIF: ['sarif'] },
  });
  if (!uri) return;
  await vscode.workspace.fs.writeFile(uri, Buffer.from((await loadEngine()).renderSarif(review)));
  void vscode.window.showInformationMessage(plain(`Exported the report to ${basename(uri.fsPath)}.`));
}
