import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { groupBy } from '../../base/collections';
import { gitPath } from '../git-extension';
import { loadEngine } from '../load-engine';
import type { Reviewer } from './reviewer';

/** Reviews what a context menu was opened on, else the active file. Each repository gets its own review. */
export async function reviewFiles(reviewer: Reviewer, clicked: unknown[]): Promise<void> {
  // The Explorer passes the clicked file and then the selection; Source Control passes one resource per file.
  const chosen = clicked
    .flat()
    .map((item) =>
      item instanceof vscode.Uri
        ? item
        : (item as Partial<vscode.SourceControlResourceState> | undefined)?.resourceUri,
    );
  const uris = chosen.some(Boolean) ? chosen : [vscode.window.activeTextEditor?.document.uri];
  const paths = new Set(uris.flatMap((uri) => (uri && uri.scheme !== 'untitled' ? uri.fsPath : [])));
  if (paths.size === 0)
    return void vscode.window.showInformationMessage(
      'Open a saved file, or choose some in the Explorer, then review them.',
    );

  const files = await Promise.all([...paths].map(async (path) => ({ path, root: await rootOf(path) })));
  for (const [root, inRoot] of groupBy(files, (file) => file.root)) {
    await reviewer.start({ kind: 'files', paths: inRoot.map(({ path }) => path) }, vscode.Uri.file(root));
  }
}

async function rootOf(path: string): Promise<string> {
  const [{ findRepository }, git] = await Promise.all([loadEngine(), gitPath()]);
  // A deleted file's folder may be gone too.
  let folder = path;
  while (dirname(folder) !== folder && !(await isFolder(folder))) folder = dirname(folder);
  return (await findRepository(folder, git)).root;
}

async function isFolder(path: string): Promise<boolean> {
  const type = await vscode.workspace.fs.stat(vscode.Uri.file(path)).then(
    (stat) => stat.type,
    () => vscode.FileType.Unknown,
  );
  return (type & vscode.FileType.Directory) !== 0;
}
