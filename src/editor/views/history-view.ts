import * as vscode from 'vscode';
import { unique } from '../../base/collections';
import { plural } from '../../base/text';
import type { Review } from '../../report/review';
import { dateOf } from '../../report/timestamp';
import { countsInWords, verdictLook } from '../../webview/looks';
import { gitApi } from '../git-extension';
import { loadEngine } from '../load-engine';
import { plain } from '../plain-text';
import { repositoryName } from '../repositories';
import type { Reviews } from '../reviews';
import type { Records } from '../records';
import { iconOf } from './icons';
import { group, RowsView, type Row } from './rows';
import { trendOf } from './trend';

/** Each is a file to read and check. Older ones open with "Open audit file". */
const MOST_REVIEWS = 200;

interface Entry {
  jsonPath: string;
  review: Review;
  date: Date;
}

/** Past reviews by day, with each day's spend and the verifier's ratio. */
export class HistoryView implements vscode.Disposable {
  private readonly tree = new RowsView('reviewDeep.history', () => this.rows());
  private readonly listeners: vscode.Disposable[];
  private repositoryListener?: vscode.Disposable;

  constructor(
    private readonly reviews: Reviews,
    private readonly records: Records,
  ) {
    this.listeners = [
      reviews.onDidChangeRecords(() => this.refresh()),
      vscode.workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration('reviewDeep.outputDir') && this.refresh(),
      ),
      // The command line and hooks write audit files too.
      this.tree.view.onDidChangeVisibility(({ visible }) => visible && this.refresh()),
    ];
  }

  refresh(): void {
    this.tree.refresh();
  }

  private async rows(): Promise<Row[]> {
    const git = await gitApi();
    this.repositoryListener ??= git?.onDidOpenRepository(() => this.refresh());
    const roots =
      git?.repositories.map(({ rootUri }) => rootUri) ?? this.reviews.all().map(({ root }) => root);
    const histories = (
      await Promise.all(roots.map(async (root) => ({ root, entries: await this.read(root) })))
    ).filter(({ entries }) => entries.length > 0);

    const all = histories.flatMap(({ entries }) => entries);
    this.tree.view.description = all.length > 0 ? summaryOf(all) : undefined;
    if (histories.length <= 1) return histories.flatMap(({ root, entries }) => dayRows(root, entries));
    return histories.map(({ root, entries }) => {
      const row = {
        id: root.toString(),
        label: plain(repositoryName(root)),
        description: summaryOf(entries),
      };
      return group({ ...row, iconPath: iconOf({ icon: 'repo' }) }, dayRows(root, entries), true);
    });
  }

  private async read(root: vscode.Uri): Promise<Entry[]> {
    const [{ pastReviews }, asItStands] = await Promise.all([loadEngine(), this.records.standing(root)]);
    const entries: Entry[] = [];
    for await (const { jsonPath, review } of pastReviews(await this.records.siteOf(root))) {
      entries.push({ jsonPath, review: asItStands(review), date: dateOf(review.timestamp) });
      if (entries.length >= MOST_REVIEWS) break;
    }
    return entries;
  }

  dispose(): void {
    for (const owned of [...this.listeners, this.repositoryListener, this.tree]) owned?.dispose();
  }
}

function summaryOf(entries: Entry[]): string {
  return [plural(entries.length, 'review'), ...trendOf(entries.map(({ review }) => review))].join(' · ');
}

function dayOf(date: Date): string {
  return date.toLocaleDateString(vscode.env.language, { dateStyle: 'medium' });
}

function dayRows(root: vscode.Uri, entries: Entry[]): Row[] {
  return unique(entries.map(({ date }) => dayOf(date))).map((day, index) => {
    const own = entries.filter(({ date }) => dayOf(date) === day);
    const row = {
      id: `${root.toString()} ${day}`,
      label: day === dayOf(new Date()) ? 'Today' : day,
      description: trendOf(own.map(({ review }) => review)).join(' · '),
      tooltip: summaryOf(own),
    };
    return group(
      row,
      own.map((entry) => reviewRow(root, entry)),
      index === 0,
    );
  });
}

function reviewRow(root: vscode.Uri, { jsonPath, review, date }: Entry): Row {
  const { title, ...look } = verdictLook(review);
  const { label, branch } = review.scope;
  const time = date.toLocaleTimeString(vscode.env.language, { timeStyle: 'short' });
  const details = [
    [title, countsInWords(review)].filter(Boolean).join(': '),
    review.intent,
    branch ? `${label} on ${branch}` : label,
    trendOf([review]).join(' · '),
  ];
  return {
    id: `${root.toString()} ${jsonPath}`,
    label: `${time} · ${countsInWords(review) || title}`,
    description: plain([label, review.intent].filter(Boolean).join(' · ')),
    tooltip: details.filter(Boolean).map(plain).join('\n'),
    iconPath: iconOf(look),
    command: { title: 'Open', command: 'reviewDeep.openAuditFile', arguments: [{ jsonPath, root }] },
  };
}
