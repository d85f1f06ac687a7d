import { mkdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { readText, writeAtomically } from '../base/files';
import type { Repository } from '../change/repository';
import type { Scope } from '../change/scope';
import { LATEST_REVIEW } from '../settings/choices';

/** A worktree's latest review, whichever program ran it. It only points to the audit file, so losing it loses nothing. */
export interface Latest {
  version: 1;
  jsonPath: string;
  scope: Scope;
}

export async function writeLatest(
  { gitDir }: Repository,
  jsonPath: string | undefined,
  given: Scope,
): Promise<void> {
  if (given.kind === 'edits') return;
  // These two hold source code.
  const scope =
    given.kind === 'since-last'
      ? { kind: given.kind }
      : given.kind === 'patch'
        ? { ...given, text: '' }
        : given;
  const path = join(gitDir, LATEST_REVIEW);
  // An earlier review must not pass for the latest.
  if (!jsonPath) return rm(path, { force: true });
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeAtomically(path, JSON.stringify({ version: 1, jsonPath, scope } satisfies Latest));
}

export async function readLatest({ gitDir }: Repository): Promise<Latest | undefined> {
  try {
    const latest = JSON.parse((await readText(join(gitDir, LATEST_REVIEW))) ?? '') as Latest;
    return latest.version === 1 && latest.jsonPath && latest.scope.kind ? latest : undefined;
  } catch {
    return undefined;
  }
}
