import { relative } from 'node:path';
import * as vscode from 'vscode';
import type { Mode, Reviewers } from '../../settings/choices';
import { loadEngine } from '../load-engine';
import { pickScope, withoutIcons } from './pick-scope';
import { chooseRepository } from '../repositories';
import type { Choices } from '../reviews';
import type { Reviewer } from './reviewer';
import type { AppUnderReview } from '../running/app-under-review';

const MODES: (vscode.QuickPickItem & { mode: Mode })[] = [
  {
    mode: 'standard',
    label: 'Standard',
    description: 'six lenses and the specialists that the change calls for',
  },
  { mode: 'quick', label: 'Quick', description: 'correctness, bugs and security; only Blocks are verified' },
  { mode: 'deep', label: 'Deep', description: 'every specialist, history, and two verifiers per Block' },
];

const LANES: (vscode.QuickPickItem & { reviewers: Reviewers })[] = [
  { reviewers: 'code', label: 'Code', description: 'reads the change, and runs nothing' },
  {
    reviewers: 'runtime',
    label: 'Runtime',
    description: 'starts your app, and reads its pages, log and console',
  },
  { reviewers: 'full', label: 'Full', description: 'both' },
];

const LIKELY_PLAN = /plan|roadmap|todo|spec|step|task/i;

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
    const option = await vscode.window.showQuickPick(
      [
        { label: 'Start the review' },
        { label: 'Options', kind: vscode.QuickPickItemKind.Separator },
        { label: 'Mode…', description: choices.mode ?? 'as configured', ask: askMode },
        { label: 'Plan step…', description: choices.planStep ?? 'as configured', ask: askPlanStep },
        { label: 'Lane…', description: choices.reviewers ?? 'code', ask: () => askLane(root, app) },
      ],
      { title: 'How to review' },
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
  const item = await vscode.window.showQuickPick(LANES, { title: 'Lane' });
  return item && (item.reviewers === 'code' || (await app.ask(root)))
    ? { reviewers: item.reviewers }
    : undefined;
}

async function askMode(): Promise<Choices | undefined> {
  const item = await vscode.window.showQuickPick(MODES, { title: 'Mode' });
  return item && { mode: item.mode };
}

async function askPlanStep(root: vscode.Uri): Promise<Choices | undefined> {
  const files = await vscode.workspace.findFiles(
    new vscode.RelativePattern(root, '**/*.{md,MD,markdown}'),
    '**/node_modules/**',
    2000,
  );
  const plans = files.map((uri) => ({ uri, label: relative(root.fsPath, uri.fsPath).replaceAll('\\', '/') }));
  plans.sort(
    (a, b) =>
      Number(LIKELY_PLAN.test(b.label)) - Number(LIKELY_PLAN.test(a.label)) || a.label.localeCompare(b.label),
  );
  const plan = await vscode.window.showQuickPick(plans, {
    title: 'Which plan',
    placeHolder: plans.length > 0 ? undefined : 'This repository has no Markdown file.',
  });
  if (!plan) return undefined;

  const { decodeText, parseSteps } = await loadEngine();
  const steps = parseSteps(decodeText(Buffer.from(await vscode.workspace.fs.readFile(plan.uri))) ?? '');
  const items = [
    ...new Map(
      steps.map(({ id, title }) => [id, { id, label: `Step ${id}`, description: withoutIcons(title) }]),
    ).values(),
  ];
  const placeHolder =
    items.length > 0 ? undefined : `${plan.label} has no "### Step <id>:" heading or table of steps.`;
  const step = await vscode.window.showQuickPick(items, {
    title: 'Which step',
    placeHolder,
    matchOnDescription: true,
  });
  return step && { planStep: `${plan.label}:${step.id}` };
}
