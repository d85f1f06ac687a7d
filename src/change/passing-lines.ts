import { heedCancel } from '../base/cancellable';
import { splitLines } from '../base/text';
import type { FileChange } from './change';
import { ifRefused, type Git } from './git';
import { MAX_DIFF_BYTES } from './limits';
import { defaultBase } from './scopes/base-branch';
import { forksOf } from './scopes/revisions';
import type { Snapshot } from './snapshot';
import { GitTree } from './tree';

const MAX_COMMITS = 200;
const OF_COMMITS = ['branch', 'all', 'range', 'pushed'];

/**
 * The lines that a commit of the change wrote and a later one took out again. No diff of the change shows them, but its
 * history keeps them. Each version of a file has its other lines blank, and what it replaced as its old side. Oldest first.
 */
export async function passingLines(
  snapshot: Snapshot,
  isExcluded: (path: string) => boolean,
): Promise<(FileChange & { commit: string })[]> {
  const { blobs, store, head, headCommit, repository } = snapshot;
  const from = await startOf(snapshot);
  const to = headCommit ?? repository.head;
  const versions = from && to ? await versionsIn(`${from}..${to}`, store.git) : [];
  if (!from || versions.length === 0) return [];
  const base = new GitTree(await store.commitTree(from), store.git, blobs);
  const final = await store.differences(base.id, head.id);
  const passing = versions.filter(({ path, id }) => !isExcluded(path) && !final.get(path)?.endsWith(id));
  const sizes = await blobs.sizes(passing.map(({ id }) => id));
  let room = MAX_DIFF_BYTES;
  const read = passing
    .filter(({ id }) => (room -= sizes.get(id) ?? 0) >= 0)
    .map(async ({ commit, path, id }) => {
      const [{ text = '' }, ...ends] = await Promise.all([blobs.read(id), base.read(path), head.read(path)]);
      await heedCancel();
      const lines = splitLines(text);
      const lasting = splitLines(ends.join('\n'));
      const own = new Set(lines);
      const kept = new Set(lasting);
      const oldLines = lasting.filter((line) => !own.has(line));
      const newLines = lines.map((line) => (kept.has(line) ? '' : line));
      return { commit, path, oldPath: path, status: 'modified' as const, oldLines, newLines, hunks: [] };
    });
  return (await Promise.all(read)).filter(({ newLines }) => newLines.some(Boolean));
}

/** The commit before the change's own. Undefined for a scope that has none. */
async function startOf({
  scope,
  repository,
  baseCommit,
  rulesCommit,
}: Snapshot): Promise<string | undefined> {
  if (OF_COMMITS.includes(scope.kind)) return rulesCommit ?? baseCommit ?? undefined;
  // It answers for all that stands on the branch.
  if (scope.kind !== 'since-last' || !repository.head) return undefined;
  const [fork] = await forksOf(repository.git, repository.head, [(await defaultBase(repository)) ?? '']);
  return fork?.commit;
}

async function versionsIn(range: string, git: Git): Promise<Record<'commit' | 'path' | 'id', string>[]> {
  const listing = ['rev-list', '--no-merges', '--reverse', `-n${MAX_COMMITS}`, range, '--'];
  const input = await git.bytes(listing);
  const diffs = ['diff-tree', '--stdin', '-r', '-z', '--no-renames', '--no-abbrev', '--diff-filter=AMT'];
  // A partial clone may lack the old trees.
  const fields = ((await git.fields(diffs, { input }).catch(ifRefused)) ?? []).values();
  const versions = [];
  let commit = '';
  for (const field of fields) {
    const [, mode, , id = ''] = field.split(' ');
    const path = mode && (fields.next().value ?? '');
    if (!path) commit = field;
    else if (mode.startsWith('100')) versions.push({ commit, path, id });
  }
  return versions;
}
