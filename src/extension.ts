import * as vscode from 'vscode';
import { messageOf } from './base/errors';
import { registerAgentTool } from './editor/starting/agent-tool';
import { ApiKeys } from './editor/models/api-key';
import { Records } from './editor/records';
import { ReviewedTexts } from './editor/in-code/reviewed-text';
import { reportingFailures } from './editor/failures';
import { Asker } from './editor/in-code/asker';
import { findingCommands } from './editor/in-code/finding-commands';
import { registerQuickFixes } from './editor/in-code/quick-fixes';
import { Threads } from './editor/in-code/threads';
import { LintConsent } from './editor/starting/lint-consent';
import { Markers } from './editor/in-code/markers';
import { ModelChooser } from './editor/models/chooser';
import { testModel } from './editor/models/test-model';
import { OtherReviews } from './editor/other-reviews';
import { Models } from './editor/models/models';
import { ReportPanel } from './editor/panel/panel';
import { PanelActions } from './editor/panel/panel-actions';
import { PanelContent } from './editor/panel/panel-content';
import { pickReview, pickReviewAndFix } from './editor/starting/pick-review';
import { reviewFiles } from './editor/starting/review-files';
import { Reviewer } from './editor/starting/reviewer';
import { Reviews } from './editor/reviews';
import { AppUnderReview } from './editor/running/app-under-review';
import { DraftEditor } from './editor/running/draft-editor';
import { FixPreview } from './editor/running/fix-preview';
import { Prover } from './editor/running/prover';
import { ScratchFiles } from './editor/running/scratch-files';
import { TestCommands } from './editor/running/test-commands';
import { Staleness } from './editor/staleness';
import { FindingsView } from './editor/views/findings-view';
import { HistoryView } from './editor/views/history-view';
import { StatusBar } from './editor/views/status-bar';

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('Review Deep', { log: true });
  const keys = new ApiKeys(context.secrets);
  const models = new Models(keys);
  const chooser: ModelChooser = new ModelChooser(models, keys, () => reviewer.nextStep());
  const records = new Records(context.workspaceState, log);
  const reviews = new Reviews(records, context.workspaceState, log);
  const reviewedTexts = new ReviewedTexts();
  const markers = new Markers(reviews, reviewedTexts);
  const lintConsent = new LintConsent(context.globalState);
  const app = new AppUnderReview(context.globalState);
  const staleness = new Staleness(reviews, log);
  const reviewer = new Reviewer(reviews, models, chooser, lintConsent, app, log);
  const scratch = new ScratchFiles();
  const drafts = new DraftEditor(scratch);
  const testCommands = new TestCommands(context.globalState);
  const prover = new Prover(reviewer, reviews, testCommands, drafts, log);
  const fixPreview = new FixPreview(reviews, scratch);
  const asker = new Asker(reviewer, reviews);
  const threads = new Threads(reviews, markers);
  const content = new PanelContent(reviews, markers, records, context.workspaceState, log);
  const actions = new PanelActions(reviewer, reviews, reviewedTexts, records, prover, fixPreview);
  const panel = new ReportPanel(context.extensionUri, reviews, markers, content, actions, log);
  const history = new HistoryView(reviews, records);

  const commands: Record<string, (clicked?: vscode.SourceControl) => unknown> = {
    reviewStaged: (clicked) => reviewer.start({ kind: 'staged' }, clicked?.rootUri),
    reviewWorkingTree: (clicked) => reviewer.start({ kind: 'uncommitted' }, clicked?.rootUri),
    review: (clicked) => pickReview(reviewer, app, clicked?.rootUri),
    reviewAndFix: (clicked) => pickReviewAndFix(reviewer, clicked?.rootUri),
    runDraftedTest: () => drafts.approve(),
    setTestCommand: (clicked) => prover.changeCommand(clicked?.rootUri),
    reviewFiles: (...clicked) => reviewFiles(reviewer, clicked),
    cancel: (clicked) => reviewer.cancel(clicked?.rootUri),
    openReport: (clicked) => panel.open(clicked?.rootUri),
    chooseModel: () => chooser.choose(),
    testModel: () => testModel(reviewer, log),
    setApiKey: () => chooser.setKey(),
    clearApiKey: () => chooser.clearKey(),
    chooseLinters: (clicked) => lintConsent.choose(clicked?.rootUri),
    showLog: () => log.show(),
    exportSarif: () => panel.exportSarif(),
    refreshHistory: () => history.refresh(),
    openAuditFile: (clicked) => panel.openFile(clicked),
    ...findingCommands(reviews, markers, reviewedTexts, threads, prover, asker),
  };

  context.subscriptions.push(
    reviews,
    markers,
    reviewedTexts,
    reviewer,
    panel,
    threads,
    history,
    prover,
    asker,
    drafts,
    fixPreview,
    scratch,
    new FindingsView(reviews, markers),
    new StatusBar(reviews),
    registerQuickFixes(markers),
    new OtherReviews(reviews, records, (review) => panel.announce(review), log),
    staleness,
    reviewer.onDidFinish(
      reportingFailures(log, ({ root }) => {
        panel.announce(reviews.of(root));
        return fixPreview.show(root);
      }),
    ),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`reviewDeep.${name}`, reportingFailures(log, run)),
    ),
    log,
  );
  try {
    context.subscriptions.push(registerAgentTool(reviewer, reviews, staleness));
  } catch (error) {
    log.warn(
      `This editor takes no tools for its agent, which can use \`review-deep mcp\` instead: ${messageOf(error)}`,
    );
  }
  // In a workspace with no review to bring back, this reads nothing and the engine stays unloaded.
  void reviews.restore();
}
