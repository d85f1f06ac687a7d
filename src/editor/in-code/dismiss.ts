import * as vscode from 'vscode';
import { truncate } from '../../base/text';
import { COMMIT_FOR_TEAM, TEAM_DISMISSALS } from '../../settings/choices';
import { gitPath } from '../git-extension';
import { loadEngine } from '../load-engine';
import { plain } from '../plain-text';
import type { Reviews } from '../reviews';
import { targetsOf, textOf, type Target } from './target';
import { askFor } from '../prompts';

const UNDO = 'Undo';
const MAKE_RULE = 'Make this a rule';

export async function dismissFinding(target: Target, reviews: Reviews, forTeam: boolean): Promise<void> {
  const { root, finding } = target;
  const title = plain(truncate(finding.title, 60));
  const reason = await askFor({
    title: forTeam ? 'Dismiss for the team' : 'Dismiss finding',
    placeHolder: 'Why is it no problem? Later reviews learn from this (optional)',
    prompt: `“${title}” stays away until its code changes.`,
  });
  if (reason === undefined) return;

  const { dismiss } = await loadEngine();
  const site = { folder: root.fsPath, gitPath: await gitPath() };
  await dismiss(
    site,
    { finding, text: textOf(target, finding.place.file) },
    { reason: reason.trim(), forTeam },
  );
  const { progress } = reviews.of(root);
  if (progress)
    reviews.update(root, {
      progress: { ...progress, findings: progress.findings.filter(({ id }) => id !== finding.id) },
    });
  await reviews.refresh(root);
  const dismissed = targetsOf(reviews.of(root)).find((one) => one.finding.id === finding.id) ?? target;
  void vscode.window
    .showInformationMessage(`Dismissed “${title}”.${forTeam ? ` ${COMMIT_FOR_TEAM}` : ''}`, UNDO, MAKE_RULE)
    .then(
      (chosen) =>
        chosen &&
        vscode.commands.executeCommand(
          `reviewDeep.${chosen === UNDO ? 'undoDismissal' : 'makeRule'}`,
          dismissed,
        ),
    );
}

export async function undoDismissal({ root, finding }: Target, reviews: Reviews): Promise<void> {
  const site = { folder: root.fsPath, gitPath: await gitPath() };
  const { team } = await (await loadEngine()).undoDismissal(site, finding);
  await reviews.refresh(root);
  if (team) {
    void vscode.window.showInformationMessage(
      `The dismissal is out of ${TEAM_DISMISSALS}. If it was committed, reviews honour it until you commit this too.`,
    );
  }
}
