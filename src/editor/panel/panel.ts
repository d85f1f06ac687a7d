import * as vscode from 'vscode';
import { verdictInWords } from '../../report/in-words';
import type { PanelMessage } from '../../webview/messages';
import { chooseAuditFile, exportSarif } from './audit-files';
import { reportingFailures } from '../failures';
import type { Markers } from '../in-code/markers';
import type { PanelActions } from './panel-actions';
import type { PanelContent } from './panel-content';
import { PANEL_VIEW_TYPE, panelHtml, panelOptions } from './panel-html';
import { plain } from '../plain-text';
import { chooseAmong } from '../repositories';
import type { RepositoryReview, Reviews } from '../reviews';
import { setting } from '../settings';

/** The one report panel. It shows what was last asked for or reviewed. */
export class ReportPanel implements vscode.Disposable {
  private readonly listeners: vscode.Disposable[];
  private readonly seen = new WeakSet<object>();
  private hasRun = false;
  private panel?: vscode.WebviewPanel;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly reviews: Reviews,
    markers: Markers,
    private readonly content: PanelContent,
    private readonly actions: PanelActions,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.listeners = [
      reviews.onDidChange((review) => this.follow(review)),
      reviews.onDidChangeRecords(() => content.refresh().then(() => this.draw())),
      markers.onDidChangeStates(() => this.draw()),
      vscode.window.registerWebviewPanelSerializer(PANEL_VIEW_TYPE, {
        deserializeWebviewPanel: (panel, state?: { reportId?: unknown }) =>
          this.restore(panel, state?.reportId),
      }),
    ];
  }

  async open(clicked?: vscode.Uri): Promise<void> {
    const roots = await this.reviewedRoots();
    const root = clicked ?? (await chooseAmong(roots, 'Choose the report to open'));
    if (root || roots.length === 0) this.showLatest(root, false);
  }

  async openFile(clicked?: object): Promise<void> {
    const file = await chooseAuditFile(clicked);
    if (!file) return;
    await this.content.showFile(file);
    this.show(false);
  }

  /** Exports the report in sight, else a repository's latest. */
  async exportSarif(): Promise<void> {
    const { report: visible, root: visibleRoot } = this.panel?.visible ? this.content.shown() : {};
    if (visible) return exportSarif(visible.review, visibleRoot);
    const roots = (await this.reviewedRoots()).filter((root) => this.reviews.of(root).report);
    if (roots.length === 0)
      return void vscode.window.showInformationMessage('There is no report to export yet.');
    const root = await chooseAmong(roots, 'Choose the report to export');
    const report = root && this.reviews.of(root).report;
    if (report) await exportSarif(report.review, root);
  }

  /** Tells the user that a review has ended, without taking focus. */
  announce({ root, report }: RepositoryReview): void {
    if (!report) return;
    const { review } = report;
    const when = setting('openReport', root);
    if (report.fixLoop || when === 'always' || (when === 'unlessPass' && review.verdict.result !== 'PASS')) {
      return this.showLatest(root, true);
    }
    if (this.panel?.visible && this.content.isLatestOf(root)) return;
    void vscode.window
      .showInformationMessage(plain(`${verdictInWords(review)}: ${review.verdict.rationale}`), 'Open report')
      .then((chosen) => chosen && this.showLatest(root, false));
  }

  private async reviewedRoots(): Promise<vscode.Uri[]> {
    await this.reviews.restore();
    return this.reviews
      .all()
      .flatMap(({ root, run, report, attempt }) => (run || report || attempt ? [root] : []));
  }

  /** Turns to a review as it starts, or as it fails to. */
  private follow({ root, run, progress, attempt }: RepositoryReview): void {
    this.hasRun ||= run !== undefined;
    const news = progress ? run : attempt;
    if (news && !this.seen.has(news)) {
      this.seen.add(news);
      // An attempt that a reload brings back is no news.
      if (this.hasRun) this.content.showLatest(root);
    }
    if (this.content.isLatestOf(root)) this.draw();
  }

  private showLatest(root: vscode.Uri | undefined, preserveFocus: boolean): void {
    this.content.showLatest(root);
    this.show(preserveFocus);
  }

  private show(preserveFocus: boolean): void {
    const viewColumn = vscode.ViewColumn.Beside;
    if (!this.panel) {
      const options = {
        ...panelOptions(this.extension),
        enableFindWidget: true,
        retainContextWhenHidden: true,
      };
      const where = { viewColumn, preserveFocus };
      this.adopt(vscode.window.createWebviewPanel(PANEL_VIEW_TYPE, 'Audit report', where, options));
    } else if (preserveFocus && !this.panel.visible && this.wouldCoverActiveEditor()) {
      this.panel.reveal(viewColumn, true);
    } else {
      this.panel.reveal(this.panel.viewColumn, preserveFocus);
    }
    this.draw();
  }

  private wouldCoverActiveEditor(): boolean {
    return this.panel?.viewColumn === vscode.window.tabGroups.activeTabGroup.viewColumn;
  }

  private async restore(panel: vscode.WebviewPanel, reportId: unknown): Promise<void> {
    await this.content.restore(reportId);
    // A hidden tab is restored only when it is first shown, and a review may have opened a panel by then.
    this.panel?.dispose();
    this.adopt(panel);
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    panel.iconPath = {
      light: vscode.Uri.joinPath(this.extension, 'media', 'report-light.svg'),
      dark: vscode.Uri.joinPath(this.extension, 'media', 'report-dark.svg'),
    };
    panel.webview.options = panelOptions(this.extension);
    panel.webview.html = panelHtml(panel.webview, this.extension);
    panel.webview.onDidReceiveMessage(
      reportingFailures(this.log, (message: PanelMessage) => this.receive(message)),
    );
    panel.onDidDispose(() => {
      if (this.panel === panel) this.panel = undefined;
    });
  }

  private async receive(message: PanelMessage): Promise<void> {
    const { root, report } = this.content.shown();
    if (message.type === 'showLatest') this.content.showLatest();
    else if (message.type === 'showEarlier' && report?.jsonPath)
      await this.content.showFile({ root, jsonPath: report.jsonPath });
    else if (message.type !== 'ready') await this.actions.handle(message, this.content.shown());
    this.draw();
  }

  private draw(): void {
    void this.panel?.webview.postMessage(this.content.state());
  }

  /** The panel itself is left open, so that the editor can restore it. */
  dispose(): void {
    for (const listener of this.listeners) listener.dispose();
  }
}
