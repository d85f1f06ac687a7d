import * as vscode from 'vscode';
import type { Finding } from '../../findings/finding';
import type { Markers } from './markers';
import { plain } from '../plain-text';

/** What a command on a finding acts on. */
export interface Target {
  root: vscode.Uri;
  finding: Finding;
}

/** For the palette: the finding on the cursor's line, else the user's choice. */
export function chooseTarget(
  candidates: Target[],
  markers: Markers,
  none: string,
): Promise<Target | undefined> {
  const editor = vscode.window.activeTextEditor;
  const marked = editor ? markers.onLines(editor.document.uri, editor.selection) : [];
  const here = candidates.filter(({ finding }) => marked.some((marker) => marker.finding === finding));
  return here.length === 1 ? Promise.resolve(here[0]) : pickTarget(here.length > 0 ? here : candidates, none);
}

async function pickTarget(candidates: Target[], none: string): Promise<Target | undefined> {
  if (candidates.length === 0) return void vscode.window.showInformationMessage(none);
  const items = candidates.map((target) => ({
    label: plain(target.finding.title),
    description: plain(`${target.finding.severity} · ${target.finding.file_line}`),
    target,
  }));
  const options = { placeHolder: 'Choose a finding', matchOnDescription: true };
  return (await vscode.window.showQuickPick(items, options))?.target;
}
