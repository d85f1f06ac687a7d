import { heedCancel } from '../base/cancellable';
import { splitLines } from '../base/text';
import type { FileChange } from './change';
import { ifRefused } from './git';
import { MAX_DIFF_BYTES } from './limits';
import type { Snapshot } from './snapshot';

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
  const { blobs, store, committed, head } = snapshot;
  const versions = await versionsIn(snapshot);
  if (versions.length === 0) return [];
  const final = await store.differences(committed.id, head.id);
  const passing = versions.filter(({ path, id }) => !isExcluded(path) && !final.get(path)?.endsWith(id));
  const sizes = await blobs.sizes(passing.map(({ id }) => id));
  let room = MAX_DIFF_BYTES;
  const read = passing
    .filter(({ id }) => (room -= sizes.get(id) ?? 0) >= 0)
    .map(async ({ commit, path, id }) => {
      const texts = await Promise.all([blobs.read(id), committed.read(path), head.read(path)]);
      await heedCancel();
      const [lines, lasting] = [splitLines(texts[0].text ?? ''), splitLines(texts.slice(1).join('\n'))];
      const [own, kept] = [new Set(lines), new Set(lasting)];
      const [oldLines, newLines] = [
        lasting.filter((line) => !own.has(line)),
        lines.map((line) => (kept.has(line) ? '' : line)),
      ];
      return { commit, path, oldPath: path, status: 'modified' as const, oldLines, newLines, hunks: [] };
    });
  return (await Promise.all(read)).filter(({ newLines }) => newLines.some(Boolean));
}

async function versionsIn({
  scope,
  store,
  repository,
  baseCommit,
  rulesCommit,
  headCommit,
}: Snapshot): Promise<Record<'commit' | 'path' | 'id', string>[]> {
  const [from, to] = [rulesCommit ?? baseCommit, headCommit ?? repository.head];
  if (!OF_COMMITS.includes(scope.kind) || !from || !to) return [];
  const listing = ['rev-list', '--no-merges', '--reverse', `-n${MAX_COMMITS}`, `${from}..${to}`, '--'];
  const input = await store.git.bytes(listing);
  const diffs = ['diff-tree', '--stdin', '-r', '-z', '--no-renames', '--no-abbrev', '--diff-filter=AMT'];
  // A partial clone may lack the old trees.
  const fields = ((await store.git.fields(diffs, { input }).catch(ifRefused)) ?? []).values();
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
