import * as vscode from 'vscode';
import { loadEngine } from '../load-engine';

// The editor gives all of a document's lines one end, and saves them so. A file with both kinds is fixed on disk instead.

const RELOAD_MS = 2000;

export async function hasMixedLineEnds({ uri }: vscode.TextDocument): Promise<boolean> {
  const text = (await loadEngine()).decodeText(Buffer.from(await vscode.workspace.fs.readFile(uri))) ?? '';
  return text.includes('\r\n') && /(?<!\r)\n/.test(text);
}

/** Writes every document's fixed text to its file, or none. Returns why not. */
export async function fixOnDisk(
  root: vscode.Uri,
  changes: { path: string; document: vscode.TextDocument; fixed: string }[],
): Promise<string | undefined> {
  const unsaved = changes.find(({ document }) => document.isDirty);
  if (unsaved) return `${unsaved.path} has mixed line ends and unsaved edits. Save or revert it first.`;
  const plain = (text: string): string => text.replaceAll('\r\n', '\n');
  const fixes = changes.map(({ path, document, fixed }) => ({
    path,
    before: plain(document.getText()),
    after: plain(fixed),
  }));
  const reloads = changes.map(({ document }) => reloadOf(document));
  const [misfit] = await (await loadEngine()).writeFixes(root.fsPath, fixes);
  if (misfit) return `${misfit} is read-only, changed just now, or its encoding cannot hold the fix.`;
  await Promise.all(reloads);
  return undefined;
}

/** Until the editor has read the file again, a second click would find the fix not made. */
function reloadOf(document: vscode.TextDocument): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      listener.dispose();
      resolve();
    };
    const listener = vscode.workspace.onDidChangeTextDocument(
      (event) => event.document === document && done(),
    );
    setTimeout(done, RELOAD_MS);
  });
}
