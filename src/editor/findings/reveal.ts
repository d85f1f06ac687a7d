import * as vscode from 'vscode';
import { linesOf, locationOf, rangeOf } from '../documents';
import type { Target } from './target';
import { anchorAt, follow, spanOf } from './locate';
import type { Markers } from './markers';
import { PANEL_VIEW_TYPE } from '../panel/panel-html';

/** What to show: a `path:line`, and the code that stood there when it is known. */
interface Quoted {
  file_line?: string | null;
  code?: string;
  excerpt?: string;
}

/** Code opens next to the report, not over it. */
export function codeColumn(): vscode.ViewColumn {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  const showsReport = ({ activeTab }: vscode.TabGroup): boolean =>
    activeTab?.input instanceof vscode.TabInputWebview && activeTab.input.viewType.endsWith(PANEL_VIEW_TYPE);
  return (
    [activeTabGroup, ...all].find((group) => !showsReport(group))?.viewColumn ?? vscode.ViewColumn.Beside
  );
}

export async function showLocation({ uri, range }: vscode.Location): Promise<void> {
  await vscode.window.showTextDocument(uri, { viewColumn: codeColumn(), selection: range });
}

export function revealFinding({ root, finding }: Target, markers: Markers): Promise<void> {
  const marker = markers.of(finding);
  if (marker?.range) return showLocation({ uri: marker.uri, range: marker.range });
  // Where its code has changed, the marker still knows the line.
  const line = marker && new vscode.Range(marker.anchor.line, 0, marker.anchor.line, 0);
  return line ? showLocation({ uri: marker.uri, range: line }) : reveal(root, finding);
}

export async function reveal(root: vscode.Uri, quoted: Quoted | undefined): Promise<void> {
  if (!quoted?.file_line) return;
  const location = locationOf(root, quoted.file_line);
  if (!location) return void vscode.window.showWarningMessage('That file is not in the working tree.');

  const lines = linesOf(await vscode.workspace.openTextDocument(location.uri));
  const { line } = location.range.start;
  const atCode = follow(anchorAt(quoted.code || quoted.excerpt || '', line), lines);
  const anchor = atCode.found ? atCode : follow(anchorAt('', line), lines);
  await showLocation({ uri: location.uri, range: rangeOf(spanOf(anchor, lines, quoted.excerpt ?? '')) });
}
