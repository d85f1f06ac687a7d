import * as vscode from 'vscode';
import { isOnlyIncomplete } from '../../report/review';
import { countsInWords, ENDING_LOOKS, verdictLook } from '../../webview/looks';
import { innermost } from '../paths';
import { plain } from '../plain-text';
import { describeProgress } from '../starting/progress';
import { repositoryName } from '../repositories';
import type { RepositoryReview, Reviews } from '../reviews';
import { reportCommand } from './rows';

/** The state of the active editor's repository, else of the one last reviewed. Hidden until there is a review. */
export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left);
  private readonly listeners: vscode.Disposable[];
  private latest?: vscode.Uri;

  constructor(private readonly reviews: Reviews) {
    this.item.name = 'Review Deep';
    this.listeners = [
      reviews.onDidChange(({ root, run }) => {
        if (run || !this.latest) this.latest = root;
        this.draw();
      }),
      vscode.window.onDidChangeActiveTextEditor(() => this.draw()),
    ];
  }

  private draw(): void {
    const path = vscode.window.activeTextEditor?.document.uri.fsPath;
    const root =
      innermost(
        this.reviews.all().map((review) => review.root),
        path,
      ) ?? this.latest;
    const review = root && this.reviews.of(root);
    const status = review && statusOf(review);
    if (!status) return this.item.hide();

    const tooltip = plain(`Review Deep, ${repositoryName(review.root)}: ${status.detail}`);
    this.item.text = `$(${status.icon}) ${status.text}`;
    this.item.tooltip = tooltip;
    this.item.accessibilityInformation = { label: tooltip };
    this.item.command = reportCommand(review.root);
    this.item.show();
  }

  dispose(): void {
    for (const owned of [...this.listeners, this.item]) owned.dispose();
  }
}

function statusOf(state: RepositoryReview): Record<'icon' | 'text' | 'detail', string> | undefined {
  const { run, progress, report, attempt } = state;
  if (run) {
    const detail = progress ? describeProgress(progress) : 'reading the change';
    return { icon: 'loading~spin', text: 'Reviewing', detail };
  }
  if (attempt) {
    const { ended, message } = attempt;
    return { icon: ENDING_LOOKS[ended].icon, text: `Review: ${ended}`, detail: message };
  }
  if (!report) return undefined;
  const { review, stale } = report;
  if (stale)
    return { icon: 'history', text: 'Review: out of date', detail: 'the code has changed since the review' };
  const { icon, title } = verdictLook(review);
  const summary =
    (review.verdict.result === 'NEEDS-WORK' && !isOnlyIncomplete(review) && countsInWords(review)) || title;
  return { icon, text: `Review: ${summary}`, detail: `${title}. ${review.verdict.rationale}` };
}
