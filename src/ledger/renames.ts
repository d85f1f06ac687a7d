import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { minBy, remember, sum } from '../base/collections';
import { splitLines, squash } from '../base/text';
import type { Change } from '../change/change';
import { findCommit } from '../change/scopes/revisions';
import type { Snapshot } from '../change/snapshot';
import { readKept } from './texts';

// A diff shows only its own renames. Any other is told by the text, which also outlasts an amend or a rebase.

/** A file as the ledger knows it. */
export interface Cited {
  path: string;
  /** The name of its reviewed text. */
  text?: string;
  /** A commit from before that review. Without one, only a file that this change adds can be its heir. */
  since?: string | null;
}

/** As for git, half of the text must be the same. */
const LEAST_SHARE = 0.5;
const MOST_CANDIDATES = 500;

/** By old path, where each file is now: those that this change renames, and the cited ones that are missing. */
export async function renamesOf(
  cited: Cited[],
  snapshot: Snapshot,
  change: Change,
): Promise<Map<string, string>> {
  const changed = [...change.files, ...change.leftOut];
  const renames = new Map(changed.map(({ path, oldPath = path }) => [oldPath, path]));
  const paths = new Set(await snapshot.head.paths());
  const contents = new Map<string, Promise<Set<string>>>();
  const linesAt = (path: string): Promise<Set<string>> =>
    remember(contents, path, async () => linesIn(splitLines((await snapshot.head.read(path)) ?? '')));
  const additions = new Map<Cited['since'], Promise<string[]>>();
  const isOnDisk = (path: string): boolean => existsSync(join(snapshot.repository.root, path));
  let leftDisk: string[] | undefined;
  const tried = new Set<string>();

  for (const { path, text, since } of cited) {
    if (renames.has(path) || paths.has(path) || tried.has(`${text} ${path}`)) continue;
    tried.add(`${text} ${path}`);
    // One that is on disk is outside this scope, unless a rename that is not staged has brought it there.
    const others = isOnDisk(path)
      ? (leftDisk ??= change.files.map((file) => file.path).filter((one) => paths.has(one) && !isOnDisk(one)))
      : await remember(additions, since, () => addedSince(since, snapshot));
    const reviewed = others.length > 0 && (await readKept(snapshot.repository, text, path));
    if (!reviewed) continue;
    const lines = linesIn(reviewed);
    const candidates = await Promise.all(
      others.map(async (now) => ({ now, share: shareOf(lines, await linesAt(now)) })),
    );
    const heir = minBy(candidates, ({ share }) => -share);
    if (heir && heir.share >= LEAST_SHARE) renames.set(path, heir.now);
  }
  return renames;
}

/** An older file may be what the missing one was copied from, so it is never the heir. */
async function addedSince(
  since: Cited['since'],
  { store, repository, base, head }: Snapshot,
): Promise<string[]> {
  // It may have been pruned.
  const isKnown = since === null || (since !== undefined && (await findCommit(repository.git, since)));
  const added = await store.additions(isKnown ? await store.commitTree(since) : base.id, head.id);
  return added.slice(0, MOST_CANDIDATES);
}

const linesIn = (text: string[]): Set<string> => new Set(text.map(squash));

/** Lines count by their length, so that brackets say little. */
function shareOf(before: Set<string>, after: Set<string>): number {
  const sizeOf = (lines: string[]): number => sum(lines.map(({ length }) => length));
  const shared = [...before].filter((line) => after.has(line));
  return sizeOf(shared) / Math.max(1, sizeOf([...before]), sizeOf([...after]));
}
