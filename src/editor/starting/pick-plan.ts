import { relative } from 'node:path';
import * as vscode from 'vscode';
import { loadEngine } from '../load-engine';
import type { Choices } from '../reviews';
import { withoutIcons } from './pick-scope';
import { chooseFrom } from '../prompts';

const LIKELY_PLAN = /plan|roadmap|todo|spec|step|task/i;
const MOST_FILES = 2000;

/** The Markdown files that have steps, the likeliest first. */
async function plansIn(
  root: vscode.Uri,
): Promise<{ label: string; steps: { id: string; title: string }[] }[]> {
  const [{ decodeText, parseSteps }, files] = await Promise.all([
    loadEngine(),
    vscode.workspace.findFiles(
      new vscode.RelativePattern(root, '**/*.{md,MD,markdown}'),
      '**/{node_modules,.review-deep}/**',
      MOST_FILES,
    ),
  ]);
  const plans = [];
  for (const uri of files) {
    const steps = parseSteps(decodeText(Buffer.from(await vscode.workspace.fs.readFile(uri))) ?? '');
    if (steps.length > 0)
      plans.push({ label: relative(root.fsPath, uri.fsPath).replaceAll('\\', '/'), steps });
  }
  return plans.sort(
    (a, b) =>
      Number(LIKELY_PLAN.test(b.label)) - Number(LIKELY_PLAN.test(a.label)) || a.label.localeCompare(b.label),
  );
}

export async function askPlanStep(root: vscode.Uri): Promise<Choices | undefined> {
  const plans = await plansIn(root);
  const placeHolder =
    plans.length > 0
      ? undefined
      : 'No Markdown file here has a "### Step <id>:" heading or a table of steps.';
  const plan = await chooseFrom(plans, { title: 'Which plan', placeHolder });
  if (!plan) return undefined;

  const items = new Map(
    plan.steps.map(({ id, title }) => [id, { id, label: `Step ${id}`, description: withoutIcons(title) }]),
  );
  const step = await chooseFrom([...items.values()], {
    title: 'Which step',
    matchOnDescription: true,
  });
  return step && { planStep: `${plan.label}:${step.id}` };
}
