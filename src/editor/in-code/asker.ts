import * as vscode from 'vscode';
import { truncate } from '../../base/text';
import { plain } from '../plain-text';
import type { Reviews } from '../reviews';
import type { Reviewer } from '../starting/reviewer';
import type { Target } from './target';
import { askFor } from '../prompts';

const keyOf = ({ root, finding }: Target): string => `${root.toString()} ${finding.id}`;

/** Puts the user's questions to findings, one at a time for each. */
export class Asker implements vscode.Disposable {
  private readonly running = new Map<string, AbortController>();

  constructor(
    private readonly reviewer: Reviewer,
    private readonly reviews: Reviews,
  ) {}

  /** Without a question, it asks the user for one. */
  async ask(target: Target, given?: string): Promise<void> {
    const { root, finding } = target;
    const question = (
      given ??
      (await askFor({
        title: plain(`Reply to “${truncate(finding.title, 60)}”`),
        placeHolder: 'Ask a question, or give the fact that it missed',
      }))
    )?.trim();
    const { report } = this.reviews.of(root);
    if (!question || this.running.has(keyOf(target))) return;
    if (!report?.review.findings.some(({ id }) => id === finding.id))
      return void vscode.window.showInformationMessage(
        'You can reply to a finding once its review has ended.',
      );

    const run = new AbortController();
    this.running.set(keyOf(target), run);
    this.reviews.update(root, { asking: { ...this.reviews.of(root).asking, [finding.id]: question } });
    try {
      const request = {
        target: { scope: report.scope },
        review: report.review,
        findingId: finding.id,
        question,
      };
      await this.reviewer.callEngine('ask', root, request, { signal: run.signal, emit: () => undefined });
    } finally {
      await this.reviews.refresh(root);
      this.running.delete(keyOf(target));
      const others = Object.entries(this.reviews.of(root).asking ?? {}).filter(([id]) => id !== finding.id);
      this.reviews.update(root, { asking: Object.fromEntries(others) });
    }
  }

  isAsking(target: Target): boolean {
    return this.running.has(keyOf(target));
  }

  cancel(target: Target): void {
    this.running.get(keyOf(target))?.abort();
  }

  dispose(): void {
    for (const run of this.running.values()) run.abort();
  }
}
