import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { remember } from '../base/collections';
import { readText } from '../base/files';
import { linesAt } from '../base/place';
import { splitLines } from '../base/text';
import { Blobs } from '../change/blobs';
import { ifRefused } from '../change/git';
import { mapToPresent } from '../change/mapping';
import { OFFLINE } from '../change/partial-clone';
import type { Repository } from '../change/repository';
import { findCommit, findMergeBase } from '../change/scopes/revisions';
import { GitTree } from '../change/tree';
import { resembles } from '../findings/same';
import { loadFinding } from '../report/audit-finding';
import type { Entry, Ledger, Line } from './ledger';
import { isOfUncommitted, lineKey } from './lines';
import { readKept } from './texts';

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
  // A branch keeps its copy of what the worktree took away, and does not hear what became of that.
  const isOutdated = ({ finding, seen, base, resolved }: Entry): boolean => {
    const hasMovedOn = (tip ?? base) !== base;
    const others = (hasMovedOn ? Object.values(ledger.lines) : [own]).flatMap(
      (line) => line?.entries.filter((one) => one.finding.id === finding.id) ?? [],
    );
    if (resolved && hasMovedOn) return true;
    // With no fix to show, its code was only missing there.
    if (resolved?.evidence.length === 0) return others.some((one) => !one.resolved);
    return others.some((one) => one.seen > seen);
  };
  const uncommitted = before.entries.filter((entry) => isOfUncommitted(entry.scope) && !isOutdated(entry));
  const brought = await broughtAlong(uncommitted, tip, repository);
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

/** The entries whose code the worktree took with it. `tip` is the last commit of the branch that it left. */
async function broughtAlong(
  entries: Entry[],
  tip: string | undefined,
  repository: Repository,
): Promise<Entry[]> {
  const { root, git, head } = repository;
  const offline = git.with({ env: OFFLINE });
  const blobs = new Blobs(offline);
  const trees = new Map<string, GitTree>();
  const textAt = async (commit: string | null | undefined, file: string): Promise<string[]> => {
    const tree = commit ? remember(trees, commit, () => new GitTree(commit, offline, blobs)) : undefined;
    return splitLines((await tree?.read(file).catch(ifRefused)) ?? '');
  };
  const onDisk = async (file: string): Promise<string[]> =>
    splitLines((await readText(join(root, file)).catch(() => undefined)) ?? '');
  const stash = await findCommit(git, 'refs/stash');
  const startsAtTip = tip && head && (await findMergeBase(git, tip, head)) === tip;

  // Git takes a file's edits along only if both branches have it alike. A new one may have committed them since.
  const hasBroughtEdits = async (file: string): Promise<boolean> => {
    const left = await textAt(tip, file);
    if (isDeepStrictEqual(left, await onDisk(file))) return false;
    return startsAtTip || isDeepStrictEqual(left, await textAt(head, file));
  };

  const isBrought = async ({ finding, base, texts }: Entry): Promise<boolean> => {
    const { place, quote } = loadFinding(finding);
    const isHere = resembles(await onDisk(place.file), quote.code);
    if (!tip || tip === base) return isHere || !resembles(await textAt(stash, place.file), quote.code);

    // The branch has had commits since the review. They must be of other work, and so leave its lines alone.
    if (!isHere || !(await Promise.all(Object.keys(texts).map(hasBroughtEdits))).includes(true)) return false;
    const text = await readKept(repository, texts[place.file], place.file);
    const linesIn = async (commit: string | null): Promise<string[]> => {
      const committed = await textAt(commit, place.file);
      const there = mapToPresent({ ...quote, place, text }, committed);
      return ['same', 'changed'].includes(there.lines) ? linesAt(committed, there.place) : [];
    };
    return isDeepStrictEqual(await linesIn(base), await linesIn(tip));
  };
  const answers = await Promise.all(entries.map(isBrought));
  return entries.filter((_, i) => answers[i]);
}
