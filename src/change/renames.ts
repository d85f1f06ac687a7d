import { chunks } from '../base/collections';
import type { ObjectStore } from './object-store';

/** The search precedes a review's first request, so it is bounded. */
const MOST = { commits: 1000, paths: 200, renamesOfOneFile: 5 };

/** By old path, what git takes for renames between two trees or commits. In a partial clone only unedited ones, which need no download. */
export async function renamedBetween(
  from: string,
  to: string,
  store: ObjectStore,
): Promise<Map<string, string>> {
  const likeness = store.partialClone ? '-M100%' : '-M';
  const fields = await store.git.fields([
    'diff-tree',
    '-r',
    '-z',
    likeness,
    '--diff-filter=R',
    '--name-status',
    from,
    to,
  ]);
  return new Map(chunks(fields, 3).map(([, old = '', now = '']) => [old, now]));
}

/** By path, the last name that recent commits gave each of these files. */
export async function renamedInHistory(
  paths: string[],
  tip: string | null,
  store: ObjectStore,
): Promise<Map<string, string>> {
  const names = new Map(paths.slice(0, MOST.paths).map((path) => [path, path]));
  if (!tip || store.partialClone) return names;
  const commits = await store.git.text(['rev-list', `--max-count=${MOST.commits}`, tip]);
  let sought = [...names.values()];
  for (let round = 0; round < MOST.renamesOfOneFile && sought.length > 0; round++) {
    const moves = await lastMoves(sought, commits, store);
    for (const [path, name] of names) names.set(path, moves.get(name) ?? name);
    sought = [...moves.values()];
  }
  return names;
}

/** Where each path went in the latest commit that took it away, if it was renamed there. */
async function lastMoves(paths: string[], commits: string, store: ObjectStore): Promise<Map<string, string>> {
  const args = [
    'diff-tree',
    '--stdin',
    '-r',
    '-z',
    '--no-renames',
    '--diff-filter=D',
    '--name-only',
    '--',
    ...paths,
  ];
  const left = new Set(paths);
  const moves = new Map<string, string>();
  let commit = '';
  let renamed: Map<string, string> | undefined;
  // Each commit's id comes before its paths.
  for (const field of await store.git.fields(args, { input: `${commits}\n` })) {
    if (/^[0-9a-f]{40,64}$/.test(field)) [commit, renamed] = [field, undefined];
    else if (left.delete(field)) {
      renamed ??= await renamedBetween(`${commit}^`, commit, store);
      const now = renamed.get(field);
      if (now) moves.set(field, now);
    }
  }
  return moves;
}
