import * as vscode from 'vscode';
import { truncate } from '../../base/text';
import type { Marker, Markers } from './markers';
import { plain } from '../plain-text';

export function registerQuickFixes(markers: Markers): vscode.Disposable {
  return vscode.languages.registerCodeActionsProvider(
    { scheme: 'file' },
    { provideCodeActions: ({ uri }, range) => markers.onLines(uri, range).flatMap(actionsFor) },
    { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
  );
}

function actionsFor({ root, finding, fix, diagnostic }: Marker): vscode.CodeAction[] {
  const actions = {
    ...(fix?.state === 'ready' && { applyFix: 'Apply fix' }),
    ...(finding.severity !== 'FYI' && { prove: 'Prove with a test' }),
    dismiss: 'Dismiss',
    dismissForTeam: 'Dismiss for the team',
    copyPrompt: 'Copy as prompt',
  };
  return Object.entries(actions).map(([name, label]) => {
    const title = `${label}: ${plain(truncate(finding.title, 60))}`;
    const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
    action.command = { title, command: `reviewDeep.${name}`, arguments: [{ root, finding }] };
    action.diagnostics = diagnostic && [diagnostic];
    return action;
  });
}
