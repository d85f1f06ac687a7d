import * as vscode from 'vscode';
import { truncate } from '../../base/text';
import { gitPath } from '../git-extension';
import { loadEngine } from '../load-engine';
import { plain } from '../plain-text';
import type { Reviews } from '../reviews';
import type { Target } from './target';

const TEAM_FILE = '.review/dismissed.json';

export async function dismissFinding(target: Target, reviews: Reviews, forTeam: boolean): Promise<void> {
  const title = plain(truncate(target.finding.title, 60));
  const reason = await vscode.window.showInputBox({
    title: forTeam ? 'Dismiss for the team' : 'Dismiss finding',
    placeHolder: 'Reason (optional)',
    prompt: `“${title}” stays away until its code changes.`,
    ignoreFocusOut: true,
  });
  if (reason === undefined) return;

  const { findRepository, dismiss } = await loadEngine();
  const repository = await findRepository(target.root.fsPath, await gitPath());
  await dismiss(repository, target.finding, { reason: reason.trim(), forTeam });
  await reviews.applyDismissals();
  void vscode.window
    .showInformationMessage(
      `Dismissed “${title}”.${forTeam ? ` Commit ${TEAM_FILE} to share it.` : ''}`,
      'Undo',
    )
    .then((chosen) => chosen && vscode.commands.executeCommand('reviewDeep.undoDismissal', target));
}

export async function undoDismissal({ root, finding }: Target, reviews: Reviews): Promise<void> {
  const { findRepository, undismiss } = await loadEngine();
  const wasTeams = await undismiss(await findRepository(root.fsPath, await gitPath()), finding);
  await reviews.applyDismissals();
  if (wasTeams) {
    void vscode.window.showInformationMessage(
      `The dismissal is out of ${TEAM_FILE}. If it was committed, reviews honour it until you commit this too.`,
    );
  }
}
