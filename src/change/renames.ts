import { isAbsolute } from 'node:path';
import { chunks, remember } from '../base/collections';
import { splitLines } from '../base/text';
import type { ObjectStore } from './object-store';

/** The search precedes a review's first request, so it is bounded. */
const MOST = { commits: 1000, paths: 200 };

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

/** A commit that took a file away. `age` counts back from the tip. */
interface Removal {
  path: string;
  commit: string;
  age: number;
}

/** By path, the last name that recent commits gave each file. Renames up to its `since` were of an older file of that name. */
export async function renamedInHistory(
  files: { path: string; since?: string | null }[],
  tip: string | null,
  store: ObjectStore,
): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  if (!tip || store.partialClone) return names;
  const commits = splitLines(
    await store.git.text(['rev-list', '--date-order', `--max-count=${MOST.commits}`, tip]),
  );
  const renamesIn = new Map<string, Promise<Map<string, string>>>();
  let trails = files
    .filter(({ path }) => isInTree(path))
    .slice(0, MOST.paths)
    .map(({ path, since }) => ({
      path,
      name: path,
      age: since && commits.includes(since) ? commits.indexOf(since) : Infinity,
    }));

  while (trails.length > 0) {
    const removals = await removalsOf(
      trails.map(({ name }) => name),
      commits,
      store,
    );
    const next: typeof trails = [];
    for (const { path, name, age } of trails) {
      // A name may serve several files in turn: the missing one had it last, and a renamed one has it next.
      const { commit, age: then = 0 } =
        removals.filter((one) => one.path === name && one.age < age).at(names.has(path) ? -1 : 0) ?? {};
      const now =
        commit &&
        (await remember(renamesIn, commit, () => renamedBetween(`${commit}^`, commit, store))).get(name);
      if (!now) continue;
      names.set(path, now);
      next.push({ path, name: now, age: then });
    }
    trails = next;
  }
  return names;
}

/** A stored path may be anything, and git refuses these. */
const isInTree = (path: string): boolean => !isAbsolute(path) && !/\0|(^|[\\/])\.\.([\\/]|$)/.test(path);

/** The latest come first. */
async function removalsOf(paths: string[], commits: string[], { git }: ObjectStore): Promise<Removal[]> {
  const flags = ['--stdin', '-r', '-z', '--no-renames', '--diff-filter=D', '--name-only'];
  const fields = await git.fields(['diff-tree', ...flags, '--', ...paths], {
    input: `${commits.join('\n')}\n`,
  });
  const ages = new Map(commits.map((commit, age) => [commit, age]));
  let commit = '';
  // Each commit's id comes before its paths.
  return fields.flatMap((field) => {
    if (ages.has(field)) commit = field;
    return field === commit ? [] : { path: field, commit, age: ages.get(commit) ?? 0 };
  });
}
