import * as vscode from 'vscode';
import { defined } from '../../base/collections';
import { reviewError } from '../../base/errors';
import type { Scope } from '../../change/scope';
import { headline, type Review } from '../../report/review';
import type { ReviewEvent, ReviewRequest, Target } from '../../review';
import { REVIEWERS } from '../../settings/choices';
import type { Policy } from '../../settings/table';
import { codeOf, inWords, reportingFailures } from '../failures';
import { plain } from '../plain-text';
import { confirmCost } from './confirm-cost';
import { askToSave, unsavedIn } from './unsaved';
import { gitPath, gitRepositoryAt } from '../git-extension';
import type { LintConsent } from './lint-consent';
import type { ModelChooser, NextStep } from '../models/chooser';
import type { Models } from '../models/models';
import { advance, describeProgress } from './progress';
import { chooseAmong, chooseRepository, repositoryName } from '../repositories';
import type { Attempt, Choices, RepositoryReview, Reviews } from '../reviews';
import type { AppUnderReview } from '../running/app-under-review';
import { configuredRequest } from '../settings';
import type { Job, Jobs } from '../thread/protocol';
import { ReviewThread } from '../thread/review-thread';

/** Starts and stops reviews. */
export class Reviewer implements vscode.Disposable {
  private readonly finished = new vscode.EventEmitter<RepositoryReview>();
  private readonly thread = new ReviewThread();
  /** By repository, the review that waits to take over from a running one. */
  private readonly waiting = new Map<string, AbortController>();
  /** The standing warnings that this window has shown. */
  private readonly warned = new Set<string>();
  readonly onDidFinish = this.finished.event;

  constructor(
    private readonly reviews: Reviews,
    private readonly models: Models,
    private readonly chooser: ModelChooser,
    private readonly lintConsent: LintConsent,
    private readonly app: AppUnderReview,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  async start(scope: Scope, clicked?: vscode.Uri, choices: Choices = {}): Promise<void> {
    this.thread.warmUp();
    const root = clicked ?? (await chooseRepository(scope));
    if (root && (await askToSave(root, scope)))
      await this.run(root, scope, { ...choices, intent: choices.intent || (await intentOf(root, scope)) });
  }

  /** What to offer once a model is set up: the review that was left unfinished, or a first one. */
  nextStep(): NextStep {
    const unfinished = this.reviews
      .all()
      .find(({ report, attempt }) => attempt ?? (report && !report.review.verdict.complete));
    return unfinished
      ? {
          title: 'Review again',
          run: reportingFailures(this.log, () => this.retry(this.reviews.of(unfinished.root))),
        }
      : {
          title: 'Review staged changes',
          run: reportingFailures(this.log, () => this.start({ kind: 'staged' })),
        };
  }

  /** The same review again. Cached replies make it repeat only what failed or changed. */
  async retry({ root, report, attempt }: RepositoryReview): Promise<void> {
    const scope = (attempt ?? report)?.scope;
    const choices = attempt?.choices ?? (report && choicesOf(report.review));
    if (scope && choices && (await askToSave(root, scope))) await this.run(root, scope, choices);
  }

  async cancel(clicked?: vscode.Uri): Promise<void> {
    const running = this.reviews.all().flatMap(({ root, run }) => (run ? [root] : []));
    const root = clicked ?? (await chooseAmong(running, 'Choose the review to cancel'));
    if (root) this.reviews.of(root).run?.abort();
  }

  async run(
    root: vscode.Uri,
    scope: Scope,
    given: Choices,
    caller?: vscode.CancellationToken,
  ): Promise<void> {
    const { fix, mode, ...choices } = given;
    const startsApp = (choices.reviewers ?? 'code') !== 'code';
    const runtime = startsApp ? await this.app.approve(root) : undefined;
    if (startsApp && !runtime) return;

    const unsaved = unsavedIn(root, scope);
    const run = new AbortController();
    caller?.onCancellationRequested(() => run.abort());
    let label: string | undefined;
    const attemptOf = (ended: Attempt['ended'], message: string): Attempt => {
      return { ended, message, label, scope, choices: given };
    };
    // A review that is under way is paid for. It gives way only once this one is sure to start.
    this.waiting.get(root.toString())?.abort();
    this.waiting.set(root.toString(), run);
    if (!this.reviews.of(root).run) this.takeOver(root, run);
    let attempt = this.reviews.of(root).attempt;
    try {
      const result = await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Notification, title: 'Review Deep', cancellable: true },
        (notification, token) => {
          token.onCancellationRequested(() => run.abort());
          let round = 0;
          const emit = (event: ReviewEvent): void => {
            if (run.signal.aborted) return;
            if (event.type === 'started' && ++round === 1) {
              this.takeOver(root, run);
              ({ label } = event);
              const lost = attemptOf('cancelled', 'The window was closed or reloaded while it ran.');
              void this.reviews.rememberAttempt(root, lost);
            }
            // Later rounds read edits that are not in the user's files, so they mark nothing.
            if (round > 1) return notification.report({ message: `round ${round}: checking the fixes` });
            const { progress: before, liveTexts } = this.reviews.of(root);
            const progress = advance(before, event);
            const text = event.type === 'finding' && event.text && { [event.finding.place.file]: event.text };
            this.reviews.update(root, { progress, liveTexts: { ...text, ...liveTexts } });
            if (progress) notification.report({ message: describeProgress(progress) });
          };
          const asked = {
            target: { ...choices, scope, runtime, unsaved },
            policy: { mode },
          };
          return this.callEngine(fix ? 'reviewAndFix' : 'review', root, asked, { signal: run.signal, emit });
        },
      );
      const [first, fixLoop] = 'first' in result ? [result.first, result] : [result];
      run.signal.throwIfAborted();
      this.log.info(
        `${repositoryName(root)}: ${headline(first.review)}. Audit file: ${first.jsonPath ?? 'not saved'}`,
      );
      await this.reviews.finish(root, first, { scope, unsaved, fixLoop });
      this.finished.fire(this.reviews.of(root));
      void this.lintConsent.offer(root);
    } catch (thrown) {
      const error = run.signal.aborted ? reviewError('cancelled') : thrown;
      if (codeOf(error) === 'empty_change') throw Object.assign(error as Error, { rootUri: root });
      attempt = attemptOf(codeOf(error) === 'cancelled' ? 'cancelled' : 'failed', inWords(error));
      throw error;
    } finally {
      if (this.reviews.of(root).run === run) {
        this.reviews.update(root, { run: undefined, progress: undefined, attempt });
        void this.reviews.rememberAttempt(root, attempt);
      }
      this.showRunning();
    }
  }

  private takeOver(root: vscode.Uri, run: AbortController): void {
    const { run: other } = this.reviews.of(root);
    if (other === run) return;
    this.waiting.delete(root.toString());
    other?.abort();
    if (other) vscode.window.setStatusBarMessage('The review that was running gave way to the new one', 5000);
    this.reviews.update(root, { run, progress: undefined, liveTexts: undefined });
    this.showRunning();
  }

  /** Runs one of the engine's jobs with this repository's models and settings. */
  async callEngine<J extends Job>(
    job: J,
    root: vscode.Uri,
    asked: Omit<Jobs[J]['request'], keyof ReviewRequest> & {
      target: Omit<Target, 'folder'>;
      policy?: Policy;
    },
    host: Jobs[J]['host'],
  ): Promise<Jobs[J]['result']> {
    const [models, git, { target, policy, environment }] = await Promise.all([
      this.models.forReview(root),
      gitPath(),
      configuredRequest(root, asked.target.scope),
    ]);
    const request = {
      ...asked,
      target: { ...target, ...defined(asked.target) },
      policy: {
        ...policy,
        ...defined(asked.policy),
        lint: this.lintConsent.isGiven(root),
      },
      environment: { ...environment, gitPath: git },
    } as Jobs[J]['request'];
    return this.thread.run(job, request, {
      ...host,
      ...models,
      confirmCost: (likely, warning) => confirmCost(likely, warning, models.model?.billsByRequest),
      emit: (event: ReviewEvent) => {
        if (event.type === 'log') return this.log.info(event.message);
        if (event.type === 'warning') return this.warn(event);
        if (event.type === 'waiting' && event.message) this.log.info(event.message);
        if (event.type === 'started' && !models.model) void this.chooser.offer();
        host.emit(event);
      },
    });
  }

  private warn({ message, isStanding }: Extract<ReviewEvent, { type: 'warning' }>): void {
    if (this.warned.has(message)) return;
    if (isStanding) this.warned.add(message);
    void vscode.window
      .showWarningMessage(plain(message), ...(isStanding ? ['Open settings'] : []))
      .then(
        (chosen) => chosen && vscode.commands.executeCommand('workbench.action.openSettings', 'reviewDeep'),
      );
  }

  private showRunning(): void {
    const running = this.reviews.all().some(({ run }) => run);
    void vscode.commands.executeCommand('setContext', 'reviewDeep.running', running);
  }

  dispose(): void {
    this.thread.dispose();
    this.finished.dispose();
  }
}

function choicesOf({ intent, intent_source, mode, plan_step, invocation }: Review): Choices {
  return {
    mode,
    reviewers: REVIEWERS.find((lane) => lane === invocation.reviewers_flag),
    planStep: plan_step ?? undefined,
    intent: intent_source === 'prompt' ? intent : undefined,
  };
}

/** What the commit message box says. Commits, pull requests and mailed patches speak for themselves, and else a model infers it. */
async function intentOf(root: vscode.Uri, scope: Scope): Promise<string | undefined> {
  if (['branch', 'all', 'range', 'commit', 'pr', 'patch'].includes(scope.kind)) return undefined;
  return (await gitRepositoryAt(root))?.inputBox.value.trim();
}
