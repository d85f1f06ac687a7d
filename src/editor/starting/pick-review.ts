import * as vscode from 'vscode';
import type { Mode, Reviewers } from '../../settings/choices';
import { askPlanStep } from './pick-plan';
import { pickScope, withoutIcons } from './pick-scope';
import { chooseRepository, repositoryName } from '../repositories';
import type { Choices } from '../reviews';
import type { Reviewer } from './reviewer';
import type { AppUnderReview } from '../running/app-under-review';
import { askFor, chooseFrom } from '../prompts';

const MODES: (vscode.QuickPickItem & { mode: Mode })[] = [
  {
    mode: 'standard',
    label: 'Standard',
    description: 'the usual review',
  },
  { mode: 'quick', label: 'Quick', description: 'mainly correctness, bugs and security; faster and cheaper' },
  {
    mode: 'deep',
    label: 'Deep',
    description: 'more lenses, and each Block checked twice; slower and dearer',
  },
];

const LANES: (vscode.QuickPickItem & { reviewers: Reviewers })[] = [
  { reviewers: 'code', label: 'Code only', description: 'reads the change, and runs nothing' },
  {
    reviewers: 'runtime',
    label: 'The running app only',
    description: 'starts your app, and reads its pages, log and console',
  },
  { reviewers: 'full', label: 'Both', description: 'the code and the running app' },
];

/** "Review…": any scope, then any mode, plan step and lane. Enter on the second list starts with the usual settings. */
export async function pickReview(
  reviewer: Reviewer,
  app: AppUnderReview,
  clicked?: vscode.Uri,
): Promise<void> {
  const root = clicked ?? (await chooseRepository());
  const scope = root && (await pickScope(root));
  if (!root || !scope) return;

  let choices: Choices = {};
  for (;;) {
    const option = await chooseFrom(
      [
        { label: 'Start the review' },
        { label: 'Options', kind: vscode.QuickPickItemKind.Separator },
        {
          label: 'Intent…',
          description: withoutIcons(choices.intent ?? 'what the change is meant to do'),
          ask: askIntent,
        },
        { label: 'Mode…', description: choices.mode ?? 'as configured', ask: askMode },
        { label: 'Plan step…', description: choices.planStep ?? 'as configured', ask: askPlanStep },
        {
          label: 'Run the app…',
          description: LANES.find(({ reviewers }) => reviewers === (choices.reviewers ?? 'code'))?.label,
          ask: () => askLane(root, app),
        },
      ],
      { title: `How to review ${repositoryName(root)}` },
    );
    if (!option) return;
    if (!option.ask) return reviewer.start(scope, root, choices);
    choices = { ...choices, ...(await option.ask(root)) };
  }
}

/** "Review and fix": any scope that is the user's own work in progress. */
export async function pickReviewAndFix(reviewer: Reviewer, clicked?: vscode.Uri): Promise<void> {
  const root = clicked ?? (await chooseRepository());
  const scope = root && (await pickScope(root, true));
  if (scope) await reviewer.start(scope, root, { fix: true });
}

async function askLane(root: vscode.Uri, app: AppUnderReview): Promise<Choices | undefined> {
  const item = await chooseFrom(LANES, { title: 'Review the running app too?' });
  return item && (item.reviewers === 'code' || (await app.ask(root)))
    ? { reviewers: item.reviewers }
    : undefined;
}

async function askIntent(): Promise<Choices | undefined> {
  const intent = await askFor({
    title: 'What is this change meant to do?',
    placeHolder: 'For example: retry failed uploads, at most three times',
    prompt: 'The change is checked against this. Without it, the commit message is used.',
  });
  return intent === undefined ? undefined : { intent: intent.trim() || undefined };
}

async function askMode(): Promise<Choices | undefined> {
  const item = await chooseFrom(MODES, { title: 'Mode' });
  return item && { mode: item.mode };
}
