import * as vscode from 'vscode';
import { headline, isOnlyIncomplete } from '../report/summary';
import type { PanelMessage, PanelState } from '../webview/messages';
import { reportingFailures } from './failures';
import type { PanelActions } from './panel-actions';
import { panelHtml, panelOptions } from './panel-html';
import { chooseAmong, repositoryName } from './repositories';
import type { RepositoryReview, Reviews } from './reviews';
import { whenToOpenReport } from './settings';

const VIEW_TYPE = 'reviewDeep.report';

/** The one report panel. It shows the repository that was last asked for or reviewed. */
export class ReportPanel implements vscode.Disposable {
  private readonly listeners: vscode.Disposable[];
  private readonly seenRuns = new WeakSet<AbortController>();
  private panel?: vscode.WebviewPanel;
  private root?: vscode.Uri;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly reviews: Reviews,
    private readonly actions: PanelActions,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.listeners = [
      reviews.onDidChange((review) => this.follow(review)),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, state?: { reportId?: unknown }) =>
          this.restore(panel, state?.reportId),
      }),
    ];
  }

  async open(clicked?: vscode.Uri): Promise<void> {
    await this.reviews.restore();
    const roots = this.reviews.all().flatMap(({ root, run, report }) => (run || report ? [root] : []));
    const root = clicked ?? (await chooseAmong(roots, 'Choose the report to open'));
    if (root || roots.length === 0) this.show(root, false);
  }

  /** Tells the user that a review has ended, without taking focus. */
  announce({ root, report }: RepositoryReview): void {
    if (!report) return;
    const { audit } = report;
    const when = whenToOpenReport(root);
    if (when === 'always' || (when === 'unlessPass' && audit.aggregated_verdict.result !== 'PASS')) {
      return this.show(root, true);
    }
    if (this.panel?.visible && this.shows(root)) return;
    const verdict = isOnlyIncomplete(audit) ? 'Incomplete' : headline(audit);
    void vscode.window
      .showInformationMessage(`${verdict}: ${audit.aggregated_verdict.rationale}`, 'Open report')
      .then((chosen) => chosen && this.show(root, false));
  }

  private shows(root: vscode.Uri): boolean {
    return this.root?.toString() === root.toString();
  }

  private follow({ root, run, progress }: RepositoryReview): void {
    if (run && progress && !this.seenRuns.has(run)) {
      this.seenRuns.add(run);
      this.root = root;
    }
    if (this.shows(root)) this.draw();
  }

  private show(root: vscode.Uri | undefined, preserveFocus: boolean): void {
    this.root = root;
    const viewColumn = vscode.ViewColumn.Beside;
    if (!this.panel) {
      const options = { ...panelOptions(this.extension), enableFindWidget: true };
      this.adopt(
        vscode.window.createWebviewPanel(VIEW_TYPE, 'Audit report', { viewColumn, preserveFocus }, options),
      );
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
    // A hidden tab is restored only when it is first shown, and a review may have opened a panel by then.
    this.panel?.dispose();
    this.adopt(panel);
    await this.reviews.restore();
    const reviews = this.reviews.all().filter(({ report }) => report);
    this.root ??= (reviews.find(({ report }) => report?.audit.review_id === reportId) ?? reviews[0])?.root;
    this.draw();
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
      reportingFailures(this.log, (message: PanelMessage) =>
        message.type === 'ready'
          ? this.draw()
          : this.actions.handle(message, this.root && this.reviews.of(this.root), panel.viewColumn),
      ),
    );
    panel.onDidDispose(() => {
      if (this.panel === panel) this.panel = undefined;
    });
  }

  private draw(): void {
    void this.panel?.webview.postMessage(stateOf(this.root && this.reviews.of(this.root)));
  }

  /** The panel itself is left open, so that the editor can restore it. */
  dispose(): void {
    for (const listener of this.listeners) listener.dispose();
  }
}

function stateOf(review?: RepositoryReview): PanelState {
  if (!review) return { view: 'empty' };
  const { progress, report } = review;
  const repository = repositoryName(review.root);
  if (progress) return { view: 'running', repository, progress };
  if (!report) return { view: 'empty' };
  const { audit, stale, jsonPath } = report;
  return { view: 'report', repository, reportId: audit.review_id, audit, stale, saved: Boolean(jsonPath) };
}
