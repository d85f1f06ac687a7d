import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../base/collections';
import type { Change } from '../change/change';
import { renamedBetween, renamedInHistory } from '../change/renames';
import type { Snapshot } from '../change/snapshot';
import { isOfUncommitted, readsLater } from './lines';
import { nameOf } from './texts';

// A diff shows only its own renames. A mere likeness never counts as one, lest a dismissal cover another file.

/** A file as the ledger knows it, with the name of its reviewed text. */
export interface Cited {
  path: string;
  text?: string;
  /** The commit that its review started from. */
  since?: string | null;
}

/** By old path, where each file is now: those that this change renames, and the cited ones that are missing. The latest come first. */
export async function renamesOf(
  cited: Cited[],
  snapshot: Snapshot,
  change: Change,
  paths: Set<string>,
): Promise<Map<string, string>> {
  const { store, repository, scope, head, headCommit } = snapshot;
  const renames = new Map(
    [...change.files, ...change.leftOut].flatMap(({ path, oldPath = path }) =>
      oldPath === path ? [] : [[oldPath, path]],
    ),
  );
  const missing = cited.filter(({ path }) => !paths.has(path) && !renames.has(path));
  if (missing.length === 0) return renames;

  const isLocal = isOfUncommitted(scope.kind);
  const tip = isLocal ? repository.head : headCommit;
  const [inHistory, uncommitted] = await Promise.all([
    renamedInHistory(
      [...groupBy(missing, ({ path }) => path).values()].flatMap((same) => same.slice(0, 1)),
      tip,
      store,
    ),
    isLocal ? renamedBetween(await store.commitTree(tip), head.id, store) : undefined,
  ]);
  // Git knows nothing of a name that was never committed, or was amended away.
  const added = change.files.filter(({ status }) => status === 'added');
  const byText = new Map(added.map(({ path, newLines }) => [nameOf(newLines), path]));
  for (const { path, text = '' } of missing) {
    const last = inHistory.get(path) ?? path;
    const sameText = byText.get(text);
    // A review that does not read the worktree may see only a copy of the file.
    const isCopy =
      sameText && readsLater('working', scope.kind) && areBothOnDisk(repository.root, path, sameText);
    const now = [uncommitted?.get(last) ?? last, !isCopy && sameText].find((one) => one && paths.has(one));
    if (now && !renames.has(path)) renames.set(path, now);
  }
  return renames;
}

/** On macOS and Windows, a file answers to its name in any case. */
export function areBothOnDisk(root: string, a: string, b: string): boolean {
  return a.toLowerCase() !== b.toLowerCase() && [a, b].every((path) => existsSync(join(root, path)));
}
