import type * as vscode from 'vscode';
import type { UatResult } from '../../webview/messages';

const KEY = 'uatChecklist';
/** The oldest results go first. */
const MOST_RESULTS = 1000;

interface Stored {
  version: 1;
  results: { reviewId: string; uatId: string; result: UatResult }[];
}

/** Which deferred checks a person has passed or failed. The audit file is never rewritten, so they are kept here. */
export class Checklist {
  constructor(private readonly memento: Pick<vscode.Memento, 'get' | 'update'>) {}

  of(reviewId: string): Record<string, UatResult> {
    const own = this.results().filter((one) => one.reviewId === reviewId);
    return Object.fromEntries(own.map(({ uatId, result }) => [uatId, result]));
  }

  /** No result clears the item. */
  async mark(reviewId: string, uatId: string, result?: UatResult): Promise<void> {
    const others = this.results().filter((one) => one.reviewId !== reviewId || one.uatId !== uatId);
    const results = result ? [...others, { reviewId, uatId, result }] : others;
    await this.memento.update(KEY, { version: 1, results: results.slice(-MOST_RESULTS) } satisfies Stored);
  }

  private results(): Stored['results'] {
    const stored = this.memento.get<Stored>(KEY);
    return stored?.version === 1 ? stored.results : [];
  }
}
