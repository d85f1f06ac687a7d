import { unwatchFile, watchFile, type Stats } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import { LATEST_REVIEW } from '../settings/choices';
import { gitApi } from './git-extension';
import { loadEngine } from './load-engine';
import type { Records } from './records';
import type { RepositoryReview, Reviews } from './reviews';

/** The file may not exist yet, nor its folder, so it is polled. */
const POLL_MS = 1000;

/** Shows a review that the command line, an agent or another window has just finished, like one of our own. */
export class OtherReviews implements vscode.Disposable {
  private readonly watched = new Set<string>();
  private readonly listeners: vscode.Disposable[] = [];

  constructor(
    private readonly reviews: Reviews,
    private readonly records: Records,
    private readonly onShown: (review: RepositoryReview) => void,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.watchAll().catch((error) => log.warn(messageOf(error)));
  }

  private async watchAll(): Promise<void> {
    const api = await gitApi();
    if (api) this.listeners.push(api.onDidOpenRepository(({ rootUri }) => void this.watch(rootUri)));
    const folders = vscode.workspace.workspaceFolders?.map(({ uri }) => uri) ?? [];
    for (const root of api?.repositories.map(({ rootUri }) => rootUri) ?? folders) await this.watch(root);
  }

  private async watch(root: vscode.Uri): Promise<void> {
    // In a linked worktree or a submodule, `.git` is a file that names the folder.
    const link = await readFile(join(root.fsPath, '.git'), 'utf8').catch(() => '');
    const file = resolve(root.fsPath, /^gitdir: (.+)/.exec(link)?.[1] ?? '.git', LATEST_REVIEW);
    if (this.watched.has(file)) return;
    this.watched.add(file);
    const onChange = ({ size }: Stats): void => {
      if (size > 0) this.show(root).catch((error) => this.log.warn(messageOf(error)));
    };
    watchFile(file, { interval: POLL_MS, persistent: false }, onChange);
    this.listeners.push({ dispose: () => unwatchFile(file, onChange) });
  }

  private async show(root: vscode.Uri): Promise<void> {
    const before = this.reviews.of(root).report?.review.review_id;
    const latest = await (await loadEngine()).latestReport(await this.records.siteOf(root));
    // One of our own that is under way, or has ended meanwhile, is later still.
    const { run, report } = this.reviews.of(root);
    const now = report?.review.review_id;
    if (!latest || run || now !== before || now === latest.report.review.review_id) return;
    await this.reviews.finish(root, latest.report, { scope: latest.scope });
    this.onShown(this.reviews.of(root));
  }

  dispose(): void {
    for (const listener of this.listeners) listener.dispose();
  }
}
