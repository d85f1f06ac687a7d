import { dirname, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { unique } from '../base/collections';
import { reviewError } from '../base/errors';
import { readText } from '../base/files';
import { globMatcher } from '../base/globs';
import { isWithin } from '../base/locations';
import { listNames } from '../base/text';
import { isLockfile, isTest } from '../change/file-kinds';
import { moduleName } from './code/names';
import { testedModule } from './code/tested-module';
import { linkedSection, parseSteps, withSection, type PlanStep } from './plan-parser';

/** The outcome of looking for `<path>:<id>`. */
export type Plan = { path: string; id: string } & (
  { step: PlanStep } | { step?: undefined; problem: string }
);

/** The plan as reviewed comes first. The one on disk serves where that lacks the step, as an untracked plan does. */
export async function findPlanStep(reference: string, folders: string[], readReviewed?: Read): Promise<Plan> {
  const reviewed = readReviewed && (await lookUp(reference, folders, readReviewed));
  return reviewed?.step ? reviewed : lookUp(reference, folders, readText);
}

type Read = (file: string) => Promise<string | undefined>;

async function lookUp(reference: string, folders: string[], read: Read): Promise<Plan> {
  const colon = reference.lastIndexOf(':');
  const path = reference.slice(0, Math.max(0, colon));
  const id = reference.slice(colon + 1).trim();
  if (!path || !id || /[\\/]/.test(id))
    throw reviewError('bad_option', 'The plan step', reference, '<path>:<id>, such as docs/plan.md:3');

  for (const file of folders.map((folder) => resolve(folder, path))) {
    const text = await read(file);
    if (text === undefined) continue;
    const steps = parseSteps(text);
    const named = steps.filter((step) => step.id.toLowerCase() === id.toLowerCase());
    const headings = named.filter(({ format }) => format === 'heading');
    const [step, rival] = headings.length > 0 ? headings : named;
    if (!step) {
      const found =
        steps.length > 0
          ? `It has ${listNames(unique(steps.map((other) => other.id)), 20)}.`
          : 'It has no `### Step <id>:` heading or table of steps.';
      return { path, id, problem: `${path} has no step ${id}. ${found}` };
    }
    if (rival)
      return {
        path,
        id,
        problem: `${path} has step ${id} twice, at lines ${step.line} and ${rival.line}. Give each step its own id.`,
      };
    return { path, id, step: await withLinkedSection(step, file, text, folders) };
  }
  return { path, id, problem: `The plan ${path} does not exist. Give its path from the repository root.` };
}

async function withLinkedSection(
  step: PlanStep,
  file: string,
  text: string,
  folders: string[],
): Promise<PlanStep> {
  for (const link of step.links) {
    const [target = '', anchor] = link.split('#').map((part) => unescape(part));
    const linkedFile = resolve(dirname(file), target);
    // A plan is reviewed text, so its links may lead only to Markdown beside it or in the repository.
    if (target && !(/\.md$/i.test(target) && (await isWithin([dirname(file), ...folders], linkedFile))))
      continue;
    const section = linkedSection((target ? await readText(linkedFile) : text) ?? '', anchor);
    if (section) return withSection(step, section);
  }
  return step;
}

/** The plan's path is as the user typed it, so it may start above the repository. */
export function isPlanFile(plan: Plan | undefined, path: string): boolean {
  return plan !== undefined && `/${plan.path.replaceAll('\\', '/')}`.endsWith(`/${path}`);
}

/** The changed files that the step's Files do not cover. Lockfiles and the tests of its files are covered. A step that lists none covers all. */
export function filesOutside(plan: Plan, paths: string[]): string[] {
  if (!plan.step?.files.length) return [];
  const { files } = plan.step;
  const declared = globMatcher(files);
  const unlisted = paths.filter(
    (path) => !files.includes(path) && !declared(path) && !isPlanFile(plan, path),
  );
  const modules = new Set([...files, ...paths.filter((path) => !unlisted.includes(path))].map(moduleName));
  return unlisted.filter((path) => !isLockfile(path) && !(isTest(path) && modules.has(testedModule(path))));
}
