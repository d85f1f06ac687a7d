import * as vscode from 'vscode';
import { allFindings, openFindings } from '../report/summary';
import type { Finding } from '../findings/finding';
import type { PanelMessage } from '../webview/messages';
import { linesOf, locationOf, rangeOf } from './documents';
import { loadEngine } from './load-engine';
import { anchorAt, follow, spanOf } from './locate';
import type { Markers } from './markers';
import type { Reviewer } from './reviewer';
import type { RepositoryReview } from './reviews';

/** What to show: a `path:line`, and the code that stood there when it is known. */
interface Target {
  file_line?: string | null;
  code?: string;
  excerpt?: string;
}

/** Does what the panel asks. Every path and command comes from the review, never from the message. */
export class PanelActions {
  constructor(
    private readonly reviewer: Reviewer,
    private readonly markers: Markers,
  ) {}

  async handle(
    message: PanelMessage,
    review?: RepositoryReview,
    panelColumn?: vscode.ViewColumn,
  ): Promise<unknown> {
    if (message.type === 'setUpModel') return vscode.commands.executeCommand('reviewDeep.chooseModel');
    if (message.type === 'reviewStaged') return this.reviewer.start({ kind: 'staged' }, review?.root);
    if (!review) return;

    const { root, report } = review;
    const column = columnBeside(panelColumn);
    const deferral =
      'uatId' in message
        ? report?.audit.deferred_uat_items.find(({ uat_id }) => uat_id === message.uatId)
        : undefined;
    const finding =
      'findingId' in message ? findingsOf(review).find(({ id }) => id === message.findingId) : undefined;
    switch (message.type) {
      case 'reveal': {
        const marked = finding && this.markers.locationOf(finding);
        return marked ? showLocation(marked, column) : reveal(root, finding, column);
      }
      case 'revealEvidence': {
        const list = message.list === 'related' ? finding?.related : finding?.verification?.evidence;
        return reveal(root, list?.[message.index], column);
      }
      case 'revealDeferral':
        return reveal(root, deferral, column);
      case 'revealClause':
        return reveal(root, report?.audit.plan_conformance?.done_when[message.index], column);
      case 'copyCommand':
        return copy(deferral?.recommended_commands[message.index], 'command');
      case 'typeCommand':
        return typeInTerminal(root, deferral?.recommended_commands[message.index]);
      case 'copyMarkdown':
        return copy(report && (await loadEngine()).renderMarkdown(report.audit, report.jsonPath), 'report');
      case 'openJson':
        return (
          report?.jsonPath &&
          vscode.window.showTextDocument(vscode.Uri.file(report.jsonPath), { viewColumn: column })
        );
      case 'retry':
        return this.reviewer.retry(review);
      case 'cancel':
        return this.reviewer.cancel(root);
    }
  }
}

/** Open findings come first, since a duplicate can share an id with one. */
function findingsOf({ progress, report }: RepositoryReview): Finding[] {
  if (progress) return progress.findings;
  return report ? [...openFindings(report.audit), ...allFindings(report.audit)] : [];
}

/** Code opens next to the report, not over it. */
function columnBeside(panelColumn?: vscode.ViewColumn): vscode.ViewColumn {
  const other = vscode.window.tabGroups.all.find(({ viewColumn }) => viewColumn !== panelColumn);
  return other?.viewColumn ?? vscode.ViewColumn.Beside;
}

async function reveal(
  root: vscode.Uri,
  target: Target | undefined,
  column: vscode.ViewColumn,
): Promise<void> {
  if (!target?.file_line) return;
  const location = locationOf(root, target.file_line);
  if (!location) return void vscode.window.showWarningMessage('That file is not in the working tree.');

  const lines = linesOf(await vscode.workspace.openTextDocument(location.uri));
  const { line } = location.range.start;
  const quoted = follow(anchorAt(target.code ?? target.excerpt ?? '', line), lines);
  const anchor = quoted.found ? quoted : follow(anchorAt('', line), lines);
  await showLocation(
    { uri: location.uri, range: rangeOf(spanOf(anchor, lines, target.excerpt ?? '')) },
    column,
  );
}

async function showLocation({ uri, range }: vscode.Location, viewColumn: vscode.ViewColumn): Promise<void> {
  await vscode.window.showTextDocument(uri, { viewColumn, selection: range });
}

async function copy(text: string | undefined, what: string): Promise<void> {
  if (text === undefined) return;
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage(`Copied the ${what}`, 3000);
}

async function typeInTerminal(root: vscode.Uri, command: string | undefined): Promise<void> {
  if (command === undefined) return;
  // A line end or another control character would make the shell act at once.
  if (/\p{Cc}/u.test(command.trim())) {
    await copy(command, 'command');
    return void vscode.window.showInformationMessage(
      'Typing this command would run part of it, so it was copied instead. Read it before you paste it.',
    );
  }
  // A new terminal each time: an existing one may be running a program or hold half a line.
  const terminal = vscode.window.createTerminal({ name: 'Review Deep', cwd: root });
  terminal.show();
  terminal.sendText(command.trim(), false);
}
