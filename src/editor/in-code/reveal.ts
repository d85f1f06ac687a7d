import * as vscode from 'vscode';
import type { Evidence } from '../../findings/claim';
import { PANEL_VIEW_TYPE } from '../panel/panel-html';
import { plain } from '../plain-text';
import type { Markers } from './markers';
import { REVIEWED_SCHEME } from './reviewed-text';
import type { Origin, Target } from './target';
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

export async function showLocation({ uri, range }: vscode.Location): Promise<void> {
  await vscode.window.showTextDocument(uri, { viewColumn: codeColumn(), selection: range });
}

/** Opens a finding at its marker, or in its reviewed text where it has none, with its thread. */
export async function revealFinding(target: Target, markers: Markers, threads: Threads): Promise<void> {
  const { place, quote } = target.finding;
  let marker = markers.of(target);
  // A marker that is followed and not shown knows better than a diff that its code is gone.
  const origin = {
    ...target,
    isElsewhere:
      target.isElsewhere || marker !== undefined || (quote.code === '' && quote.check !== 'not_run'),
  };
  const location = marker?.range
    ? new vscode.Location(marker.uri, marker.range)
    : await markers.locate(origin, { place, excerpt: quote.excerpt }, quote.code || quote.excerpt);
  await show(location, place.file);
  if (location?.uri.scheme === REVIEWED_SCHEME) marker = markers.markReviewed(target);
  if (marker) threads.expand(marker);
}

export async function reveal(
  origin: Origin,
  evidence: Evidence | undefined,
  markers: Markers,
): Promise<void> {
  if (evidence) await show(await markers.locate(origin, evidence), evidence.place.file);
}

async function show(location: vscode.Location | undefined, file: string): Promise<void> {
  if (location) return showLocation(location);
  void vscode.window.showWarningMessage(
    plain(`The reviewed text of ${file} is not kept. Review again to see this place.`),
  );
}
