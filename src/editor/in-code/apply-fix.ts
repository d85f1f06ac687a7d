import { isUtf8 } from 'node:buffer';
import pLimit from 'p-limit';
import * as vscode from 'vscode';
import { formatPlace } from '../../base/place';
import { REDACTED } from '../../base/text';
import { linesOf, workingUri } from '../documents';
import { plain } from '../plain-text';
import { fixStateOf, followerOf } from './follower';
import type { Markers } from './markers';
import { fixOnDisk, hasMixedLineEnds } from './mixed-line-ends';
import { codeColumn } from './reveal';
import { textOf, type Target } from './target';

/** So that the second click of a double click finds the fix made. */
const inTurn = pLimit(1);

/** Makes one undoable edit in the file's editor, which keeps its line ends and encoding. Only a file with mixed line ends is saved. */
export function applyFix(target: Target, markers: Markers): Promise<void> {
  return inTurn(() => apply(target, markers));
}

async function apply(target: Target, markers: Markers): Promise<void> {
  const { edit } = target.finding.fix;
  if (!edit) return refuse('This finding has no ready-made fix. Copy it as a prompt for a coding agent.');
  const uri = workingUri(target.root, edit.place.file);
  if (!uri) return refuse(`The fix was not applied: ${formatPlace(edit.place)} is not in the working tree.`);

  const editor = await vscode.window.showTextDocument(uri, { viewColumn: codeColumn(), preview: false });
  const { document } = editor;
  if (await isMisread(document)) return offerEncoding();

  const isMixed = await hasMixedLineEnds(document);

  const lines = linesOf(document);
  const follower = markers.of(target)?.fix?.follower ?? followerOf(edit, textOf(target, edit.place.file));
  if (follower.line === undefined) follower.update(lines);
  // An audit file may have been edited, and a redaction must never be written into code.
  const state = REDACTED.test(edit.replacement) ? 'changed' : fixStateOf(edit, follower, lines);
  if (state === 'applied') return void vscode.window.setStatusBarMessage('This fix is already applied', 4000);
  if (state === 'changed' || follower.line === undefined)
    return refuse(
      'The fix was not applied: its code is not in the working tree as it was reviewed. Review again.',
    );

  const range = document
    .lineAt(follower.line - 1)
    .range.union(document.lineAt(follower.line + follower.size - 2).range);
  if (isMixed) {
    const fixed = lines.toSpliced(follower.line - 1, follower.size, edit.replacement).join('\n');
    const refusal = await fixOnDisk(target.root, [{ path: edit.place.file, document, fixed }]);
    if (refusal) return refuse(`The fix was not applied: ${refusal}`);
    vscode.window.setStatusBarMessage('The fix was saved, to keep the mixed line ends of this file', 8000);
  } else if (!(await editor.edit((builder) => builder.replace(range, edit.replacement))))
    return refuse('The fix was not applied: the file is read-only, or changed just now.');
  editor.selection = new vscode.Selection(range.start, range.start);
  editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  if (target.scope === 'staged')
    void vscode.window.showInformationMessage(
      isMixed
        ? 'The fix is saved, but not staged yet. Stage the file.'
        : 'The fix is not staged yet. Save the file and stage it.',
    );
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
