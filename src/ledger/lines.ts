import { hashOf } from '../base/hash';
import type { Review } from '../report/review';
import type { Line } from './ledger';

// Which reviews follow one another.

/** How near to the working tree each of a branch's own scopes reads. Any other scope may be of quite other code. */
const NEARNESS: Record<string, number> = {
  branch: 0,
  staged: 1,
  working: 2,
  uncommitted: 2,
  files: 2,
  all: 2,
  'since-last': 2,
};

export const isOfTheBranch = (scope: string): boolean => Object.hasOwn(NEARNESS, scope);

/** Whether the first scope may hold edits that the second does not see. */
export const readsLater = (a: string, b: string): boolean => (NEARNESS[a] ?? 0) > (NEARNESS[b] ?? 0);

export const isOfUncommitted = (scope: string): boolean => readsLater(scope, 'branch');

export function lineKey(
  {
    mode,
    branch,
    label,
    changed_files,
  }: Pick<Review['scope'], 'mode' | 'branch' | 'label' | 'changed_files'>,
  root: string,
): string {
  if (isOfTheBranch(mode)) return branch === null ? `detached in ${root}` : `branch ${branch}`;
  if (mode === 'pushed') return label.replace(/ since \w+$/, '');
  // Every patch on standard input has one label, and `main..HEAD` means another range on each branch.
  const which = { patch: hashOf(changed_files).slice(0, 8), range: branch }[mode];
  return which ? `${label} (${which})` : label;
}

/** Where `since-last` starts. */
export function baselineOf(line: Line | undefined, isByAgent = false): Line['baseline'] {
  return (isByAgent && line?.agentBaseline) || line?.baseline;
}
