import * as vscode from 'vscode';
import type { Finding } from '../../findings/finding';
import { bySeverity } from '../../findings/order';
import { openFindings } from '../../report/summary';
import { countsInWords, noveltyOf, SEVERITY_LOOKS, verdictLook } from '../../webview/looks';
import type { Target } from '../findings/target';
import { findingMarkdown } from '../findings/wording';
import type { Markers } from '../findings/markers';
import { plain } from '../plain-text';
import { repositoryName } from '../repositories';
import type { RepositoryReview, Reviews } from '../reviews';
import { iconOf } from './icons';
import { group, Tree, type Row } from './tree';

/** The latest findings of each repository, in the Source Control container. */
export class FindingsView implements vscode.Disposable {
  private readonly tree = new Tree('reviewDeep.findings', () => this.rows());
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly reviews: Reviews,
    private readonly markers: Markers,
  ) {
    this.listeners = [reviews.onDidChange(() => this.draw()), markers.onDidChangeStates(() => this.draw())];
  }

  private reviewed(): RepositoryReview[] {
    return this.reviews.all().filter(({ progress, report }) => progress ?? report);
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

  private rowsOf({ root, progress, report }: RepositoryReview): Row[] {
    if (progress) {
      const rows = progress.findings
        .toSorted(bySeverity)
        .map((finding) => this.findingRow({ root, finding }));
      return rows.length > 0 ? rows : [{ label: 'Findings appear as they are confirmed' }];
    }
    if (!report) return [];
    const { audit } = report;
    const open = openFindings(audit).map((finding) =>
      this.findingRow({ root, finding }, noveltyOf(finding, audit)),
    );
    const dismissed = audit.set_aside
      .filter(({ status, duplicate_of }) => status === 'dismissed' && !duplicate_of)
      .map((finding) => this.findingRow({ root, finding }));
    const resolved = (audit.comparison?.resolved ?? []).map(({ title, file_line }) => ({
      label: plain(title),
      description: plain(file_line),
      iconPath: iconOf({ icon: 'check', tone: 'success' }),
    }));
    const summary: Row = {
      label: countsInWords(audit) || 'No open findings',
      description: audit.aggregated_verdict.complete ? undefined : 'the review is incomplete',
      iconPath: iconOf(verdictLook(audit)),
      command: {
        title: 'Open audit report',
        command: 'reviewDeep.openReport',
        arguments: [{ rootUri: root }],
      },
    };
    const folds = Object.entries({ Resolved: resolved, Dismissed: dismissed })
      .filter(([, rows]) => rows.length > 0)
      .map(([label, rows]) =>
        group({ id: `${root.toString()} ${label}`, label, description: String(rows.length) }, rows, false),
      );
    return [...(open.length > 0 ? open : [summary]), ...folds];
  }

  /** The row is also the target of its own menu's commands. */
  private findingRow(target: Target, novelty?: string): Row & Target {
    const { finding } = target;
    const marker = this.markers.of(finding);
    const isFixed = marker?.fix?.state === 'applied';
    const isDismissed = finding.status === 'dismissed';
    const state = isFixed ? 'fix applied' : marker && !marker.range ? 'code changed' : novelty;
    return {
      ...target,
      label: plain(finding.title),
      description: plain(
        [state, finding.proof?.result === 'reproduced' && 'reproduced', shortPlace(finding)]
          .filter(Boolean)
          .join(' · '),
      ),
      tooltip: new vscode.MarkdownString(findingMarkdown(finding)),
      accessibilityInformation: {
        label: plain([finding.severity, finding.title, finding.file_line, state].filter(Boolean).join(', ')),
      },
      iconPath: iconOf(
        isFixed || isDismissed
          ? { icon: isFixed ? 'check' : 'eye-closed', tone: 'quiet' }
          : SEVERITY_LOOKS[finding.severity],
      ),
      contextValue: isDismissed
        ? 'dismissed'
        : ['open', marker?.fix?.state === 'ready' && 'fixable', finding.severity !== 'FYI' && 'provable']
            .filter(Boolean)
            .join(' '),
      command: { title: 'Show finding', command: 'reviewDeep.showFinding', arguments: [target] },
    };
  }

  dispose(): void {
    for (const owned of [...this.listeners, this.tree]) owned.dispose();
  }
}

function shortPlace({ file_line }: Finding): string {
  return file_line.slice(file_line.lastIndexOf('/') + 1);
}

function statusOf({ progress, report }: RepositoryReview): string {
  if (progress || !report) return 'Reviewing…';
  return report.stale ? 'Out of date' : countsInWords(report.audit) || verdictLook(report.audit).title;
}
