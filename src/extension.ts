import * as vscode from 'vscode';
import { ApiKey } from './editor/api-key';
import { reportingFailures } from './editor/failures';
import { LintConsent } from './editor/lint-consent';
import { Markers } from './editor/markers';
import { ReportPanel } from './editor/panel';
import { PanelActions } from './editor/panel-actions';
import { Reviewer } from './editor/reviewer';
import { Reviews } from './editor/reviews';
import { Staleness } from './editor/staleness';

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('Review Deep', { log: true });
  const apiKey = new ApiKey(context.secrets);
  const reviews = new Reviews(context.workspaceState, log);
  const markers = new Markers(reviews);
  const lintConsent = new LintConsent(context.globalState);
  const reviewer = new Reviewer(reviews, apiKey, lintConsent, log);
  const panel = new ReportPanel(context.extensionUri, reviews, new PanelActions(reviewer, markers), log);

  const commands: Record<string, (clicked?: vscode.SourceControl) => unknown> = {
    reviewStaged: (clicked) => reviewer.start({ kind: 'staged' }, clicked?.rootUri),
    reviewWorkingTree: (clicked) => reviewer.start({ kind: 'uncommitted' }, clicked?.rootUri),
    cancel: (clicked) => reviewer.cancel(clicked?.rootUri),
    openReport: (clicked) => panel.open(clicked?.rootUri),
    setApiKey: () => apiKey.ask(),
    clearApiKey: () => apiKey.clear(),
    chooseLinters: (clicked) => lintConsent.choose(clicked?.rootUri),
    showLog: () => log.show(),
  };

  context.subscriptions.push(
    reviews,
    markers,
    reviewer,
    panel,
    new Staleness(reviews, log),
    reviewer.onDidFinish((review) => panel.announce(review)),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`reviewDeep.${name}`, reportingFailures(log, run)),
    ),
    log,
  );
}
