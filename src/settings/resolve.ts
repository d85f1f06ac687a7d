import { defined } from '../base/collections';
import { globMatcher } from '../base/globs';
import { valuesOf, type Filled } from './setting';
import { BUDGETS, POLICY, type Budgets, type Policy } from './table';
import type { TeamConfig } from './team';

export const DEFAULT_BUDGETS = valuesOf(BUDGETS, (_, row) => row.default) as Budgets;

export type LensChoices = NonNullable<Policy['lenses']>;

/** The policy of one review: the defaults, under the team's config, under the user's choices. */
export interface Settings extends Omit<Filled<typeof POLICY>, 'exclude' | 'maxCost' | 'budgets' | 'lenses'> {
  budgets: Budgets;
  lenses: LensChoices;
}

/** What applies to a file, weakest first. */
function layersOf(team: TeamConfig, user: Policy): (path: string) => Policy[] {
  const overrides = (team.overrides ?? []).map((layer) => ({ layer, matches: globMatcher(layer.paths) }));
  return (path) => [team, ...overrides.flatMap(({ layer, matches }) => (matches(path) ? [layer] : [])), user];
}

export function exclusionOf(team: TeamConfig, user: Policy): (path: string) => boolean {
  const layersFor = layersOf(team, user);
  return (path) => globMatcher(layersFor(path).flatMap(({ exclude = [] }) => exclude))(path);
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
  const budgets = { ...DEFAULT_BUDGETS, ...team.budgets, ...defined(user.budgets) };
  return {
    ...values,
    budgets: { ...budgets, costUsd: user.maxCost ?? budgets.costUsd },
    lenses: lensChoices(files),
  };
}

function lensChoices(files: Policy[][]): LensChoices {
  const perFile = files.map(
    (layers) => Object.assign({}, ...layers.map(({ lenses }) => lenses)) as LensChoices,
  );
  const lenses: LensChoices = {};
  for (const [id, choice] of perFile.flatMap((file) => Object.entries(file))) {
    if (choice !== false || perFile.every((file) => file[id] === false)) lenses[id] ??= choice;
  }
  return lenses;
}
