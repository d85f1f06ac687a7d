import { defined, remember, unique } from '../base/collections';
import { globMatcher } from '../base/globs';
import type { Tier } from '../model/tiers';
import { MODES } from './choices';
import { DEPTHS, type Depth } from './modes';
import { valuesOf, type Filled } from './setting';
import { BUDGETS, POLICY, type Budgets, type Policy } from './table';
import type { TeamConfig } from './team';

const DEFAULT_BUDGETS = valuesOf(BUDGETS, (_, row) => row.default) as Budgets;

interface LensChoice {
  /** Undefined leaves it to routing. */
  run?: boolean;
  /** What the changed files ask for. Undefined stands for the lens's own tier. */
  tiers: (Tier | undefined)[];
}

/** The policy of one review: the defaults, under the team's config, under the user's choices. */
export interface Settings extends Omit<Filled<typeof POLICY>, 'exclude' | 'maxCost' | 'budgets' | 'lenses'> {
  /** Only if the user gave one. The limit in force is in `budgets`. */
  maxCost?: number;
  depth: Depth;
  budgets: Budgets;
  lenses: Map<string, LensChoice>;
}

/** What applies to a file, weakest first. */
function layersOf(team: TeamConfig, user: Policy): (path: string) => Policy[] {
  const overrides = (team.overrides ?? []).map((layer) => ({ layer, matches: globMatcher(layer.paths) }));
  return (path) => [team, ...overrides.flatMap(({ layer, matches }) => (matches(path) ? [layer] : [])), user];
}

export function exclusionOf(team: TeamConfig, user: Policy): (path: string) => boolean {
  const layersFor = layersOf(team, user);
  const matchers = new Map<string, (path: string) => boolean>();
  return (path) => {
    const globs = layersFor(path).flatMap(({ exclude = [] }) => exclude);
    return remember(matchers, globs.join('\0'), () => globMatcher(globs))(path);
  };
}

/** Where overrides make the changed files differ, the strictest applies. */
export function settingsFor(paths: string[], team: TeamConfig, user: Policy): Settings {
  const files = (paths.length > 0 ? paths : ['']).map(layersOf(team, user));
  const values = valuesOf(POLICY, (name, row) => {
    const perFile = files.map(
      (layers: Record<string, unknown>[]) =>
        layers.findLast((layer) => layer[name] !== undefined)?.[name] ?? row.default,
    );
    return row.strictest ? row.strictest(perFile) : perFile[0];
  }) as Filled<typeof POLICY>;
  const mode = MODES.findLast((one) => one === values.mode || one === values.leastMode) ?? values.mode;
  const budgets = { ...DEFAULT_BUDGETS, ...team.budgets, ...defined(user.budgets) };
  const ids = unique(files.flat().flatMap(({ lenses = {} }) => Object.keys(lenses)));
  return {
    ...values,
    mode,
    depth: DEPTHS[mode],
    maxCost: user.maxCost,
    budgets: { ...budgets, costUsd: user.maxCost ?? budgets.costUsd },
    lenses: new Map(ids.map((id) => [id, choiceOf(id, files)])),
  };
}

/** A lens is off only if it is off for every file, and a file for which it is off has no say in its tier. */
function choiceOf(id: string, files: Policy[][]): LensChoice {
  const wanted = files
    .map((layers) => layers.flatMap(({ lenses }) => lenses?.[id] ?? []))
    .filter((choices) => choices.at(-1) !== false);
  if (wanted.length === 0) return { run: false, tiers: [undefined] };
  const isForced = wanted.some((choices) => choices.findLast((choice) => typeof choice === 'boolean'));
  return {
    run: isForced || undefined,
    tiers: unique(wanted.map((choices) => choices.findLast((choice) => typeof choice === 'string'))),
  };
}
