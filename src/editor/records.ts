import type * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import type { Deferral, Tick } from '../findings/deferrals';
import type { Review } from '../report/review';
import type { Report, Site } from '../review';
import { gitPath } from './git-extension';
import { loadEngine } from './load-engine';
import { readScreenshots } from './running/screenshots';
import { outputDir } from './settings';

export interface ShownReport extends Report {
  /** Another branch than the reviewed one is checked out. */
  offBranch: boolean;
  /** The runtime lane's, as data URLs. Null for one that cannot be shown. */
  screenshots: (string | null)[];
}

/** Ticks that are not in a ledger: those of 0.1.0 until their report is next opened, and those made with no repository open. */
const TICKS = 'uatChecklist';
type LooseTick = { reviewId: string; uatId: string; result: Tick };

/** The editor's way to what is stored of a repository's reviews. */
export class Records {
  constructor(
    private readonly memento: vscode.Memento,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  async siteOf(root: vscode.Uri): Promise<Site> {
    return { folder: root.fsPath, gitPath: await gitPath(), outputDir: outputDir(root) };
  }

  /** Shows reviews under today's dismissals and ticks. Where those cannot be read, a review is shown as it is. */
  async standing(root: vscode.Uri | undefined): Promise<(review: Review) => Review> {
    const tickOf = (review: Review, { id }: Deferral): Tick | undefined =>
      this.looseTicks().find(({ reviewId, uatId }) => reviewId === review.review_id && uatId === id)?.result;
    if (!root)
      return (review) => ({
        ...review,
        deferrals: review.deferrals.map((item) => ({ ...item, tick: tickOf(review, item) })),
      });
    try {
      return await (await loadEngine()).asTheyStand(await this.siteOf(root));
    } catch (error) {
      this.log.warn(`Dismissals could not be read: ${messageOf(error)}`);
      return (review) => review;
    }
  }

  async shown(
    root: vscode.Uri | undefined,
    { review, texts, jsonPath }: Report,
    branch = review.scope.branch,
  ): Promise<ShownReport> {
    for (const { reviewId, uatId, result } of root ? this.looseTicks() : []) {
      const item = reviewId === review.review_id && review.deferrals.find(({ id }) => id === uatId);
      if (item) await this.tick(root, review, item, result).catch((error) => this.log.warn(messageOf(error)));
    }
    const repository = root && (await (await loadEngine()).findRepository(root.fsPath, await gitPath()));
    return {
      texts,
      jsonPath,
      review: (await this.standing(root))(review),
      offBranch: review.scope.fingerprint !== '' && repository?.branch !== branch,
      screenshots: await readScreenshots(review, jsonPath),
    };
  }

  /** No result clears the item. */
  async tick(root: vscode.Uri | undefined, review: Review, item: Deferral, result?: Tick): Promise<void> {
    if (root) await (await loadEngine()).tick(await this.siteOf(root), review, item, result);
    const own = { reviewId: review.review_id, uatId: item.id };
    const others = this.looseTicks().filter(
      ({ reviewId, uatId }) => reviewId !== own.reviewId || uatId !== own.uatId,
    );
    await this.memento.update(TICKS, {
      version: 1,
      results: result && !root ? [...others, { ...own, result }] : others,
    });
  }

  private looseTicks(): LooseTick[] {
    return this.memento.get<{ results: LooseTick[] }>(TICKS)?.results ?? [];
  }
}
