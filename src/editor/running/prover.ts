import * as vscode from 'vscode';
import { reviewError } from '../../base/errors';
import { isForeign } from '../../change/scope';
import { draftOf, withProof, type Proof } from '../../findings/finding';
import type { ProofRequest } from '../../review';
import { PROOF_LOOKS } from '../../webview/looks';
import type { Proving } from '../../webview/messages';
import { codeOf, reportingFailures } from '../failures';
import { textOf, type Target } from '../in-code/target';
import { plain, withoutLinks } from '../plain-text';
import { chooseRepository } from '../repositories';
import type { Reviewer } from '../starting/reviewer';
import type { LatestReport, Reviews } from '../reviews';
import type { DraftedTest } from '../thread/protocol';
import { addTest } from './add-test';
import type { DraftEditor } from './draft-editor';
import type { TestCommands } from './test-commands';

const ADD_TEST = 'Add test to project';
const OPEN_REPORT = 'Open report';

interface Attempt {
  target: Target;
  run: AbortController;
  /** The latest test that was shown, as the user left it. */
  shown?: DraftedTest;
}

/** Turns a finding into a test, one at a time, since tests may share a port or a database. */
export class Prover implements vscode.Disposable {
  private current?: { attempt: Attempt; ended: Promise<unknown> };

  constructor(
    private readonly reviewer: Reviewer,
    private readonly reviews: Reviews,
    private readonly commands: TestCommands,
    private readonly drafts: DraftEditor,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** With a draft, that test is run and no model is asked. */
  async prove(target: Target, draft?: ProofRequest['draft']): Promise<void> {
    try {
      await this.attempt(target, draft);
    } catch (error) {
      if (codeOf(error) !== 'no_test_command') throw error;
      await this.commands.ask(target.root);
      if (this.commands.of(target.root)) await this.attempt(target, draft);
    }
  }

  /** Runs the test of a finished proof again, with a command that the user may change first. */
  async rerun(target: Target): Promise<void> {
    const { proof } = target.finding;
    if (proof && (await this.commands.ask(target.root, proof.test_command)))
      await this.prove(target, draftOf(proof));
  }

  private async attempt(target: Target, draft: ProofRequest['draft']): Promise<void> {
    const { root, finding } = target;
    const { report, run: review } = this.reviews.of(root);
    if (!report || review) return inform('A finding can be proved once its review has ended.');
    if (isForeign({ kind: target.scope })) throw reviewError('foreign_change', 'run');
    if (this.current) return inform('Another proof is under way. Finish or cancel it first.');

    const attempt = { target, run: new AbortController() };
    const proving = this.callEngine(attempt, report, draft).finally(() => {
      this.current = undefined;
      this.reviews.amend(root, report, { proving: undefined });
    });
    this.current = { attempt, ended: Promise.allSettled([proving]) };
    const proof = await proving;
    const now = this.reviews.of(root).report;
    const findings = now?.review.findings.map((one) => (one.id === finding.id ? withProof(one, proof) : one));
    if (now && findings) this.reviews.amend(root, now, { review: { ...now.review, findings } });
    void reportingFailures(this.log, () => announce(target, proof))();
  }

  /** A proof under way starts again with the new command, and with its test if it has one. */
  async changeCommand(clicked?: vscode.Uri): Promise<void> {
    const root = clicked ?? this.current?.attempt.target.root ?? (await chooseRepository());
    if (!root) return;
    const here = (): Prover['current'] =>
      this.current?.attempt.target.root.toString() === root.toString() ? this.current : undefined;
    const before = this.commands.of(root);
    await this.commands.ask(root, here()?.attempt.shown?.testCommand);
    const current = here();
    if (!current || this.commands.of(root) === before) return;
    const { target, run, shown } = current.attempt;
    const draft = shown && { ...shown, content: this.drafts.text() ?? shown.content };
    run.abort();
    await current.ended;
    await this.prove(target, draft);
  }

  private async callEngine(
    attempt: Attempt,
    report: LatestReport,
    given: ProofRequest['draft'],
  ): Promise<Proof> {
    const { target, run } = attempt;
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
      if (!given) enter('drafting', 'Drafting a test for the finding…');
      const reviewed = { finding, jsonPath, text: textOf(target, finding.place.file) };
      const request = {
        target: { scope: report.scope, intent: report.review.intent },
        reviewed,
        testCommand: this.commands.of(root),
        draft: given,
      };
      return this.reviewer.callEngine('prove', root, request, {
        signal: run.signal,
        emit: ({ type }) => {
          if (type === 'redrafting') enter('redrafting', 'Drafting the test once more…');
        },
        approveTest: async (draft) => {
          const { command, explanation, isSecond } = (attempt.shown = draft);
          const question = `Read the test, then [run it](command:reviewDeep.runDraftedTest) with: ${withoutLinks(command)}`;
          const approved = await this.drafts.ask(draft, run.signal, () =>
            enter('approving', question, { command, explanation, isSecond }),
          );
          if (approved === undefined) return undefined;
          attempt.shown = { ...draft, content: approved };
          enter('running', 'Running the test with and without the change…');
          return approved;
        },
      });
    });
  }

  cancel(): void {
    this.current?.attempt.run.abort();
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
