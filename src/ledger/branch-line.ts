import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { remember } from '../base/collections';
import { readText } from '../base/files';
import { splitLines } from '../base/text';
import { holdsCode } from '../change/mapping';
import { OFFLINE } from '../change/partial-clone';
import type { Repository } from '../change/repository';
import { findCommit, findMergeBase } from '../change/scopes/revisions';
import { resembles } from '../findings/same';
import { loadFinding } from '../report/audit-finding';
import type { Entry, Ledger, Line } from './ledger';
import { isOfUncommitted, lineKey } from './lines';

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
  const uncommitted = before.entries.filter(({ scope }) => isOfUncommitted(scope));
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
  { root, git, head }: Repository,
): Promise<Entry[]> {
  const texts = new Map<string, Promise<string[]>>();
  const linesOf = (text = ''): string[] => splitLines(text.trimEnd());
  const textAt = (name: string): Promise<string[]> =>
    remember(texts, name, () =>
      git
        .with({ env: OFFLINE })
        .text(['cat-file', 'blob', name], { allowExit: [128] })
        .then(linesOf),
    );
  const fork = tip && head && (await findMergeBase(git, tip, head));

  const brought: Entry[] = [];
  for (const entry of entries) {
    const {
      place: { file },
      quote: { code },
    } = loadFinding(entry.finding);
    const onDisk = linesOf(await readText(join(root, file)).catch(() => undefined));
    // The branch has had commits since the review, which may be of other work.
    if (tip && tip !== entry.base) {
      const left = await textAt(`${tip}:${file}`);
      if (holdsCode(left, code) || isDeepStrictEqual(left, onDisk)) continue;
      // Git takes a file's edits along only if both branches have it alike. This one may have committed them since.
      const starts = await Promise.all(
        [head, fork].flatMap((commit) => (commit ? textAt(`${commit}:${file}`) : [])),
      );
      if (!starts.some((start) => isDeepStrictEqual(start, left))) continue;
    }
    const isStashed = !resembles(onDisk, code) && resembles(await textAt(`refs/stash:${file}`), code);
    if (!isStashed) brought.push(entry);
  }
  return brought;
}
