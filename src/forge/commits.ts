import { reviewError } from '../base/errors';
import { ifRefused } from '../change/git';
import type { Repository } from '../change/repository';
import { findCommit, findMergeBase, forksOf, nearest } from '../change/scopes/revisions';
import type { Pull } from './forge';

/** A job's clone is often one commit deep. These are tried in turn, until the merge base is there. */
const DEPTHS = ['--deepen=200', '--unshallow'];

/** Where a pull request's head parts from its base. What the clone lacks is fetched, and no branch is moved. */
export async function mergeBaseOf({ git }: Repository, pull: Pull, head: string): Promise<string> {
  const { baseBranch, baseCommit = '', headRef } = pull;
  const find = async (): Promise<string | undefined> => {
    if (!(await findCommit(git, head))) return undefined;
    // With the forge's own base at hand, a stale copy of the branch cannot bring in other people's commits.
    if (baseCommit && !(await findCommit(git, baseCommit))) return undefined;
    const forks = await forksOf(git, head, [baseCommit, `refs/remotes/origin/${baseBranch}`]);
    return nearest(forks.filter(({ distance }) => distance > 0))?.commit ?? forks[0]?.commit;
  };
  let base = await find();
  let trouble = '';
  for (const depth of DEPTHS) {
    if (base) break;
    const isShallow = (await git.text(['rev-parse', '--is-shallow-repository'])) === 'true';
    const options = ['--no-tags', '--no-auto-gc', '--recurse-submodules=no', ...(isShallow ? [depth] : [])];
    await git
      .text(['fetch', ...options, '--', 'origin', headRef, `refs/heads/${baseBranch}`])
      .catch((error: Error) => {
        ifRefused(error);
        trouble = error.message.split('\n')[0] ?? '';
      });
    base = await find();
  }
  // The forge may name a base that a force push has since dropped.
  base ??=
    (await findCommit(git, head)) &&
    (await forksOf(git, head, [`refs/remotes/origin/${baseBranch}`]))[0]?.commit;
  if (!base) throw reviewError('no_pull_commits', head.slice(0, 8), baseBranch, trouble);
  return base;
}

export async function isAncestor({ git }: Repository, commit: string, of: string): Promise<boolean> {
  return Boolean(await findCommit(git, commit)) && (await findMergeBase(git, commit, of)) === commit;
}

/** Whether a push has put back lines of the base. They are new to the push, but no part of the pull request. */
export async function restoresBase(
  { git }: Repository,
  { base, since, head }: Record<'base' | 'since' | 'head', string>,
): Promise<boolean> {
  const addedSince = async (from: string): Promise<string[]> => {
    const diff = await git.text(['diff-tree', '-r', '-p', '-M', '-U0', '--no-textconv', from, head]);
    let file = '';
    return diff.split('\n').flatMap((row) => {
      if (row.startsWith('+++ ')) file = row;
      else if (/^\+.*\w/.test(row)) return [file + row];
      return [];
    });
  };
  const [pushed, all] = await Promise.all([addedSince(since), addedSince(base)]);
  const own = new Set(all);
  return pushed.some((line) => !own.has(line));
}

/** By path, the blob ids of those files of a commit. */
export async function blobsAt(
  { git }: Repository,
  commit: string,
  paths: string[],
): Promise<Map<string, string>> {
  const rows =
    paths.length > 0 ? await git.fields(['ls-tree', '-z', '--full-tree', commit, '--', ...paths]) : [];
  return new Map(rows.map((row) => [row.slice(row.indexOf('\t') + 1), row.split(/\s/)[2] ?? '']));
}
