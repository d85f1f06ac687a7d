import * as vscode from 'vscode';
import { reviewError } from '../../base/errors';
import { withProof, type Proof } from '../../findings/finding';
import { PROOF_LOOKS } from '../../webview/looks';
import type { Proving } from '../../webview/messages';
import { reportingFailures } from '../failures';
import { isProvable, textOf, type Target } from '../in-code/target';
import { plain, withoutLinks } from '../plain-text';
import { chooseRepository } from '../repositories';
import type { Reviewer } from '../starting/reviewer';
import type { LatestReport, Reviews } from '../reviews';
import { addTest } from './add-test';
import type { DraftEditor } from './draft-editor';
import type { TestCommands } from './test-commands';

const [ADD_TEST, OPEN_REPORT] = ['Add test to project', 'Open report'];

/** Turns a finding into a test, one at a time, since tests may share a port or a database. */
export class Prover implements vscode.Disposable {
  private current?: { target: Target; run: AbortController; ended: Promise<unknown> };

  constructor(
    private readonly reviewer: Reviewer,
    private readonly reviews: Reviews,
    private readonly commands: TestCommands,
    private readonly drafts: DraftEditor,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  async prove(target: Target): Promise<void> {
    const { root, finding } = target;
    const { report, run: review } = this.reviews.of(root);
    if (!report || review) return inform('A finding can be proved once its review has ended.');
    if (!isProvable(target.scope)) throw reviewError('foreign_change', 'run');
    const command = this.commands.of(root) ?? (await this.commands.ask(root, finding.place.file));
    if (!command) return;
    if (this.current) return inform('Another proof is under way. Finish or cancel it first.');

    const run = new AbortController();
    const proving = this.callEngine(target, report, command, run).finally(() => {
      this.current = undefined;
      this.reviews.amend(root, report, { proving: undefined });
    });
    this.current = { target, run, ended: Promise.allSettled([proving]) };
    const proof = await proving;
    const now = this.reviews.of(root).report;
    const findings = now?.review.findings.map((one) => (one.id === finding.id ? withProof(one, proof) : one));
    if (now && findings) this.reviews.amend(root, now, { review: { ...now.review, findings } });
    void reportingFailures(this.log, () => announce(target, proof))();
  }

  /** A test is drafted for its runner, so a proof under way starts again with the new command. */
  async changeCommand(clicked?: vscode.Uri): Promise<void> {
    const root = clicked ?? this.current?.target.root ?? (await chooseRepository());
    if (!root) return;
    const [before, after] = [this.commands.of(root), await this.commands.ask(root)];
    const { current } = this;
    if (!after || after === before || current?.target.root.toString() !== root.toString()) return;
    current.run.abort();
    await current.ended;
    await this.prove(current.target);
  }

  private async callEngine(
    target: Target,
    report: LatestReport,
    testCommand: string,
    run: AbortController,
  ): Promise<Proof> {
    const { root, finding, jsonPath } = target;
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: 'Review Deep',
      cancellable: true,
    };
    return vscode.window.withProgress(options, (notification, token) => {
      token.onCancellationRequested(() => run.abort());
      const enter = (stage: Proving['stage'], message: string, draft?: Proving['draft']): void => {
        this.reviews.amend(root, report, { proving: { findingId: finding.id, stage, draft } });
        notification.report({ message });
      };
      enter('drafting', 'Drafting a test for the finding…');
      const reviewed = { finding, jsonPath, text: textOf(target, finding.place.file) };
      const request = {
        target: { scope: report.scope, intent: report.review.intent },
        reviewed,
        testCommand,
      };
      return this.reviewer.callEngine('prove', root, request, {
        signal: run.signal,
        emit: () => undefined,
        approveTest: async (draft) => {
          const { command, explanation } = draft;
          const question = `Read the test, then [run it](command:reviewDeep.runDraftedTest) with: ${withoutLinks(command)}`;
          enter('approving', question, { command, explanation });
          const approved = await this.drafts.ask(draft, run.signal);
          if (approved !== undefined) enter('running', 'Running the test with and without the change…');
          return approved;
        },
      });
    });
  }

  cancel(): void {
    this.current?.run.abort();
  }

  dispose(): void {
    this.cancel();
  }
}

function inform(message: string): void {
  void vscode.window.showInformationMessage(message);
}

async function announce({ root, finding }: Target, proof: Proof): Promise<void> {
  const chosen = await vscode.window.showInformationMessage(
    plain(`${PROOF_LOOKS[proof.result].title}. ${proof.explanation}`),
    ...(proof.result === 'reproduced' ? [ADD_TEST, OPEN_REPORT] : [OPEN_REPORT]),
  );
  if (chosen === ADD_TEST) await addTest(root, { ...finding, proof });
  if (chosen === OPEN_REPORT)
    await vscode.commands.executeCommand('reviewDeep.openReport', { rootUri: root });
}
