import * as vscode from 'vscode';
import { parsePlace, type Place } from '../../base/place';
import type { PanelMessage } from '../../webview/messages';
import { exportSarif } from './audit-files';
import type { Shown } from './panel-content';
import type { Records, ShownReport } from '../records';
import { copy } from '../clipboard';
import { workingUri } from '../documents';
import { originOf, targetsOf } from '../in-code/target';
import { findingPrompt } from '../in-code/wording';
import { loadEngine } from '../load-engine';
import type { ReviewedTexts } from '../in-code/reviewed-text';
import { codeColumn, reveal } from '../in-code/reveal';
import type { Reviewer } from '../starting/reviewer';
import type { Reviews } from '../reviews';
import { addTest } from '../running/add-test';
import type { FixPreview } from '../running/fix-preview';
import type { Prover } from '../running/prover';
import { screenshotPath } from '../running/screenshots';

/** Does what the panel asks. Every path and command comes from the review, never from the message. */
export class PanelActions {
  constructor(
    private readonly reviewer: Reviewer,
    private readonly reviews: Reviews,
    private readonly texts: ReviewedTexts,
    private readonly records: Records,
    private readonly prover: Prover,
    private readonly fixPreview: FixPreview,
  ) {}

  async handle(message: PanelMessage, shown: Shown): Promise<unknown> {
    const { root, report } = shown;
    const deferral =
      'uatId' in message ? report?.review.deferrals.find(({ id }) => id === message.uatId) : undefined;
    const findings = shown.progress?.findings ?? report?.review.findings;
    const finding = 'findingId' in message ? findings?.find(({ id }) => id === message.findingId) : undefined;

    switch (message.type) {
      case 'setUpModel':
        return vscode.commands.executeCommand('reviewDeep.chooseModel');
      case 'changeKey':
        return vscode.commands.executeCommand('reviewDeep.setApiKey');
      case 'reviewStaged':
        return this.reviewer.start({ kind: 'staged' }, root);
      case 'copyPrompt':
        return copy(finding && findingPrompt(finding), 'prompt');
      case 'copyCommand':
        return copy(deferral?.commands[message.index], 'command');
      case 'typeCommand':
        return typeInTerminal(root, deferral?.commands[message.index]);
      case 'markUat':
        if (report && deferral) await this.records.tick(root, report.review, deferral, message.result);
        return this.reviews.refresh(root);
      case 'copyMarkdown':
        return (
          report &&
          copy(
            (await loadEngine()).renderMarkdown(report.review, report.jsonPath, noticeOf(report)),
            'report',
          )
        );
      case 'exportSarif':
        return report && exportSarif(report.review, root);
      case 'openScreenshot':
        return report && openScreenshot(report, message.index);
      case 'openJson':
        return (
          report?.jsonPath &&
          vscode.window.showTextDocument(vscode.Uri.file(report.jsonPath), { viewColumn: codeColumn() })
        );
    }

    if (!root) return void vscode.window.showWarningMessage("Open this report's repository first.");
    const target = targetsOf({ ...shown, root }).find((one) => one.finding === finding);
    const revealPlace = (place?: Place): unknown =>
      report && place && reveal(originOf(root, report), { place, excerpt: '' }, this.texts);
    switch (message.type) {
      case 'revealEvidence': {
        const list =
          typeof message.list === 'number'
            ? finding?.conversation?.[message.list]?.answer?.evidence
            : message.list === 'related'
              ? finding?.related
              : finding?.ruling?.evidence;
        const evidence = list?.[message.index];
        return target && evidence && reveal(target, evidence, this.texts);
      }
      case 'revealDeferral':
        return revealPlace(deferral?.place);
      case 'revealClause': {
        const fileLine = report?.review.plan_conformance?.done_when[message.index]?.file_line;
        return revealPlace(fileLine ? parsePlace(fileLine) : undefined);
      }
      case 'revealFile': {
        const file = report?.review.reading_order?.[message.index];
        const uri = report && file && !originOf(root, report).isElsewhere && workingUri(root, file);
        return uri
          ? vscode.commands.executeCommand('vscode.open', uri, codeColumn())
          : revealPlace(file ? { file, start: 1, end: 1 } : undefined);
      }
      case 'ask':
      case 'makeRule':
        return (
          target &&
          vscode.commands.executeCommand(
            `reviewDeep.${message.type}`,
            target,
            'question' in message ? message.question : undefined,
          )
        );
      case 'cancelAnswer':
      case 'showFinding':
      case 'applyFix':
      case 'dismiss':
      case 'dismissForTeam':
      case 'undoDismissal':
      case 'prove':
        return target && vscode.commands.executeCommand(`reviewDeep.${message.type}`, target);
      case 'runTest':
        return vscode.commands.executeCommand('reviewDeep.runDraftedTest');
      case 'cancelProof':
        return this.prover.cancel();
      case 'addTest':
        return target && addTest(root, target.finding);
      case 'rerunTest':
        return target && this.prover.rerun(target);
      case 'setTestCommand':
        return vscode.commands.executeCommand('reviewDeep.setTestCommand', { rootUri: root });
      case 'previewFixes':
        return this.fixPreview.show(root);
      case 'applyFixes':
        return this.fixPreview.apply(root);
      case 'closeFixes':
        return this.fixPreview.discard(root);
      case 'retry':
        return this.reviewer.retry(this.reviews.of(root));
      case 'cancel':
        return this.reviewer.cancel(root);
    }
  }
}

async function openScreenshot({ review, jsonPath }: ShownReport, index: number): Promise<void> {
  const path = screenshotPath(review.runtime?.screenshots[index]?.file, jsonPath);
  if (path) await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(path), codeColumn());
}

async function typeInTerminal(root: vscode.Uri | undefined, command: string | undefined): Promise<void> {
  if (command === undefined) return;
  // A line end or another control character would make the shell act at once.
  if (/\p{Cc}/u.test(command.trim())) {
    await copy(command, 'command');
    return void vscode.window.showInformationMessage(
      'Typing this command would run part of it, so it was copied instead. Read it before you paste it.',
    );
  }
  // A new terminal each time: an existing one may be running a program or hold half a line.
  const terminal = vscode.window.createTerminal({ name: 'Review Deep', cwd: root });
  terminal.show();
  terminal.sendText(command.trim(), false);
}

/** What the panel says above a report. */
function noticeOf(report: object): string | undefined {
  return 'stale' in report && report.stale
    ? '**Out of date:** the code has changed since this review.'
    : undefined;
}
