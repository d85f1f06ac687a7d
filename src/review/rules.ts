import { unique } from '../base/collections';
import { ReviewError } from '../base/errors';
import { listNames } from '../base/text';
import type { Change, LeftOut } from '../change/change';
import { readChange } from '../change/read-change';
import type { Snapshot } from '../change/snapshot';
import { GitTree, type Tree } from '../change/tree';
import { loadCatalog, type Catalog } from '../lenses/catalog';
import { teamDismissals, type Dismissal } from '../ledger/dismissals';
import { TEAM_DISMISSALS } from '../settings/choices';
import { exclusionOf } from '../settings/resolve';
import type { Policy } from '../settings/table';
import { readTeamConfig, TEAM_CONFIG, withPackage, type TeamConfig } from '../settings/team';

/** A file of the repository's `.review/`, or of a package's. The first group is that package's folder. */
const TEAM_FILE = /^(?:(.+?)\/)?\.review\//;
const HOLDS_RULES = /(^|\/)\.review\/(config\.json|(lenses|patterns)\/[^/]+(?<!readme)\.md)$/i;

/** What the team keeps in `.review/`. */
export interface Rules {
  team: TeamConfig;
  catalog: Catalog;
  dismissals: Dismissal[];
  /** The configs, lenses and patterns that were read. */
  files: string[];
  /** The config as the change repairs it. It judges nothing, but what it excludes is not sent. */
  repaired?: TeamConfig;
  warning?: string;
}

/** The rules from before the change. Broken ones are refused, unless the change makes them load again. */
export async function rulesFor(snapshot: Snapshot): Promise<Rules> {
  const [before, edited] = await Promise.all([load(snapshot.committed, snapshot), editedRules(snapshot)]);
  const after = edited ? await load(edited, snapshot) : before;
  const [fault] = after.broken.values();
  if (before.broken.size === 0) {
    const warning = fault && `Once this change is committed, reviews will be refused. ${fault.message}`;
    return { ...before, warning: warning ?? strangerIn(after) };
  }
  if (fault) throw fault;
  return {
    ...before,
    repaired: [...before.broken.keys()].some((path) => path.endsWith(TEAM_CONFIG)) ? after.team : undefined,
    warning: `This change repairs broken rules, so it was reviewed without ${listNames([...before.broken.keys()])}.`,
  };
}

/** Only a warning, since a config with such an override has always loaded. */
function strangerIn({ team, catalog }: Rules): string | undefined {
  const named = team.overrides?.flatMap(({ lenses = {} }) => Object.keys(lenses));
  const stranger = named?.find((name) => !catalog.lenses.some(({ id }) => id === name));
  return (
    stranger &&
    `An override in ${TEAM_CONFIG} names "${stranger}", which is no lens, so that has no effect. Correct the name.`
  );
}

/** Reads the change, less what the rules and the user exclude. */
export async function changeUnder(
  { team, repaired }: Rules,
  snapshot: Snapshot,
  policy: Policy,
): Promise<{ change: Change; isExcluded: (path: string) => boolean }> {
  const byRules = exclusionOf(team, policy);
  const byRepair = repaired && exclusionOf(repaired, policy);
  const isHeldBack = (path: string): boolean => !!byRepair?.(path) && !byRules(path) && !TEAM_FILE.test(path);
  const isExcluded = (path: string): boolean => byRules(path) || isHeldBack(path);
  const change = await readChange(snapshot, isExcluded);
  const leftOut = change.leftOut.map((file) => (isHeldBack(file.path) ? { ...file, ...HELD_BACK } : file));
  return { change: { ...change, leftOut }, isExcluded };
}

const HELD_BACK: Omit<LeftOut, 'path'> = {
  status: 'unreviewed',
  reason: `excluded only by this change's repair of ${TEAM_CONFIG}`,
  remedy: 'Commit the repair alone, then review the rest.',
};

/** Of the packages with rules of their own, those that the change touches, outermost first. */
async function packagesIn(teamFiles: string[], { store, base, head }: Snapshot): Promise<string[]> {
  const folders = unique(teamFiles.flatMap((path) => TEAM_FILE.exec(path)?.[1] ?? [])).sort();
  const changed = folders.length > 0 ? [...(await store.differences(base.id, head.id)).keys()] : [];
  return folders.filter((folder) => changed.some((path) => path.startsWith(`${folder}/`)));
}

async function load(tree: Tree, snapshot: Snapshot): Promise<Rules & { broken: Map<string, ReviewError> }> {
  const teamFiles = (await tree.paths()).filter((path) => HOLDS_RULES.test(path));
  const packages = await packagesIn(teamFiles, snapshot);
  const broken = new Map<string, ReviewError>();
  const onBroken = (path: string, error: unknown): undefined => {
    if (!(error instanceof ReviewError) || error.code !== 'bad_file') throw error;
    broken.set(path, error);
  };
  const catalog = await loadCatalog({ tree, packages, onBroken });
  // The config is not at fault for naming a lens whose own file is broken.
  const lensIds = broken.size > 0 ? undefined : catalog.lenses.map(({ id }) => id);
  const configAt = async (path: string): Promise<TeamConfig> =>
    (await readTeamConfig(tree, lensIds, path).catch((error) => onBroken(path, error))) ?? {};
  let team = await configAt(TEAM_CONFIG);
  for (const folder of packages) team = withPackage(team, folder, await configAt(`${folder}/${TEAM_CONFIG}`));
  const dismissals = await teamDismissals(tree).catch((error) => onBroken(TEAM_DISMISSALS, error));
  const files = teamFiles.filter(
    (path) => !broken.has(path) && ['.', ...packages].includes(TEAM_FILE.exec(path)?.[1] ?? '.'),
  );
  return { team, catalog, dismissals: dismissals ?? [], files, broken };
}

/** The committed tree with the change's edits to `.review/`. Undefined when there are none. */
async function editedRules({
  scope,
  store,
  blobs,
  base,
  head,
  committed,
}: Snapshot): Promise<Tree | undefined> {
  // The trees of a patch may hold only the files and lines that it shows.
  const from = scope.kind === 'pr' || scope.kind === 'patch' ? base : committed;
  const edits = new Map<string, string | null>();
  for (const [path, entry] of await store.differences(from.id, head.id))
    if (TEAM_FILE.test(path) && (await from.read(path)) === (await committed.read(path)))
      edits.set(path, entry);
  return edits.size > 0
    ? new GitTree(await store.treeWith(committed.id, edits), store.git, blobs)
    : undefined;
}
