import * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import type { Scope } from '../change/scope';
import type { Audit } from '../report/audit';
import type { FixResult } from '../review/fix';
import type { Progress, Proving } from '../webview/messages';
import { readDismissals, viewOf, type AuditView } from './audit-view';
import { loadEngine } from './load-engine';

export interface Report extends AuditView {
  /** After a reload, a patch has no text. */
  scope: Scope;
  stale: boolean;
  /** Another branch than the reviewed one is checked out. */
  offBranch: boolean;
  proving?: Proving;
  /** What review and fix made of this review, until the user closes it. */
  fixLoop?: FixResult & { applied?: boolean };
}

/** A proof is added to the audit file, and runs the reviewed code, which must be the user's own. */
export function isProvable({ jsonPath, scope }: Report): boolean {
  return Boolean(jsonPath) && !['pr', 'patch'].includes(scope.kind);
}

/** What the editor knows of one repository. A report outlives a later review that fails or is cancelled. */
export interface RepositoryReview {
  readonly root: vscode.Uri;
  readonly run?: AbortController;
  readonly progress?: Progress;
  readonly report?: Report;
}

/** By repository, enough to read its last report again after a reload. */
type Remembered = Record<string, { scope: Scope; jsonPath: string } | undefined>;
const REMEMBERED = 'lastReports';

/** The state of every repository. Commands change it; markers, views and the panel draw it. */
export class Reviews implements vscode.Disposable {
  private readonly byRoot = new Map<string, RepositoryReview>();
  private readonly changed = new vscode.EventEmitter<RepositoryReview>();
  private readonly recordsChanged = new vscode.EventEmitter<void>();
  private restoring?: Promise<unknown>;
  readonly onDidChange = this.changed.event;
  /** An audit file was added, or the dismissals changed. */
  readonly onDidChangeRecords = this.recordsChanged.event;

  constructor(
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
  amend(root: vscode.Uri, { audit }: Report, change: Partial<Report>): void {
    const { report } = this.of(root);
    if (report?.audit.review_id === audit.review_id && report.audit.timestamp === audit.timestamp)
      this.update(root, { report: { ...report, ...change } });
  }

  async finish(
    root: vscode.Uri,
    audit: Audit,
    scope: Scope,
    jsonPath?: string,
    fixLoop?: FixResult,
  ): Promise<void> {
    const { run } = this.of(root);
    const report = { ...(await this.reportOf(root, audit, scope, jsonPath)), fixLoop };
    const isOvertaken = this.of(root).run !== run;
    this.update(root, isOvertaken ? { report } : { run: undefined, progress: undefined, report });
    this.recordsChanged.fire();
    // A patch is source code, and may hold secrets.
    const kept = scope.kind === 'patch' ? { ...scope, text: '' } : scope;
    await this.memento.update(REMEMBERED, {
      ...this.memento.get<Remembered>(REMEMBERED),
      [root.toString()]: jsonPath ? { scope: kept, jsonPath } : undefined,
    });
  }

  /** Draws every report anew under the dismissals on disk. Worktrees share them. */
  async applyDismissals(): Promise<void> {
    const { asDismissed } = await loadEngine();
    for (const { root } of this.all()) {
      const dismissals = await readDismissals(root, this.log);
      if (!dismissals) continue;
      const { report, progress } = this.of(root);
      this.update(root, {
        report: report && { ...report, audit: asDismissed(report.stored, dismissals) },
        progress: progress && {
          ...progress,
          findings: progress.findings.filter(({ id }) => !dismissals.some((one) => one.id === id)),
        },
      });
    }
    this.recordsChanged.fire();
  }

  /** Brings back the reports from before the window was reloaded. */
  async restore(): Promise<void> {
    const remembered = Object.entries(this.memento.get<Remembered>(REMEMBERED, {}));
    this.restoring ??= Promise.all(
      remembered.map(
        async ([root, last]) => last && this.read(vscode.Uri.parse(root), last.scope, last.jsonPath),
      ),
    );
    await this.restoring;
  }

  private async read(root: vscode.Uri, scope: Scope, jsonPath: string): Promise<void> {
    try {
      const audit = await (await loadEngine()).readAudit(jsonPath);
      const report = await this.reportOf(root, audit, scope, jsonPath);
      if (!this.of(root).report) this.update(root, { report });
    } catch (error) {
      this.log.warn(`The last report could not be restored: ${messageOf(error)}`);
    }
  }

  private async reportOf(root: vscode.Uri, audit: Audit, scope: Scope, jsonPath?: string): Promise<Report> {
    const view = await viewOf(audit, await readDismissals(root, this.log), jsonPath);
    return { ...view, scope, stale: false, offBranch: false };
  }

  dispose(): void {
    for (const { run } of this.all()) run?.abort();
    this.changed.dispose();
    this.recordsChanged.dispose();
  }
}
