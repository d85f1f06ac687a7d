import { minBy } from '../../base/collections';
import { reviewError } from '../../base/errors';
import { ifRefused, type Git } from '../git';

/** The id of a commit, or undefined. Only ids are passed on to git, so a name can never act as an option. */
export async function findCommit(git: Git, name: string): Promise<string | undefined> {
  if (!name || name.startsWith('-')) return undefined;
  const id = await git.text(['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`], {
    allowExit: [1, 128],
  });
  return /^[0-9a-f]+$/.test(id) ? id : undefined;
}

export async function requireCommit(git: Git, name: string): Promise<string> {
  const id = await findCommit(git, name);
  if (!id) throw reviewError('no_such_commit', name);
  return id;
}

/** Where the first commit parts from all the others taken together. */
export async function findMergeBase(git: Git, ...commits: string[]): Promise<string | undefined> {
  return (await git.text(['merge-base', ...commits], { allowExit: [1] })) || undefined;
}

/** Read from the commit itself: in a shallow clone git hides the parents, and the whole tree would pass for new. */
export async function parentsOf(git: Git, commit: string): Promise<string[]> {
  const [header = ''] = (await git.text(['cat-file', 'commit', commit])).split('\n\n');
  return [...header.matchAll(/^parent (\w+)/gm)].map(([, id = '']) => id);
}

/** Where a commit's history parts from a named one, and how many commits it has had since. */
export interface Fork {
  name: string;
  commit: string;
  distance: number;
}

/** Names that are unknown here, or share no history with the commit, are left out. */
export async function forksOf(git: Git, head: string, names: string[]): Promise<Fork[]> {
  const forks = await Promise.all(
    names.map(async (name) => {
      const tip = await findCommit(git, name);
      const commit = tip && (await findMergeBase(git, tip, head));
      if (!commit) return [];
      return {
        name,
        commit,
        distance: Number(await git.text(['rev-list', '--count', `${commit}..${head}`])),
      };
    }),
  );
  return forks.flat();
}

/** The first of those that leave the fewest commits. */
export function nearest(forks: Fork[]): Fork | undefined {
  return minBy(forks, ({ distance }) => distance);
}

/** What `git status` names, staged or not. It only advises, so trouble with it is no error. */
export async function uncommittedPaths({ git }: { git: Git }): Promise<string[]> {
  const status = ['status', '--porcelain', '-z', '--branch', '--no-renames', '--untracked-files=normal'];
  const [, ...rows] = (await git.fields(status).catch(ifRefused)) ?? [];
  return rows.map((row) => row.slice(3));
}
