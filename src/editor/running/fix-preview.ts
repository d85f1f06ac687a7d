import { diffLines } from 'diff';
import * as vscode from 'vscode';
import { reviewError } from '../../base/errors';
import type { Finding } from '../../findings/finding';
import { describeStop } from '../../review/fix-summary';
import type { FileFix } from '../../runtime/fix/edits';
import type { FixLoopSummary } from '../../webview/messages';
import { isMisread, offerEncoding } from '../findings/apply-fix';
import { loadEngine } from '../load-engine';
import { pathInRepository } from '../paths';
import { codeColumn } from '../findings/reveal';
import type { Report, Reviews } from '../reviews';
import { openTabs, type ScratchFiles } from './scratch-files';

const TITLE = 'Proposed fixes';

/** A document's text now, and with the fixes. */
interface Change {
  document: vscode.TextDocument;
  present: string;
  fixed: string;
}

/** Shows the edits of review and fix, and makes them as one undoable edit. Nothing is saved or staged. */
export class FixPreview implements vscode.Disposable {
  private previews: vscode.Uri[] = [];
  private undoListener?: vscode.Disposable;

  constructor(
    private readonly reviews: Reviews,
    private readonly scratch: ScratchFiles,
  ) {}

  async show(root: vscode.Uri): Promise<void> {
    const changes = await changesFor(root, this.reviews.of(root).report?.fixLoop?.fixes ?? []);
    const [first] = changes;
    if (!first) return;
    await this.close();
    const rows = changes.map(({ document: { uri }, fixed }) => {
      // With any other path, the diff would show a rename.
      const preview = this.scratch.add(uri.path, fixed, vscode.FilePermission.Readonly);
      this.previews.push(preview);
      return [uri, uri, preview];
    });
    // The changes open in the active group, which must not be the report's.
    await vscode.window.showTextDocument(first.document, { viewColumn: codeColumn(), preview: false });
    await vscode.commands.executeCommand('vscode.changes', TITLE, rows);
  }

  async apply(root: vscode.Uri): Promise<void> {
    const { report } = this.reviews.of(root);
    if (!report?.fixLoop || report.fixLoop.applied) return;
    const changes = await changesFor(root, report.fixLoop.fixes);
    const [first] = changes;
    if (!first) return;
    for (const { document } of changes) {
      if (!(await isMisread(document))) continue;
      await vscode.window.showTextDocument(document, { viewColumn: codeColumn() });
      return offerEncoding();
    }

    // The other files open beside this one, not in the report's group.
    await vscode.window.showTextDocument(first.document, { viewColumn: codeColumn(), preview: false });
    const edit = new vscode.WorkspaceEdit();
    for (const change of changes) edit.set(change.document.uri, editsOf(change));
    const isCurrent = changes.every(({ document, present }) => document.getText() === present);
    if (!isCurrent || !(await vscode.workspace.applyEdit(edit)))
      return void vscode.window.showWarningMessage(
        'The fixes were not applied: a file is read-only, or changed just now.',
      );
    this.followUndo(root, report, first);
    await this.close();
  }

  async discard(root: vscode.Uri): Promise<void> {
    const { report } = this.reviews.of(root);
    if (report) this.reviews.amend(root, report, { fixLoop: undefined });
    await this.close();
  }

  /** Marks the fixes applied, and offers them again if they are undone. */
  private followUndo(root: vscode.Uri, report: Report, { document, present, fixed }: Change): void {
    const mark = (applied: boolean): void => {
      const fixLoop = this.reviews.of(root).report?.fixLoop;
      if (fixLoop) this.reviews.amend(root, report, { fixLoop: { ...fixLoop, applied } });
    };
    mark(true);
    this.undoListener?.dispose();
    this.undoListener = vscode.workspace.onDidChangeTextDocument((event) => {
      if (event.document === document && [present, fixed].includes(document.getText()))
        mark(document.getText() === fixed);
    });
  }

  private async close(): Promise<void> {
    await vscode.window.tabGroups.close(openTabs().filter(({ label }) => label.startsWith(TITLE)));
    for (const uri of this.previews.splice(0)) this.scratch.delete(uri);
  }

  dispose(): void {
    this.undoListener?.dispose();
  }
}

/** All of the fixes, fitted to the documents as they are now, or none. */
function changesFor(root: vscode.Uri, fixes: FileFix[]): Promise<Change[]> {
  return Promise.all(
    fixes.map(async (fix) => {
      const file = pathInRepository(root.fsPath, fix.path);
      const document = file ? await vscode.workspace.openTextDocument(file) : undefined;
      const present = document?.getText() ?? '';
      const fixed = document && (await loadEngine()).fixedText(fix, present);
      if (!document || fixed === undefined)
        throw reviewError(
          'bad_file',
          fix.path,
          'it has changed where a fix goes, so no fix was made',
          'Undo that change, or review and fix again.',
        );
      return { document, present, fixed };
    }),
  );
}

/** Only the lines that differ, so that cursors, folds and markers elsewhere stay put. */
function editsOf({ document, present, fixed }: Change): vscode.TextEdit[] {
  let offset = 0;
  return diffLines(present, fixed).flatMap(({ value, added, removed }) => {
    const start = document.positionAt(offset);
    if (added) return vscode.TextEdit.insert(start, value);
    offset += value.length;
    return removed ? vscode.TextEdit.delete(new vscode.Range(start, document.positionAt(offset))) : [];
  });
}

export function summarizeFixLoop(loop: NonNullable<Report['fixLoop']>): FixLoopSummary {
  const name = ({ title, file_line: place }: Finding): string => (place ? `${title} (${place})` : title);
  return {
    applied: Boolean(loop.applied),
    stop: describeStop(loop),
    needsCare: loop.stop !== 'nothing_left' || !loop.lastEditsReviewed,
    files: loop.fixes.map(({ path }) => path),
    fixed: loop.fixed.map(name),
    left: loop.left.map(({ finding, reason }) => `${name(finding)}. ${reason}`),
  };
}
