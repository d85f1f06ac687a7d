import { join } from 'node:path';
import { readText } from '../base/files';
import { hashOf } from '../base/hash';
import { splitLines } from '../base/text';
import type { Repository } from '../change/repository';
import { findCommit } from '../change/scopes/revisions';
import { resembles } from '../findings/same';
import { loadFinding } from '../report/audit-finding';
import type { Review } from '../report/review';
import type { Entry, Ledger, Line } from './ledger';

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

/**
 * The line of the checked-out branch. Uncommitted work belongs to its worktree, so if that has switched branch
 * without committing or stashing the work, its findings come along.
 */
export async function branchLine(ledger: Ledger, repository: Repository): Promise<Line | undefined> {
  const { root, branch, head, git } = repository;
  const key = lineKey({ mode: 'staged', branch, label: '', changed_files: [] }, root);
  const own = ledger.lines[key];
  const [before] = Object.values(ledger.lines)
    .filter(({ checkout }) => checkout?.root === root)
    .sort((a, b) => b.seen - a.seen);
  if (!before || before === own) return own;

  const left = before.checkout?.branch;
  const tip = left ? await findCommit(git, `refs/heads/${left}`) : undefined;
  const uncommitted = before.entries.filter(
    ({ scope, base }) => isOfUncommitted(scope) && (tip ?? base) === base,
  );
  const stashed = await Promise.all(uncommitted.map((entry) => isStashed(entry, repository)));
  const brought = uncommitted.filter((_, i) => !stashed[i]);
  const isFresh = !own && (tip ?? head) === head;
  if (brought.length === 0 && !isFresh) return own;
  const stayed =
    own?.entries.filter(({ finding }) => !brought.some((entry) => entry.finding.id === finding.id)) ?? [];
  const entries = [...stayed, ...structuredClone(brought)];
  return (ledger.lines[key] = {
    ...before,
    checkout: { root, branch },
    entries,
    baseline: isFresh ? before.baseline : own?.baseline,
    agentBaseline: isFresh ? before.agentBaseline : own?.agentBaseline,
  });
}

/** Whether the latest stash holds a finding's code, and the worktree has nothing like it. */
async function isStashed(entry: Entry, { root, git }: Repository): Promise<boolean> {
  const { place, quote } = loadFinding(entry.finding);
  const stashed = await git.text(['cat-file', 'blob', `refs/stash:${place.file}`], { allowExit: [128] });
  if (!resembles(splitLines(stashed), quote.code)) return false;
  const onDisk = await readText(join(root, place.file)).catch(() => undefined);
  return !resembles(splitLines(onDisk ?? ''), quote.code);
}
