import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../../base/files';
import type { Git } from '../git';
import { mergeTrees } from '../merge-trees';
import type { ObjectStore } from '../object-store';
import type { Repository } from '../repository';
import { findCommit, findMergeBase, parentsOf } from './revisions';

/** Commits that git is bringing into the next one. Nobody is writing their lines now. */
export interface Incoming {
  operation: 'merge' | 'cherry-pick' | 'rebase';
  commits: string[];
}

/** The operation that waits for a commit, by git's notes. A squash merge or a revert is its author's own work. */
export async function findIncoming({ gitDir }: Repository): Promise<Incoming | undefined> {
  const has = (name: string): boolean => existsSync(join(gitDir, name));
  const noted = async (operation: Incoming['operation'], name: string): Promise<Incoming | undefined> => {
    const commits = (await readText(join(gitDir, name)))?.match(/^[0-9a-f]{40,64}$/gm) ?? [];
    return commits.length > 0 ? { operation, commits } : undefined;
  };
  // REBASE_HEAD is also there at a stop to edit, and stays once the commit is made.
  const isReplaying =
    has('rebase-apply') || (has('rebase-merge') && has('MERGE_MSG') && !has('rebase-merge/amend'));
  return (
    (await noted('merge', 'MERGE_HEAD')) ??
    (isReplaying ? await noted('rebase', 'REBASE_HEAD') : undefined) ??
    (await noted('cherry-pick', 'CHERRY_PICK_HEAD'))
  );
}

/** The tree that git makes of the operation by itself. Undefined where this clone cannot repeat it. */
export async function automaticTree(
  { operation, commits }: Incoming,
  onto: string,
  result: string,
  store: ObjectStore,
): Promise<string | undefined> {
  let ours = await store.commitTree(onto);
  for (const [index, commit] of commits.entries()) {
    const step = await stepOf(operation, commit, [onto, ...commits.slice(0, index)], store.repository.git);
    if (!step) return undefined;
    const [base, theirs] = await Promise.all([store.commitTree(step.from), store.commitTree(step.to)]);
    ours = await mergeTrees({ base, ours, theirs }, result, store);
  }
  return ours;
}

/** The two commits whose difference the operation applies. */
async function stepOf(
  operation: Incoming['operation'],
  commit: string,
  merged: string[],
  git: Git,
): Promise<Record<'from' | 'to', string | null> | undefined> {
  if (!(await findCommit(git, commit))) return undefined;
  if (operation === 'merge')
    return { from: (await findMergeBase(git, commit, ...merged)) ?? null, to: commit };
  // Git does not note which parent of a merge commit was chosen.
  const [parent = null, second] = await parentsOf(git, commit);
  if (second || (parent && !(await findCommit(git, parent)))) return undefined;
  return { from: parent, to: commit };
}

export function nameOfIncoming({ operation, commits }: Incoming): string {
  return `the ${operation} of ${commits.map((id) => id.slice(0, 8)).join(', ')}`;
}
