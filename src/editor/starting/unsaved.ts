import { relative } from 'node:path';
import * as vscode from 'vscode';
import { isInside } from '../../base/locations';
import { listNames } from '../../base/text';
import type { Scope } from '../../change/scope';
import { plain } from '../plain-text';

const SAVE = 'Save and review';
const SKIP = 'Review without saving';

/** The files that a scope reads from disk, and that have edits which are not there yet. */
function unsavedDocuments(root: vscode.Uri, scope: Scope): vscode.TextDocument[] {
  const readsDisk = ['working', 'uncommitted', 'all', 'since-last'].includes(scope.kind);
  const places = scope.kind === 'files' ? scope.paths : readsDisk ? [root.fsPath] : [];
  return vscode.workspace.textDocuments.filter(
    ({ isDirty, uri }) =>
      isDirty && uri.scheme === 'file' && places.some((place) => isInside(place, uri.fsPath)),
  );
}

export function unsavedIn(root: vscode.Uri, scope: Scope): string[] {
  return unsavedDocuments(root, scope).map(({ uri }) =>
    relative(root.fsPath, uri.fsPath).replaceAll('\\', '/'),
  );
}

/** False when the user backs out. What stays unsaved is named in the report. */
export async function askToSave(root: vscode.Uri, scope: Scope): Promise<boolean> {
  const names = unsavedIn(root, scope);
  if (names.length === 0) return true;
  const detail = plain(`A review reads files as they are saved. Not saved: ${listNames(names)}.`);
  const chosen = await vscode.window.showWarningMessage(
    'Save your edits before the review?',
    { modal: true, detail },
    SAVE,
    SKIP,
  );
  if (chosen === SAVE) await Promise.all(unsavedDocuments(root, scope).map((document) => document.save()));
  return chosen !== undefined;
}
