import pLimit from 'p-limit';
import * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import type { Scope } from '../change/scope';
import type { FixResult, Report, Target } from '../review';
import type { Mode } from '../settings/choices';
import type { Ending, Progress, Proving } from '../webview/messages';
import { loadEngine } from './load-engine';
import type { Records, ShownReport } from './records';

/** A repository's latest review. */
export interface LatestReport extends ShownReport {
  /** After a reload, a patch has no text. */
  scope: Scope;
  stale: boolean;
  /** The files whose unsaved edits it did not read. */
  unsaved?: string[];
  /** Where the reviewed work was last seen. It moves with a new branch that starts there. */
  checkout: { branch: string | null; head?: string | null };
  proving?: Proving;
  /** What review and fix made of this review, until the user closes it, the files that have their fixes, and those fixed on disk. */
  fixLoop?: FixResult & { applied?: string[]; saved?: string[] };
}

/** What the user chose for one review. It wins over their settings. */
export type Choices = Pick<Target, 'intent' | 'planStep' | 'reviewers'> & {
  mode?: Mode;
  /** Review and fix. */
  fix?: boolean;
};

/** A review that ended without a report. */
export interface Attempt extends Ending {
  scope: Scope;
  choices: Choices;
}

/** What the editor knows of one repository. While there is an `attempt`, the report is only history. */
export interface RepositoryReview {
  readonly root: vscode.Uri;
  readonly run?: AbortController;
  readonly progress?: Progress;
  /** The reviewed text of the findings in `progress`. */
  readonly liveTexts?: Report['texts'];
  readonly report?: LatestReport;
  readonly attempt?: Attempt;
  /** By finding id, the questions that are being answered. */
  readonly asking?: Record<string, string>;
  /** The audit file that was last opened. Its findings are marked only in their reviewed text. */
  readonly past?: ShownReport;
}

/** By repository, enough to show the same after a reload. */
type Remembered = Record<string, Memory | undefined>;
type Memory = Partial<Pick<LatestReport, 'scope' | 'jsonPath' | 'checkout' | 'unsaved'>> & {
  attempt?: Attempt;
};
const REMEMBERED = 'lastReports';

/** A patch is source code, and may hold secrets. */
const withoutText = (scope: Scope): Scope => (scope.kind === 'patch' ? { ...scope, text: '' } : scope);
export const isRepeatable = (scope: Scope): boolean => scope.kind !== 'patch' || scope.text !== '';

/** The state of every repository. Commands change it; markers, views and the panel draw it. */
export class Reviews implements vscode.Disposable {
  private readonly byRoot = new Map<string, RepositoryReview>();
  private readonly changed = new vscode.EventEmitter<RepositoryReview>();
  private readonly recordsChanged = new vscode.EventEmitter<void>();
  private restoring?: Promise<unknown>;
  /** So that an older reading of the records never lands on a newer one. */
  private readonly inTurn = pLimit(1);
  readonly onDidChange = this.changed.event;
  /** An audit file was added, or a dismissal or a tick changed. */
  readonly onDidChangeRecords = this.recordsChanged.event;

  constructor(
    private readonly records: Records,
    private readonly memento: vscode.Memento,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  all(): RepositoryReview[] {
    return [...this.byRoot.values()];
  }

  of(root: vscode.Uri): RepositoryReview {
    return this.byRoot.get(root.toString()) ?? { root };
  }

  update(root: vscode.Uri, change: Partial<RepositoryReview>): void {
    const review = { ...this.of(root), ...change };
    this.byRoot.set(root.toString(), review);
    this.changed.fire(review);
  }

  /** Changes a report, unless a later review has replaced it. */
  amend(root: vscode.Uri, { review }: Report, change: Partial<LatestReport>): void {
    const { report } = this.of(root);
    if (report?.review.review_id !== review.review_id) return;
    this.update(root, { report: { ...report, ...change } });
    if (change.checkout) void this.remember(root, { checkout: change.checkout });
  }

  async finish(
    root: vscode.Uri,
    result: Report,
    asked: Pick<LatestReport, 'scope' | 'unsaved' | 'fixLoop'>,
  ): Promise<void> {
    const { run } = this.of(root);
    const report = { ...(await this.latestOf(root, result)), ...asked };
    const isOvertaken = this.of(root).run !== run;
    this.update(root, {
      report,
      attempt: undefined,
      ...(!isOvertaken && { run: undefined, progress: undefined }),
    });
    this.recordsChanged.fire();
    await this.remember(root, {
      scope: withoutText(asked.scope),
      unsaved: asked.unsaved,
      jsonPath: result.jsonPath,
      checkout: report.checkout,
      ...(!isOvertaken && { attempt: undefined }),
    });
  }

  /** What a reload is to show in place of the report, should it come now. */
  rememberAttempt(root: vscode.Uri, attempt: Attempt | undefined): Thenable<void> {
    return this.remember(root, { attempt: attempt && { ...attempt, scope: withoutText(attempt.scope) } });
  }

  /** Draws a repository's reports anew under today's dismissals and ticks. Its other worktrees watch their shared ledger. */
  refresh(root: vscode.Uri | undefined): Promise<void> {
    return this.inTurn(async () => {
      if (root) await this.redraw(root);
      this.recordsChanged.fire();
    });
  }

  private async redraw(root: vscode.Uri): Promise<void> {
    const asItStands = await this.records.standing(root);
    for (const name of ['report', 'past'] as const) {
      const report = this.of(root)[name];
      const review = report && asItStands(report.review);
      if (review && JSON.stringify(review) !== JSON.stringify(report.review))
        this.update(root, { [name]: { ...report, review } });
    }
  }

  /** Brings back what was shown before the window was reloaded. */
  async restore(): Promise<void> {
    const remembered = Object.entries(this.memento.get<Remembered>(REMEMBERED, {}));
    await (this.restoring ??= Promise.all(
      remembered.map(([root, last = {}]) => this.read(vscode.Uri.parse(root), last)),
    ));
  }

  private async read(
    root: vscode.Uri,
    { scope, jsonPath, checkout, unsaved, attempt }: Memory,
  ): Promise<void> {
    if (attempt) this.update(root, { attempt });
    if (!scope || !jsonPath) return;
    try {
      const stored = await (await loadEngine()).openReport(jsonPath, await this.records.siteOf(root));
      const report = { ...(await this.latestOf(root, stored, checkout)), scope, unsaved };
      if (!this.of(root).report) this.update(root, { report });
    } catch (error) {
      this.log.warn(`The last report could not be restored: ${messageOf(error)}`);
    }
  }

  private async latestOf(
    root: vscode.Uri,
    report: Report,
    checkout?: LatestReport['checkout'],
  ): Promise<Omit<LatestReport, 'scope'>> {
    const { branch, content } = report.review.scope;
    const shown = await this.records.shown(root, report, checkout?.branch);
    return { ...shown, stale: false, checkout: checkout ?? { branch, head: content?.commit } };
  }

  private remember(root: vscode.Uri, change: Memory): Thenable<void> {
    const all = this.memento.get<Remembered>(REMEMBERED, {});
    return this.memento.update(REMEMBERED, {
      ...all,
      [root.toString()]: { ...all[root.toString()], ...change },
    });
  }

  dispose(): void {
    for (const { run } of this.all()) run?.abort();
    this.changed.dispose();
    this.recordsChanged.dispose();
  }
}
