import * as vscode from 'vscode';
import type { Finding } from '../../findings/finding';
import { allFindings, openFindings } from '../../report/summary';
import type { PanelMessage, Progress } from '../../webview/messages';
import { exportSarif } from './audit-files';
import type { AuditView } from '../audit-view';
import type { Checklist } from './checklist';
import { copy } from '../clipboard';
import { applyFix } from '../findings/apply-fix';
import { dismissFinding, undoDismissal } from '../findings/dismiss';
import { findingPrompt } from '../findings/wording';
import { loadEngine } from '../load-engine';
import type { Markers } from '../findings/markers';
import { codeColumn, reveal, revealFinding } from '../findings/reveal';
import type { Reviewer } from '../starting/reviewer';
import type { Reviews } from '../reviews';
import { addTest } from '../running/add-test';
import type { FixPreview } from '../running/fix-preview';
import type { Prover } from '../running/prover';
import { screenshotPath } from '../running/screenshots';

/** What the panel is showing: a repository's review, or an audit file. */
export interface Shown {
  root?: vscode.Uri;
  progress?: Progress;
  report?: AuditView;
}

/** Does what the panel asks. Every path and command comes from the review, never from the message. */
export class PanelActions {
  constructor(
    private readonly reviewer: Reviewer,
    private readonly reviews: Reviews,
    private readonly markers: Markers,
    private readonly checklist: Checklist,
    private readonly prover: Prover,
    private readonly fixPreview: FixPreview,
  ) {}

  async handle(message: PanelMessage, shown: Shown): Promise<unknown> {
    const { root, report } = shown;
    const deferral =
      'uatId' in message
        ? report?.audit.deferred_uat_items.find(({ uat_id }) => uat_id === message.uatId)
        : undefined;
    const finding =
      'findingId' in message ? findingsOf(shown).find(({ id }) => id === message.findingId) : undefined;

    switch (message.type) {
      case 'setUpModel':
        return vscode.commands.executeCommand('reviewDeep.chooseModel');
      case 'reviewStaged':
        return this.reviewer.start({ kind: 'staged' }, root);
      case 'copyPrompt':
        return copy(finding && findingPrompt(finding), 'prompt');
      case 'copyCommand':
        return copy(deferral?.recommended_commands[message.index], 'command');
      case 'typeCommand':
        return typeInTerminal(root, deferral?.recommended_commands[message.index]);
      case 'markUat':
        return (
          report && deferral && this.checklist.mark(report.audit.review_id, deferral.uat_id, message.result)
        );
      case 'copyMarkdown':
        return copy(report && (await loadEngine()).renderMarkdown(report.audit, report.jsonPath), 'report');
      case 'exportSarif':
        return report && exportSarif(report.audit, root);
      case 'openScreenshot':
        return report && openScreenshot(report, message.index);
      case 'openJson':
        return (
          report?.jsonPath &&
          vscode.window.showTextDocument(vscode.Uri.file(report.jsonPath), { viewColumn: codeColumn() })
        );
    }

    if (!root) return void vscode.window.showWarningMessage("Open this report's repository first.");
    const target = finding && { root, finding };
    switch (message.type) {
      case 'reveal':
        return target && revealFinding(target, this.markers);
      case 'revealEvidence': {
        const list = message.list === 'related' ? finding?.related : finding?.verification?.evidence;
        return reveal(root, list?.[message.index]);
      }
      case 'revealDeferral':
        return reveal(root, deferral);
      case 'revealClause':
        return reveal(root, report?.audit.plan_conformance?.done_when[message.index]);
      case 'applyFix':
        return target && applyFix(target, this.markers, report?.audit.scope.mode === 'staged');
      case 'dismiss':
      case 'dismissForTeam':
        return target && dismissFinding(target, this.reviews, message.type === 'dismissForTeam');
      case 'undoDismissal':
        return target && undoDismissal(target, this.reviews);
      case 'prove':
        return target && this.prover.prove(target);
      case 'runTest':
        return vscode.commands.executeCommand('reviewDeep.runDraftedTest');
      case 'cancelProof':
        return this.prover.cancel();
      case 'addTest':
        return target && addTest(root, target.finding);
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

/** A duplicate can share an id with the finding that it folded into, so duplicates come last. */
function findingsOf({ progress, report }: Shown): Finding[] {
  if (progress) return progress.findings;
  if (!report) return [];
  const all = allFindings(report.audit);
  return [...openFindings(report.audit), ...all.filter(({ duplicate_of }) => !duplicate_of), ...all];
}

async function openScreenshot({ audit, jsonPath }: AuditView, index: number): Promise<void> {
  const path = screenshotPath(audit.runtime?.screenshots[index]?.file, jsonPath);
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
