import * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import { readText } from '../base/files';
import { isInside } from '../base/locations';
import { splitLines } from '../base/text';
import { standsAt } from '../change/mapping';
import { TEAM_DISMISSALS } from '../settings/choices';
import { watchDisk } from './documents';
import { gitApi, gitPath, type GitRepository } from './git-extension';
import { loadEngine } from './load-engine';
import type { LatestReport, RepositoryReview, Reviews } from './reviews';

/** A check costs a few git calls, so it waits for a burst of changes to end. */
const QUIET_MS = 400;

type Freshness = Pick<LatestReport, 'stale' | 'offBranch' | 'checkout'>;

/** Keeps each report true to its repository, and to what the command line or another window writes to its ledger. */
export class Staleness implements vscode.Disposable {
  private readonly timers = new Map<string, NodeJS.Timeout>();
  /** By repository, the review that was last checked. */
  private readonly seen = new Map<string, string>();
  private readonly watched = new Set<string>();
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
  private adopt({ root, report, past }: RepositoryReview): void {
    const key = root.toString();
    if ((report || past) && !this.watched.has(key)) {
      this.watched.add(key);
      this.watchLedger(root).catch((error) => this.log.warn(messageOf(error)));
    }
    if (!report || this.seen.get(key) === report.review.review_id) return;
    this.seen.set(key, report.review.review_id);
    this.watchingGit ??= this.watchGit();
    this.schedule(root);
  }

  private async watchLedger(root: vscode.Uri): Promise<void> {
    const folder = await (await loadEngine()).ledgerFolder({ folder: root.fsPath, gitPath: await gitPath() });
    const refresh = (): Promise<void> => this.reviews.refresh(root);
    this.listeners.push(
      watchDisk(new vscode.RelativePattern(vscode.Uri.file(folder), '*.json'), refresh),
      watchDisk(new vscode.RelativePattern(root, TEAM_DISMISSALS), refresh),
    );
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
    this.timers.set(
      root.toString(),
      setTimeout(() => void this.check(root), QUIET_MS),
    );
  }

  /** Says whether the report is out of date now. */
  async check(root: vscode.Uri): Promise<boolean> {
    const timer = this.timers.get(root.toString());
    const { report } = this.reviews.of(root);
    // A pull request or a patch is not this repository's content.
    if (!report || ['pr', 'patch'].includes(report.scope.kind)) return false;
    const was: Freshness = { stale: report.stale, offBranch: report.offBranch, checkout: report.checkout };
    const now = await compare(root, report).catch((error) => {
      this.log.debug(`The reviewed content could not be read again: ${messageOf(error)}`);
      return { ...was, stale: true };
    });
    if (this.timers.get(root.toString()) === timer && JSON.stringify(now) !== JSON.stringify(was))
      this.reviews.amend(root, report, now);
    return now.stale;
  }

  dispose(): void {
    this.timers.forEach(clearTimeout);
    for (const listener of this.listeners) listener.dispose();
  }
}

async function compare(
  root: vscode.Uri,
  { review, scope, checkout, texts }: LatestReport,
): Promise<Freshness> {
  const [{ findRepository, fingerprintOf }, git] = await Promise.all([loadEngine(), gitPath()]);
  const { branch, head } = await findRepository(root.fsPath, git);
  const stale = (await fingerprintOf(root.fsPath, scope, git).catch(() => '')) !== review.scope.fingerprint;
  // A branch made at the same commit has the same work in it, and so has one with the same text.
  const offBranch =
    stale && branch !== checkout.branch && head !== checkout.head && !(await areOnDisk(root, texts));
  return { stale, offBranch, checkout: offBranch ? checkout : { branch, head } };
}

async function areOnDisk(root: vscode.Uri, texts: LatestReport['texts']): Promise<boolean> {
  const each = Object.entries(texts).map(async ([path, reviewed]) => {
    const text = await readText(vscode.Uri.joinPath(root, path).fsPath).catch(() => undefined);
    const lines = splitLines(text ?? '');
    return lines.length === reviewed.length && standsAt(lines, 1, reviewed);
  });
  return each.length > 0 && (await Promise.all(each)).every(Boolean);
}
