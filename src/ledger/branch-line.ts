import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readText } from '../base/files';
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
    if (resolved) return hasMovedOn || others.some((one) => !one.resolved);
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
  const readerOf = (commit: string | null | undefined): ((file: string) => Promise<string[]>) => {
    const tree = commit ? new GitTree(commit, offline, blobs) : undefined;
    return async (file) => splitLines((await tree?.read(file).catch(ifRefused)) ?? '');
  };
  const [atTip, atHead, inStash] = [
    readerOf(tip),
    readerOf(head),
    readerOf(await findCommit(git, 'refs/stash')),
  ];
  const startsAtTip = tip && head && (await findMergeBase(git, tip, head)) === tip;

  const isBrought = async ({ finding, base, texts }: Entry): Promise<boolean> => {
    const { place, quote } = loadFinding(finding);
    const { file } = place;
    const onDisk = splitLines((await readText(join(root, file)).catch(() => undefined)) ?? '');
    // The branch has had commits since the review, which may be of other work.
    if (tip && tip !== base) {
      const left = await atTip(file);
      if (isDeepStrictEqual(left, onDisk)) return false;
      // Git takes a file's edits along only if both branches have it alike. A new one may have committed them since.
      if (!startsAtTip && !isDeepStrictEqual(left, await atHead(file))) return false;
      const text = await readKept(repository, texts[file], file);
      if (mapToPresent({ ...quote, place, text }, left).lines === 'same') return false;
    }
    return resembles(onDisk, quote.code) || !resembles(await inStash(file), quote.code);
  };
  const answers = await Promise.all(entries.map(isBrought));
  return entries.filter((_, i) => answers[i]);
}
