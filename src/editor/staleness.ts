import * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import { isInside } from '../base/locations';
import type { Audit } from '../report/audit';
import { gitApi, gitPath, type GitRepository } from './git-extension';
import { loadEngine } from './load-engine';
import type { Report, RepositoryReview, Reviews } from './reviews';

/** A check costs a few git calls, so it waits for a burst of changes to end. */
const QUIET_MS = 400;

/** Keeps each report's `stale` and `offBranch` true to its repository. */
export class Staleness implements vscode.Disposable {
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private readonly seen = new WeakSet<Audit>();
  private readonly listeners: vscode.Disposable[];
  private watchingGit?: Promise<void>;

  constructor(
    private readonly reviews: Reviews,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.listeners = [
      reviews.onDidChange((review) => this.adopt(review)),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => {
        for (const { root } of reviews.all()) if (isInside(root.fsPath, uri.fsPath)) this.schedule(root);
      }),
      vscode.window.onDidChangeWindowState(({ focused }) => {
        if (focused) for (const { root } of reviews.all()) this.schedule(root);
      }),
    ];
  }

  /** A new report is checked at once: the content may have changed while it was being reviewed. */
  private adopt({ root, report }: RepositoryReview): void {
    if (!report || this.seen.has(report.stored)) return;
    this.seen.add(report.stored);
    this.watchingGit ??= this.watchGit();
    this.schedule(root);
  }

  private async watchGit(): Promise<void> {
    const api = await gitApi();
    if (!api) return;
    const watch = ({ rootUri, state }: GitRepository): void => {
      this.listeners.push(state.onDidChange(() => this.schedule(rootUri)));
    };
    api.repositories.forEach(watch);
    this.listeners.push(api.onDidOpenRepository(watch));
  }

  private schedule(root: vscode.Uri): void {
    clearTimeout(this.timers.get(root.toString()));
    const timer = setTimeout(() => void this.check(root, timer), QUIET_MS);
    this.timers.set(root.toString(), timer);
  }

  private async check(root: vscode.Uri, timer: NodeJS.Timeout): Promise<void> {
    const { report } = this.reviews.of(root);
    // A pull request or a patch is not this repository's content.
    if (!report || ['pr', 'patch'].includes(report.scope.kind)) return;
    const { stale, offBranch } = await compare(root, report).catch((error) => {
      this.log.debug(`The reviewed content could not be read again: ${messageOf(error)}`);
      return { stale: true, offBranch: report.offBranch };
    });
    const now = this.reviews.of(root).report;
    if (this.timers.get(root.toString()) !== timer || now?.stored !== report.stored) return;
    if (stale !== now.stale || offBranch !== now.offBranch) {
      this.reviews.update(root, { report: { ...now, stale, offBranch } });
    }
  }

  dispose(): void {
    this.timers.forEach(clearTimeout);
    for (const listener of this.listeners) listener.dispose();
  }
}

async function compare(
  root: vscode.Uri,
  { audit, scope }: Report,
): Promise<Pick<Report, 'stale' | 'offBranch'>> {
  const [{ findRepository, fingerprintOf }, git] = await Promise.all([loadEngine(), gitPath()]);
  const offBranch = (await findRepository(root.fsPath, git)).branch !== audit.scope.branch;
  const stale = offBranch || (await fingerprintOf(root.fsPath, scope, git)) !== audit.scope.fingerprint;
  return { stale, offBranch };
}
