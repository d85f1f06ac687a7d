import * as vscode from 'vscode';
import { formatPlace } from '../../base/place';
import type { Finding } from '../../findings/finding';
import { bySeverity } from '../../findings/order';
import { noveltyOf, uncheckedOthers, type Mention } from '../../report/review';
import { countsInWords, ENDING_LOOKS, SEVERITY_LOOKS, verdictLook, type Look } from '../../webview/looks';
import { contextOf, targetsOf, type Target } from '../in-code/target';
import { findingMarkdown } from '../in-code/wording';
import type { Markers } from '../in-code/markers';
import { plain } from '../plain-text';
import { repositoryName } from '../repositories';
import type { RepositoryReview, Reviews } from '../reviews';
import { iconOf } from './icons';
import { group, reportCommand, RowsView, type Row } from './rows';

/** A long title leaves no room for the words. */
const STATE_LOOKS: Record<string, Look> = {
  'fix applied': { icon: 'check', tone: 'quiet' },
  'code changed': { icon: 'edit' },
  'not checked': { icon: 'question' },
  dismissed: { icon: 'eye-closed', tone: 'quiet' },
};

/** The latest findings of each repository, in the Source Control container. */
export class FindingsView implements vscode.Disposable {
  private readonly tree = new RowsView('reviewDeep.findings', () => this.rows());
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly reviews: Reviews,
    private readonly markers: Markers,
  ) {
    this.listeners = [reviews.onDidChange(() => this.draw()), markers.onDidChangeStates(() => this.draw())];
  }

  private reviewed(): RepositoryReview[] {
    return this.reviews.all().filter(({ progress, report, attempt }) => progress ?? attempt ?? report);
  }

  private draw(): void {
    const [first, ...others] = this.reviewed();
    void vscode.commands.executeCommand('setContext', 'reviewDeep.hasReview', Boolean(first));
    this.tree.view.description = first && others.length === 0 ? statusOf(first) : undefined;
    this.tree.refresh();
  }

  private rows(): Row[] {
    const reviewed = this.reviewed();
    if (reviewed.length <= 1) return reviewed.flatMap((review) => this.rowsOf(review));
    return reviewed.map((review) => {
      const { root } = review;
      const row = { id: root.toString(), label: plain(repositoryName(root)), description: statusOf(review) };
      return group({ ...row, iconPath: iconOf({ icon: 'repo' }) }, this.rowsOf(review), true);
    });
  }

  private rowsOf(state: RepositoryReview): Row[] {
    const { root, progress, report, attempt } = state;
    const rowsThatAre = (status: Finding['status']['is']): Row[] =>
      targetsOf(state)
        .filter(({ finding }) => finding.status.is === status)
        .sort((a, b) => bySeverity(a.finding, b.finding))
        .map((target) =>
          this.findingRow(target, progress || !report ? undefined : noveltyOf(target.finding, report.review)),
        );
    const open = rowsThatAre('open');
    if (progress) return open.length > 0 ? open : [{ label: 'Findings appear as they are confirmed' }];

    const fold = (label: string, rows: Row[], isOpen = false): Row[] => {
      const row = { id: `${root.toString()} ${label}`, label, description: String(rows.length) };
      return rows.length > 0 ? [group(row, rows, isOpen)] : [];
    };
    const command = reportCommand(root);
    if (attempt) {
      const iconPath = iconOf(ENDING_LOOKS[attempt.ended]);
      return [
        { label: plain(attempt.message), iconPath, command },
        ...fold('From an earlier review', open, true),
      ];
    }
    if (!report) return [];
    const { review } = report;
    const mentions = (earlier: Mention[], look: Look): Row[] =>
      earlier.map(({ title, place }) => ({
        label: plain(title),
        description: plain(formatPlace(place)),
        iconPath: iconOf(look),
      }));
    const summary: Row = {
      label: 'No open findings',
      description: review.verdict.complete ? undefined : 'the review is incomplete',
      iconPath: iconOf(verdictLook(review)),
      command,
    };
    return [
      ...(open.length > 0 ? open : [summary]),
      ...fold('Resolved', mentions(review.comparison?.resolved ?? [], { icon: 'check', tone: 'success' })),
      ...fold('Not checked', mentions(uncheckedOthers(review), { icon: 'question', tone: 'quiet' })),
      ...fold('Dismissed', rowsThatAre('dismissed')),
    ];
  }

  /** The row is also the target of its own menu's commands. */
  private findingRow(target: Target, novelty?: string): Row & Target {
    const { finding } = target;
    const marker = this.markers.of(target);
    const isFixed = marker?.fix?.state === 'applied';
    const isDismissed = finding.status.is === 'dismissed';
    const state = isFixed
      ? 'fix applied'
      : marker && !marker.spot && !target.isElsewhere
        ? 'code changed'
        : novelty;
    return {
      ...target,
      label: plain(finding.title.replaceAll('`', '')),
      description: plain(
        [state, finding.proof?.result === 'reproduced' && 'reproduced', shortPlace(finding)]
          .filter(Boolean)
          .join(' · '),
      ),
      tooltip: new vscode.MarkdownString(findingMarkdown(finding)),
      accessibilityInformation: {
        label: plain(
          [finding.severity, finding.title, formatPlace(finding.place), state].filter(Boolean).join(', '),
        ),
      },
      iconPath: iconOf({
        ...SEVERITY_LOOKS[finding.severity],
        ...STATE_LOOKS[isDismissed ? 'dismissed' : (state ?? '')],
      }),
      contextValue: isDismissed ? 'dismissed' : contextOf(target, marker?.fix?.state === 'ready'),
      command: { title: 'Show finding', command: 'reviewDeep.showFinding', arguments: [target] },
    };
  }

  dispose(): void {
    for (const owned of [...this.listeners, this.tree]) owned.dispose();
  }
}

function shortPlace({ place }: Finding): string {
  return formatPlace({ ...place, file: place.file.slice(place.file.lastIndexOf('/') + 1) });
}

function statusOf({ progress, report, attempt }: RepositoryReview): string {
  if (attempt && !progress) return ENDING_LOOKS[attempt.ended].title;
  if (progress || !report) return 'Reviewing…';
  return report.stale ? 'Out of date' : countsInWords(report.review) || verdictLook(report.review).title;
}
