import { unique } from '../../base/collections';
import { reviewError, ReviewError } from '../../base/errors';
import type { Git } from '../git';
import type { Repository } from '../repository';
import { findCommit, forksOf, nearest } from './revisions';

/** A clone's source, and a fork's. Any other remote, such as one to deploy to, may hold the very work under review. */
const REMOTES = ['origin', 'upstream'];
const USUAL_DEFAULTS = ['origin/main', 'origin/master', 'upstream/main', 'upstream/master', 'main', 'master'];

export function onRemotes(branch: string): string[] {
  return REMOTES.map((remote) => `${remote}/${branch}`);
}

/**
 * A branch has several copies, of which any may be stale. The base is the copy that HEAD left last, since the others
 * would add commits that are not the author's. A remote's branch, a tag or a commit is taken as it is given.
 */
export async function baseBranch(
  given: string | undefined,
  { git, head, branch: current }: Repository,
): Promise<{ named: string; base: string }> {
  const { named, branch, others } = given ? await givenBranch(git, given) : await defaultBranch(git);
  if (!head || !branch) return { named, base: named };
  const tracked = await git.text(['for-each-ref', '--format=%(upstream:short)', `refs/heads/${branch}`]);
  // The local copy counts only if it was named: what was never pushed is still to be reviewed.
  const copies = unique([named, tracked, ...onRemotes(branch), ...others]);
  const forks = (await forksOf(git, head, copies)).filter(({ name }) => name !== current);
  return { named, base: nearest(forks)?.name ?? named };
}

/** Undefined in a repository that has no default branch. */
export function defaultBase(repository: Repository): Promise<string | undefined> {
  return baseBranch(undefined, repository).then(
    ({ base }) => base,
    (error: unknown) => {
      if (!(error instanceof ReviewError && error.code === 'no_default_branch')) throw error;
      return undefined;
    },
  );
}

interface Named {
  named: string;
  /** Its name without a remote's, if it stands for all copies of a branch. */
  branch?: string;
  others: string[];
}

async function givenBranch(git: Git, name: string): Promise<Named> {
  if (await findCommit(git, name)) {
    const isBranch = (await git.text(['rev-parse', '--symbolic-full-name', name])) === `refs/heads/${name}`;
    return { named: name, branch: isBranch ? name : undefined, others: [] };
  }
  // A fresh clone, as in CI, has most branches only under the remote's name.
  const remote = await firstKnown(git, onRemotes(name));
  return { named: remote ?? name, branch: remote && name, others: [] };
}

async function defaultBranch(git: Git): Promise<Named> {
  const remoteHeads = (await git.text(['for-each-ref', '--format=%(symref:short)', 'refs/remotes/*/HEAD']))
    .split('\n')
    .sort((a, b) => Number(b.startsWith('origin/')) - Number(a.startsWith('origin/')));
  const named = await firstKnown(git, [...remoteHeads, ...USUAL_DEFAULTS]);
  if (!named) throw reviewError('no_default_branch');
  // A fork's source may have renamed its default branch since.
  const others = remoteHeads.filter((name) => name.startsWith('upstream/'));
  return { named, branch: named.slice(named.indexOf('/') + 1), others };
}

async function firstKnown(git: Git, names: string[]): Promise<string | undefined> {
  for (const name of names) if (await findCommit(git, name)) return name;
  return undefined;
}
