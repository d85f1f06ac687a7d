import * as vscode from 'vscode';
import { messageOf } from '../../base/errors';
import { isForeign } from '../../change/scope';
import { verdictLook } from '../../webview/looks';
import type { PanelState } from '../../webview/messages';
import { workingUri } from '../documents';
import type { Markers } from '../in-code/markers';
import { targetsOf } from '../in-code/target';
import { loadEngine } from '../load-engine';
import type { Records, ShownReport } from '../records';
import { repositoryName } from '../repositories';
import { isRepeatable, type RepositoryReview, type Reviews } from '../reviews';
import { summarizeFixLoop } from '../running/fix-preview';
import type { AuditFile } from './audit-files';

const OPENED_FILE = 'openedAuditFile';

/** What the panel is showing: a repository's review, or an audit file. */
export type Shown = Partial<Omit<RepositoryReview, 'report'>> & { report?: ShownReport };

/** What the panel shows: a repository's latest review, or an audit file, which leaves that review and its markers alone. */
export class PanelContent {
  private root?: vscode.Uri;
  private file?: ShownReport;

  constructor(
    private readonly reviews: Reviews,
    private readonly markers: Markers,
    private readonly records: Records,
    private readonly memento: vscode.Memento,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  shown(): Shown {
    if (this.file) return { root: this.root, report: this.file };
    return this.root ? this.reviews.of(this.root) : {};
  }

  isLatestOf(root: vscode.Uri): boolean {
    return !this.file && this.root?.toString() === root.toString();
  }

  showLatest(root = this.root): void {
    this.root = root;
    this.file = undefined;
    void this.memento.update(OPENED_FILE, undefined);
  }

  async showFile({ jsonPath, root }: AuditFile): Promise<void> {
    await this.reviews.restore();
    const { report, attempt } = root ? this.reviews.of(root) : {};
    const latest = !attempt && report?.jsonPath && vscode.Uri.file(report.jsonPath).fsPath;
    if (latest === vscode.Uri.file(jsonPath).fsPath) return this.showLatest(root);
    const stored = await (await loadEngine()).openReport(jsonPath, root && (await this.records.siteOf(root)));
    this.file = await this.records.shown(root, stored);
    this.root = root;
    if (root) this.reviews.update(root, { past: this.file });
    await this.memento.update(OPENED_FILE, { jsonPath, root: root?.toString() });
  }

  /** An opened file, under today's dismissals and ticks. */
  async refresh(): Promise<void> {
    const asItStands = this.file && (await this.records.standing(this.root));
    if (asItStands && this.file) this.file = { ...this.file, review: asItStands(this.file.review) };
  }

  /** Goes back to what was shown before a reload, unless something has been asked for since. */
  async restore(reportId: unknown): Promise<void> {
    await this.reviews.restore();
    if (this.root || this.file) return;
    const opened = this.memento.get<{ jsonPath: string; root?: string }>(OPENED_FILE);
    if (opened) {
      const root = opened.root ? vscode.Uri.parse(opened.root) : undefined;
      await this.showFile({ jsonPath: opened.jsonPath, root }).catch((error) =>
        this.log.warn(`The audit file could not be opened again: ${messageOf(error)}`),
      );
    }
    if (this.file) return;
    const reviews = this.reviews.all().filter(({ report, attempt }) => report ?? attempt);
    this.root ??= (reviews.find(({ report }) => report?.review.review_id === reportId) ?? reviews[0])?.root;
  }

  state(): PanelState {
    const { root, progress, report, attempt } = this.shown();
    const repository = root ? repositoryName(root) : '';
    if (progress) return { view: 'running', repository, progress };
    if (attempt) {
      const { ended, message, label, scope } = attempt;
      const earlier = report?.jsonPath
        ? { title: verdictLook(report.review).title, timestamp: report.review.timestamp }
        : undefined;
      return { view: 'ended', repository, ended, message, label, earlier, repeatable: isRepeatable(scope) };
    }
    if (!report) return { view: 'empty' };

    const { review, jsonPath, screenshots } = report;
    const { report: latest, attempt: later } = root ? this.reviews.of(root) : {};
    const fixes = (root ? targetsOf({ root, report }) : []).flatMap((target) => {
      const { id, place } = target.finding;
      const state = workingUri(target.root, place.file) ? this.markers.of(target)?.fix?.state : 'changed';
      return state ? [[id, state === 'changed' && target.isElsewhere ? 'absent' : state] as const] : [];
    });
    return {
      view: 'report',
      repository,
      review,
      screenshots,
      saved: Boolean(jsonPath),
      fixes: Object.fromEntries(fixes),
      ...(this.file || !latest
        ? { stale: false, repeatable: false, past: { latest: later?.ended ?? (latest && 'finished') } }
        : {
            stale: latest.stale,
            unsaved: latest.unsaved,
            offBranch: latest.offBranch,
            repeatable: isRepeatable(latest.scope),
            provable: !isForeign(latest.scope) && (!latest.offBranch || !latest.stale),
            asking: this.shown().asking ?? {},
            proving: latest.proving,
            fixLoop: latest.fixLoop && summarizeFixLoop(latest.fixLoop),
          }),
    };
  }
}
