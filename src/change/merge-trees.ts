import { ifRefused } from './git';
import { idOf, type ObjectStore } from './object-store';

/** Three trees, or three entries of one path. */
interface Sides<T> {
  base: T;
  ours: T;
  theirs: T;
}

interface Merged {
  tree: string;
  unsettled: Map<string, Partial<Sides<string>>>;
}

const STAGES = { 1: 'base', 2: 'ours', 3: 'theirs' } as const;

const NOBODY = Object.fromEntries(
  ['AUTHOR_NAME', 'AUTHOR_EMAIL', 'COMMITTER_NAME', 'COMMITTER_EMAIL'].map((key) => [`GIT_${key}`, 'nobody']),
);

/**
 * What git makes of a merge by itself. Each conflict is left as our side has it, so that whatever stands there later,
 * conflict markers too, shows as a change. Where `result` keeps just our side, it is left as theirs, to show what was dropped.
 */
export async function mergeTrees(trees: Sides<string>, result: string, store: ObjectStore): Promise<string> {
  const { tree, unsettled } =
    (await mergeByGit(trees, store).catch(ifRefused)) ?? (await mergeByPath(trees, store));
  const entries = new Map<string, string | null>();
  const chosen = unsettled.size > 0 ? await store.entriesOf(result) : undefined;
  for (const [path, sides] of unsettled) {
    const favouring = async (side: 'ours' | 'theirs'): Promise<string | null> =>
      (await mergeFile(sides, side, store).catch(ifRefused)) ?? sides[side] ?? null;
    const ours = await favouring('ours');
    const isJustOurs = [ours, sides.ours ?? null].includes(chosen?.get(path) ?? null);
    entries.set(path, isJustOurs ? await favouring('theirs') : ours);
  }
  return entries.size > 0 ? store.treeWith(tree, entries) : tree;
}

/** Follows renames. It needs git 2.38, which takes a base only as the parent of two commits. */
async function mergeByGit({ base, ours, theirs }: Sides<string>, store: ObjectStore): Promise<Merged> {
  const git = store.git.with({ env: NOBODY });
  const commit = (...args: string[]): Promise<string> =>
    git.text(['commit-tree', '--no-gpg-sign', '-m', 'side', ...args]);
  const parent = await commit(base);
  const sides = await Promise.all([ours, theirs].map((side) => commit('-p', parent, side)));
  const [tree = '', ...rows] = await git.fields(
    ['merge-tree', '--write-tree', '-z', '--no-messages', ...sides],
    { allowExit: [1] },
  );
  const unsettled: Merged['unsettled'] = new Map();
  for (const row of rows) {
    const [, entry, stage, path] = /^(\d+ \w+) ([123])\t(.*)$/s.exec(row) ?? [];
    if (path) unsettled.set(path, { ...unsettled.get(path), [STAGES[Number(stage) as 1 | 2 | 3]]: entry });
  }
  return { tree, unsettled };
}

/** For an older git. A file that one side renamed and the other edited is not merged, so more is reviewed. */
async function mergeByPath(trees: Sides<string>, store: ObjectStore): Promise<Merged> {
  const [before, ourEdits, theirEdits] = await Promise.all([
    store.entriesOf(trees.base),
    store.differences(trees.base, trees.ours),
    store.differences(trees.base, trees.theirs),
  ]);
  const unsettled: Merged['unsettled'] = new Map();
  for (const [path, theirs] of theirEdits) {
    const ours = ourEdits.get(path);
    if (ours !== undefined && ours !== theirs)
      unsettled.set(path, { base: before.get(path), ours: ours ?? undefined, theirs: theirs ?? undefined });
  }
  return { tree: await store.treeWith(trees.ours, theirEdits), unsettled };
}

/** Git refuses a binary file. */
async function mergeFile(
  { base, ours, theirs }: Partial<Sides<string>>,
  side: 'ours' | 'theirs',
  store: ObjectStore,
): Promise<string | undefined> {
  if (!ours?.startsWith('100') || !theirs?.startsWith('100')) return undefined;
  const files = await Promise.all(
    [ours, base, theirs].map(async (entry) =>
      store.scratchFile(entry ? await store.git.bytes(['cat-file', 'blob', idOf(entry)]) : ''),
    ),
  );
  const merged = await store.git.bytes(['merge-file', '--stdout', `--${side}`, ...files]);
  return store.addFile(merged, ours.split(' ')[0]);
}
