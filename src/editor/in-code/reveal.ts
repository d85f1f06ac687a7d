import * as vscode from 'vscode';
import type { Evidence } from '../../findings/claim';
import { isOpen } from '../../findings/finding';
import { PANEL_VIEW_TYPE } from '../panel/panel-html';
import { plain } from '../plain-text';
import { loadNotebook } from './cells';
import type { Markers } from './markers';
import type { ReviewedTexts } from './reviewed-text';
import { textOf, type Origin, type Target } from './target';
import type { Threads } from './threads';

/** Code opens next to the report, not over it. */
export function codeColumn(): vscode.ViewColumn {
  const { all, activeTabGroup } = vscode.window.tabGroups;
  const showsReport = ({ activeTab }: vscode.TabGroup): boolean =>
    activeTab?.input instanceof vscode.TabInputWebview && activeTab.input.viewType.endsWith(PANEL_VIEW_TYPE);
  return (
    [activeTabGroup, ...all].find((group) => !showsReport(group))?.viewColumn ?? vscode.ViewColumn.Beside
  );
}

export async function showLocation({ uri, range }: vscode.Location): Promise<vscode.Uri> {
  const notebook = vscode.workspace.notebookDocuments.find((one) =>
    one.getCells().some(({ document }) => document.uri.toString() === uri.toString()),
  );
  if (notebook) {
    // Opened through a cell, its tab would bear that cell's name. A cell has no editor until it is scrolled to.
    const { viewColumn } = await vscode.window.showNotebookDocument(notebook, { viewColumn: codeColumn() });
    await vscode.commands.executeCommand('vscode.open', uri, { viewColumn, selection: range });
  } else await vscode.window.showTextDocument(uri, { viewColumn: codeColumn(), selection: range });
  return uri;
}

/** Opens a finding at its marker, or in its reviewed text where it has none, with its thread. */
export async function revealFinding(
  target: Target,
  markers: Markers,
  texts: ReviewedTexts,
  threads: Threads,
): Promise<void> {
  const { id, place, quote } = target.finding;
  await loadNotebook(target, place.file);
  const live = markers.of(target);
  const isElsewhere =
    target.isElsewhere ||
    // A marker that is followed and not shown knows better than a diff that its code is gone.
    live !== undefined ||
    // One of a past review is marked only in its own text.
    (isOpen(target.finding) && textOf(target, place.file) !== undefined) ||
    (quote.code === '' && quote.check !== 'not_run');
  const evidence = { place, excerpt: quote.excerpt };
  const code = quote.code || quote.excerpt;
  const uri = live?.range
    ? await showLocation({ uri: live.uri, range: live.range })
    : await reveal({ ...target, isElsewhere }, evidence, texts, code);
  const marker = uri && markers.markersIn(uri).find((one) => one.target.finding.id === id);
  if (marker) threads.expand(marker);
}

export async function reveal(
  origin: Origin,
  evidence: Evidence,
  texts: ReviewedTexts,
  code?: string,
): Promise<vscode.Uri | undefined> {
  await loadNotebook(origin, evidence.place.file);
  const location = await texts.locate(origin, evidence, code);
  if (location) return showLocation(location);
  const message = `The reviewed text of ${evidence.place.file} is not kept, so this place cannot be shown.`;
  return void vscode.window.showWarningMessage(plain(message));
}
