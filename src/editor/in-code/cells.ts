import * as vscode from 'vscode';
import { isNotebook } from '../../change/file-kinds';
import type { Anchor } from '../../change/mapping';
import { inCells } from '../../change/notebook';
import type { Evidence } from '../../findings/claim';
import { linesOf, workingUri } from '../documents';
import { textOf, type Origin } from './target';

/** The cell of an open notebook that holds some reviewed lines, and those lines within it. */
export function cellOf(
  origin: Origin,
  { place, excerpt }: Evidence,
): { uri: vscode.Uri; anchor: Anchor } | undefined {
  const uri = notebookUri(origin, place.file);
  const reviewed = textOf(origin, place.file);
  const notebook =
    uri && vscode.workspace.notebookDocuments.find((one) => one.uri.toString() === uri.toString());
  if (!notebook || !reviewed) return undefined;
  const cells = notebook.getCells().map(({ document }) => linesOf(document));
  const found = inCells(reviewed, place, excerpt, cells);
  return found && { uri: notebook.cellAt(found.cell).document.uri, anchor: found.anchor };
}

/** Loads the notebook that a place is in, if it is in one. One that cannot be loaded is shown as text. */
export async function loadNotebook(origin: Origin, file: string): Promise<void> {
  const uri = notebookUri(origin, file);
  if (uri) await vscode.workspace.openNotebookDocument(uri).then(undefined, () => undefined);
}

function notebookUri({ root, isElsewhere }: Origin, file: string): vscode.Uri | undefined {
  return isNotebook(file) && !isElsewhere ? workingUri(root, file) : undefined;
}
