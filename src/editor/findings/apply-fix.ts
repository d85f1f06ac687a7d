import { isUtf8 } from 'node:buffer';
import * as vscode from 'vscode';
import { linesOf, locationOf } from '../documents';
import { follow } from './locate';
import type { Markers } from './markers';
import { plain } from '../plain-text';
import { codeColumn } from './reveal';
import { findOriginal, fixStateOf } from './fix-state';
import type { Target } from './target';

/** Makes one undoable edit in the file's editor, which keeps its line ends and encoding. Nothing is saved or staged. */
export async function applyFix(
  { root, finding }: Target,
  markers: Markers,
  wasStaged: boolean,
): Promise<void> {
  const { edit } = finding.fix;
  if (!edit) return refuse('This finding has no ready-made fix. Copy it as a prompt for a coding agent.');
  const uri = locationOf(root, edit.file_line)?.uri;
  if (!uri) return refuse(`The fix was not applied: ${edit.file_line} is not in the working tree.`);

  const editor = await vscode.window.showTextDocument(uri, { viewColumn: codeColumn(), preview: false });
  const { document } = editor;
  if (await isMisread(document)) return offerEncoding();

  const lines = linesOf(document);
  const followed = markers.of(finding)?.fix?.anchor;
  const anchor = followed ? follow(followed, lines) : findOriginal(edit, lines);
  const state = fixStateOf(edit, anchor, lines);
  if (state === 'applied') return void vscode.window.showInformationMessage('This fix is already applied.');
  if (state === 'changed')
    return refuse('The fix was not applied: its code has changed since the review. Review again.');

  const range = document
    .lineAt(anchor.line)
    .range.union(document.lineAt(anchor.line + anchor.code.length - 1).range);
  if (!(await editor.edit((builder) => builder.replace(range, edit.replacement))))
    return refuse('The fix was not applied: the file is read-only, or changed just now.');
  editor.selection = new vscode.Selection(range.start, range.start);
  editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  if (wasStaged) {
    void vscode.window.showInformationMessage('The fix is not staged yet. Save the file and stage it.');
  }
}

function refuse(message: string): void {
  void vscode.window.showWarningMessage(plain(message));
}

/** Saving a file that was opened in the wrong encoding destroys every character that could not be read. */
export async function isMisread(document: vscode.TextDocument): Promise<boolean> {
  return document.getText().includes('\ufffd') && !isUtf8(await vscode.workspace.fs.readFile(document.uri));
}

export function offerEncoding(): void {
  void vscode.window
    .showWarningMessage(
      'The fix was not applied: this file is open in the wrong encoding, so saving would damage it. Reopen it in its own encoding, then apply the fix.',
      'Choose encoding',
    )
    .then((chosen) => chosen && vscode.commands.executeCommand('workbench.action.editor.changeEncoding'));
}
