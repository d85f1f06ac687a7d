import * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import type { Scope } from '../change/scope';
import type { Audit } from '../report/audit';
import type { Progress } from '../webview/messages';
import { loadEngine } from './load-engine';

export interface Report {
  audit: Audit;
  scope: Scope;
  /** Absent when the audit file could not be written. */
  jsonPath?: string;
  stale: boolean;
  /** Another branch than the reviewed one is checked out. */
  offBranch: boolean;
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

/** The state of every repository. Commands change it; markers and the panel draw it. */
export class Reviews implements vscode.Disposable {
  private readonly byRoot = new Map<string, RepositoryReview>();
  private readonly changed = new vscode.EventEmitter<RepositoryReview>();
  private restoring?: Promise<unknown>;
  readonly onDidChange = this.changed.event;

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

  async finish(root: vscode.Uri, audit: Audit, scope: Scope, jsonPath?: string): Promise<void> {
    const report = { audit, scope, jsonPath, stale: false, offBranch: false };
    this.update(root, { run: undefined, progress: undefined, report });
    await this.memento.update(REMEMBERED, {
      ...this.memento.get<Remembered>(REMEMBERED),
      [root.toString()]: jsonPath ? { scope, jsonPath } : undefined,
    });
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
      if (this.of(root).report) return;
      this.update(root, { report: { audit, scope, jsonPath, stale: false, offBranch: false } });
    } catch (error) {
      this.log.warn(`The last report could not be restored: ${messageOf(error)}`);
    }
  }

  dispose(): void {
    for (const { run } of this.all()) run?.abort();
    this.changed.dispose();
  }
}
