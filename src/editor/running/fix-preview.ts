import { diffLines } from 'diff';
import pLimit from 'p-limit';
import * as vscode from 'vscode';
import { reviewError } from '../../base/errors';
import { formatPlace } from '../../base/place';
import type { Finding } from '../../findings/finding';
import { describeStop } from '../../review/fix-summary';
import type { FixLoopSummary } from '../../webview/messages';
import { isMisread, offerEncoding } from '../in-code/apply-fix';
import { fixOnDisk, hasMixedLineEnds } from '../in-code/mixed-line-ends';
import { loadEngine } from '../load-engine';
import { pathInRepository } from '../paths';
import { plain } from '../plain-text';
import { codeColumn } from '../in-code/reveal';
import type { LatestReport, Reviews } from '../reviews';
import { openTabs, type ScratchFiles } from './scratch-files';

const TITLE = 'Proposed fixes';
const CHANGED = 'a file is read-only, or changed just now.';

/** A document's text now, and with the fixes. */
interface Change {
  path: string;
  document: vscode.TextDocument;
  present: string;
  fixed: string;
}

/** Shows the edits of review and fix, and makes them as one undoable edit. Only a file with mixed line ends is saved. */
export class FixPreview implements vscode.Disposable {
  private previews: vscode.Uri[] = [];
  /** The files that have had their fixes, each as it was before and after. */
  private made: Change[] = [];
  private undoListener?: vscode.Disposable;
  private isApplying = false;
  /** Both the preview and the edits open editors, and a later opening would cancel an earlier one. */
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly reviews: Reviews,
    private readonly scratch: ScratchFiles,
  ) {}

  show(root: vscode.Uri): Promise<void> {
    return this.inTurn(() => this.open(root));
  }

  private async open(root: vscode.Uri): Promise<void> {
    const changes = await changesFor(root, this.reviews.of(root).report);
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
    // The second click of a double click.
    if (this.isApplying) return;
    this.isApplying = true;
    await this.inTurn(() => this.applyRest(root)).finally(() => (this.isApplying = false));
  }

  private async applyRest(root: vscode.Uri): Promise<void> {
    const { report } = this.reviews.of(root);
    const changes = await changesFor(root, report);
    if (!report || changes.length === 0) return;
    for (const { document } of changes) {
      if (!(await isMisread(document))) continue;
      await vscode.window.showTextDocument(document, { viewColumn: codeColumn() });
      return offerEncoding();
    }

    // Left to the editor, they would open in the active group, which may be the report's.
    for (const { document } of changes.toReversed())
      await vscode.window.showTextDocument(document, { viewColumn: codeColumn(), preview: false });
    const mixed: Change[] = [];
    for (const change of changes) if (await hasMixedLineEnds(change.document)) mixed.push(change);
    const others = changes.filter((change) => !mixed.includes(change));
    const isCurrent = ({ document, present }: Change): boolean => document.getText() === present;
    const refusal = changes.every(isCurrent) ? await fixOnDisk(root, mixed) : CHANGED;
    if (refusal)
      return void vscode.window.showWarningMessage(plain(`The fixes were not applied: ${refusal}`));

    const edit = new vscode.WorkspaceEdit();
    for (const change of others) edit.set(change.document.uri, editsOf(change));
    const isMade =
      others.length === 0 || (others.every(isCurrent) && (await vscode.workspace.applyEdit(edit)));
    this.noteSaved(root, report, mixed);
    this.followUndo(root, report, isMade ? changes : mixed);
    if (!isMade)
      return void vscode.window.showWarningMessage(
        `${mixed.length > 0 ? 'Some' : 'The'} fixes were not applied: ${CHANGED}`,
      );
    await this.close();
  }

  async discard(root: vscode.Uri): Promise<void> {
    const { report } = this.reviews.of(root);
    if (report) this.reviews.amend(root, report, { fixLoop: undefined });
    await this.close();
  }

  private noteSaved(root: vscode.Uri, report: LatestReport, changes: Change[]): void {
    const fixLoop = this.reviews.of(root).report?.fixLoop;
    const saved = [...(fixLoop?.saved ?? []), ...changes.map(({ path }) => path)];
    if (fixLoop) this.reviews.amend(root, report, { fixLoop: { ...fixLoop, saved } });
  }

  /** Marks each file's fixes applied, and offers them again if they are undone. */
  private followUndo(root: vscode.Uri, report: LatestReport, changes: Change[]): void {
    const mark = (path: string, isApplied: boolean): void => {
      const fixLoop = this.reviews.of(root).report?.fixLoop;
      const others = fixLoop?.applied?.filter((other) => other !== path) ?? [];
      if (fixLoop)
        this.reviews.amend(root, report, {
          fixLoop: { ...fixLoop, applied: isApplied ? [...others, path] : others },
        });
    };
    this.made = [...this.made.filter(({ path }) => report.fixLoop?.applied?.includes(path)), ...changes];
    for (const { path } of changes) mark(path, true);
    this.undoListener?.dispose();
    this.undoListener = vscode.workspace.onDidChangeTextDocument(({ document }) => {
      const change = this.made.find((one) => one.document === document);
      if (change && [change.present, change.fixed].includes(document.getText()))
        mark(change.path, document.getText() === change.fixed);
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

/** All of the fixes that are not made yet, fitted to the documents as they are now, or none. */
function changesFor(root: vscode.Uri, report?: LatestReport): Promise<Change[]> {
  const fixes = report?.fixLoop?.fixes.filter(({ path }) => !report.fixLoop?.applied?.includes(path)) ?? [];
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
      return { path: fix.path, document, present, fixed };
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

export function summarizeFixLoop(loop: NonNullable<LatestReport['fixLoop']>): FixLoopSummary {
  const name = ({ title, place }: Finding): string =>
    place.file ? `${title} (${formatPlace(place)})` : title;
  const { applied = [], saved = [], fixes, fixed } = loop;
  const isMade = ({ files }: (typeof fixed)[number]): boolean =>
    files.every((file) => applied.includes(file));
  return {
    stop: describeStop(loop),
    needsCare: loop.stop !== 'nothing_left' || !loop.lastEditsReviewed,
    made: { files: applied.length, findings: fixed.filter(isMade).map(({ finding }) => name(finding)) },
    proposed: {
      files: fixes.length - applied.length,
      findings: fixed.filter((one) => !isMade(one)).map(({ finding }) => name(finding)),
    },
    saved: applied.filter((path) => saved.includes(path)),
    left: loop.left.map(({ finding, reason }) => `${name(finding)}. ${reason}`),
  };
}
