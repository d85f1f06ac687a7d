import { posix } from 'node:path';
import { memoized } from '../base/collections';
import { globMatcher } from '../base/globs';
import { addedLines, removedLines, type FileChange } from '../change/change';
import { isMedia, isProse, isSource, isTest } from '../change/file-kinds';
import type { Settings } from '../settings/resolve';
import type { Lens } from './catalog';
import type { ChangeMap } from './change-map';

export interface RouteFacts {
  files: FileChange[];
  settings: Settings;
  specialists: boolean;
  thorough: boolean;
  onlyLens?: string;
  runtimeOnly?: boolean;
  /** The runtime lenses that have nothing to look at, each with the reason. */
  idle?: Record<string, string>;
  hasPlanStep: boolean;
}

export interface Decision {
  lens: Lens;
  run: boolean;
  reason: string;
  /** Wanted only by a soft trigger, so the lens budget may leave it out. */
  soft?: boolean;
  overBudget?: boolean;
}

/** What the classifier gave: its map, its failure, or nothing because it has not run. */
export type Classification = ChangeMap | 'failed' | undefined;

/** Long lines are data, and would make a team's careless pattern slow. */
const MAX_LINE_MATCHED = 500;

export const OVER_BUDGET = 'over the lens budget';

/** Decides each lens, with the reason. A lens that runs without a classification also runs with any. */
export function route(lenses: Lens[], facts: RouteFacts, classification: Classification): Decision[] {
  const decisions = lenses.map((lens) => ({ lens, ...decide(lens, facts, classification) }));
  let room = facts.settings.budgets.lenses - budgeted(decisions.filter(({ soft }) => !soft));
  return decisions.map((decision) =>
    decision.soft && room-- <= 0
      ? { ...decision, run: false, overBudget: true, reason: `${decision.reason}, but ${OVER_BUDGET}` }
      : decision,
  );
}

/** How much of the lens budget is used. The runtime lenses were asked for, so they take none. */
export function budgeted(decisions: Decision[]): number {
  return decisions.filter(({ run, lens }) => run && lens.kind !== 'runtime').length;
}

type Ruling = Omit<Decision, 'lens'>;
const run = (reason: string): Ruling => ({ run: true, reason });
const skip = (reason: string): Ruling => ({ run: false, reason });

function decide(lens: Lens, facts: RouteFacts, classification: Classification): Ruling {
  if (facts.onlyLens) return { run: lens.id === facts.onlyLens, reason: `${facts.onlyLens} runs alone` };
  if (lens.kind === 'runtime') {
    const idle = facts.idle?.[lens.id];
    return idle ? skip(idle) : run('a runtime review was asked for');
  }
  if (facts.runtimeOnly) return skip('the runtime lenses run alone');
  if (lens.within)
    facts = { ...facts, files: facts.files.filter(({ path }) => path.startsWith(`${lens.within}/`)) };
  if (lens.within && facts.files.length === 0) return skip(`it is for ${lens.within}/ alone`);
  const choice = facts.settings.lenses.get(lens.id)?.run;
  if (lens.id === 'plan-conformance')
    return facts.hasPlanStep ? run('a plan step was given') : skip('no plan step was given');
  // The user's flags win over the team's config.
  const demanded = lens.id === 'security' ? facts.specialists : lens.gate === 'thorough' && facts.thorough;
  if (choice === false && !demanded) return skip("turned off in the team's config");
  if (choice === true) return run("turned on in the team's config");
  return lens.kind === 'standing'
    ? decideStanding(lens, facts)
    : decideSpecialist(lens, facts, classification);
}

function decideStanding({ id, quick, prose }: Lens, { files, settings, specialists }: RouteFacts): Ruling {
  if (isProseOnly(files) && !prose) return skip('only prose and media changed');
  if (settings.depth.everyStandingLens || quick) return run('a standing lens');
  const wanted = id === 'test-quality' && specialists && files.some(({ path }) => isSource(path));
  return wanted
    ? run('specialists were asked for, and a source file changed')
    : skip('not part of quick mode');
}

function decideSpecialist(lens: Lens, facts: RouteFacts, classification: Classification): Ruling {
  const { gate, triggers } = lens;
  const { files, settings } = facts;
  const deep = settings.depth.everySpecialist;
  const gatesOpen = deep || facts.specialists;
  const hasSource = files.some(({ path }) => isSource(path));

  if (gate === 'components') return skip('runs in deep mode, across several components');
  if (gate === 'thorough')
    return deep || facts.thorough
      ? run('a thorough review was asked for')
      : skip('runs in a thorough or deep review');
  if (gatesOpen && gate === 'always') return run('a deep review, or one with all specialists, always has it');
  if (gatesOpen && gate === 'source' && hasSource)
    return run('a source file changed, in a deep review or one with all specialists');
  const seen = triggerInFiles(lens, files);
  if (seen) return run(seen);
  if (isProseOnly(files)) return skip('only prose and media changed');
  if (!gate && Object.values(triggers).every((list) => list.length === 0)) {
    return settings.depth.everyStandingLens || lens.quick
      ? run('it names no trigger, so it always runs')
      : skip('not part of quick mode');
  }

  if (classification === 'failed') {
    if (triggers.signals.length > 0)
      return run('the first reading of the change failed, so it may be needed');
    if (triggers.soft_signals.length > 0 && hasSource)
      return { ...run('the first reading of the change failed'), soft: true };
  } else if (classification) {
    const hard = triggers.signals.find((signal) => classification.risk_signals.includes(signal));
    if (hard) return run(`the change map reports ${hard}`);
    const soft = triggers.soft_signals.find((signal) => classification.risk_signals.includes(signal));
    if (soft && hasSource) return { ...run(`the change map reports ${soft}`), soft: true };
  }
  return skip('nothing in the change triggers it');
}

/** A large file is in several parts, and each part is routed more than once. */
const contentMatcherOf = memoized(({ triggers }: Lens) => {
  const patterns = triggers.content.map((source) => new RegExp(source, 'i'));
  const matchesLine = ({ text }: { text: string }): boolean =>
    patterns.some((regex) => regex.test(text.slice(0, MAX_LINE_MATCHED)));
  return memoized(
    (file: FileChange) =>
      patterns.length > 0 && (addedLines(file).some(matchesLine) || removedLines(file).some(matchesLine)),
  );
});

function triggerInFiles(lens: Lens, files: FileChange[]): string | undefined {
  const { triggers, added } = lens;
  // A team's own lens may well be about docs or tests.
  const code = files.filter(({ path }) => added || isProduct(path));
  const matchesPath = globMatcher(triggers.paths, { ignoreCase: true });
  const byPath = code.find(({ path }) => matchesPath(path));
  if (byPath) return `triggered by the path ${byPath.path}`;
  const byContent = code.find(contentMatcherOf(lens));
  return byContent ? `triggered by changed code in ${byContent.path}` : undefined;
}

/** Only its folder makes a file that is not source a test: `unit-test.yml` is a workflow. */
function isProduct(path: string): boolean {
  return !isProse(path) && !isTest(isSource(path) ? path : `${posix.dirname(path)}/`);
}

export function isProseOnly(files: FileChange[]): boolean {
  return files.every(({ path }) => isProse(path) || isMedia(path));
}
