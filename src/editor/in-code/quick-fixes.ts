import * as vscode from 'vscode';
import { truncate } from '../../base/text';
import type { Marker } from './marker';
import type { Markers } from './markers';
import { plain } from '../plain-text';
import { REVIEWED_SCHEME } from './reviewed-text';
import { canProve } from './target';

export function registerQuickFixes(markers: Markers): vscode.Disposable {
  return vscode.languages.registerCodeActionsProvider(
    [{ scheme: 'file' }, { scheme: REVIEWED_SCHEME }],
    {
      provideCodeActions: ({ uri }, range) =>
        markers.onLines(uri, range).flatMap((marker) => actionsFor(marker, markers)),
    },
    { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
  );
}

function actionsFor({ target, diagnostic }: Marker, markers: Markers): vscode.CodeAction[] {
  const actions = {
    ...(markers.of(target)?.fix?.state === 'ready' && { applyFix: 'Apply fix' }),
    ...(canProve(target) && { prove: 'Prove with a test' }),
    dismiss: 'Dismiss',
    dismissForTeam: 'Dismiss for the team',
    copyPrompt: 'Copy as prompt',
  };
  return Object.entries(actions).map(([name, label]) => {
    const title = `${label}: ${plain(truncate(target.finding.title, 60))}`;
    const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
    action.command = { title, command: `reviewDeep.${name}`, arguments: [target] };
    action.diagnostics = diagnostic && [diagnostic];
    return action;
  });
}
