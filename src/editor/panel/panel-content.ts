import * as vscode from 'vscode';
import { messageOf } from '../../base/errors';
import { openFindings } from '../../report/summary';
import type { PanelState } from '../../webview/messages';
import type { AuditFile } from './audit-files';
import { readDismissals, viewOf, type AuditView } from '../audit-view';
import type { Checklist } from './checklist';
import { loadEngine } from '../load-engine';
import type { Markers } from '../findings/markers';
import type { Shown } from './panel-actions';
import { repositoryName } from '../repositories';
import { isProvable, type Reviews } from '../reviews';
import { summarizeFixLoop } from '../running/fix-preview';

const OPENED_FILE = 'openedAuditFile';

/** What the panel shows: a repository's latest review, or an audit file, which leaves that review and its markers alone. */
export class PanelContent {
  private root?: vscode.Uri;
  private file?: AuditView;

  constructor(
    private readonly reviews: Reviews,
    private readonly markers: Markers,
    private readonly checklist: Checklist,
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
    const latest = root && this.reviews.of(root).report?.jsonPath;
    if (latest && vscode.Uri.file(latest).fsPath === vscode.Uri.file(jsonPath).fsPath)
      return this.showLatest(root);
    const stored = await (await loadEngine()).readAudit(jsonPath);
    this.file = await viewOf(stored, root && (await readDismissals(root, this.log)), jsonPath);
    this.root = root;
    await this.memento.update(OPENED_FILE, { jsonPath, root: root?.toString() });
  }

  async applyDismissals(): Promise<void> {
    const { file, root } = this;
    if (!file || !root) return;
    const view = await viewOf(file.stored, await readDismissals(root, this.log), file.jsonPath);
    if (this.file?.stored === file.stored) this.file = view;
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
    const reviews = this.reviews.all().filter(({ report }) => report);
    this.root ??= (reviews.find(({ report }) => report?.audit.review_id === reportId) ?? reviews[0])?.root;
  }

  state(): PanelState {
    const { root, progress, report } = this.shown();
    const repository = root ? repositoryName(root) : '';
    if (progress) return { view: 'running', repository, progress };
    if (!report) return { view: 'empty' };

    const { audit, jsonPath, screenshots } = report;
    const latest = root && this.reviews.of(root).report;
    const fixes = openFindings(audit).flatMap((finding) => {
      const state = this.markers.of(finding)?.fix?.state;
      return state ? [[finding.id, state] as const] : [];
    });
    return {
      view: 'report',
      repository,
      reportId: audit.review_id,
      audit,
      screenshots,
      saved: Boolean(jsonPath),
      fixes: Object.fromEntries(fixes),
      uat: this.checklist.of(audit.review_id),
      ...(this.file
        ? { stale: false, repeatable: false, past: { hasLatest: Boolean(latest) } }
        : {
            stale: Boolean(latest?.stale),
            repeatable: latest?.scope.kind !== 'patch' || latest.scope.text !== '',
            provable: latest && isProvable(latest),
            proving: latest?.proving,
            fixLoop: latest?.fixLoop && summarizeFixLoop(latest.fixLoop),
          }),
    };
  }
}
