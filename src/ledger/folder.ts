import { mkdir, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { heedCancel } from '../base/cancellable';
import { reviewError } from '../base/errors';
import { errorCode } from '../base/files';
import type { Repository } from '../change/repository';

/** Inside git's own folder, so that worktrees share it and no clone can bring one along. */
export function ledgerPath({ commonDir }: Repository, ...names: string[]): string {
  return join(commonDir, 'review-deep', ...names);
}

// The lock is a folder, as in proper-lockfile. That package takes over signals and patches `fs`, which an extension must not.

/** A holder touches its lock far more often than this, so an older one is a killed writer's. */
const STALE_MS = 10_000;
const PATIENCE_MS = 60_000;

/** Runs a change of the ledger while no other editor, hook or agent can make one. */
export async function exclusively<T>(repository: Repository, change: () => Promise<T>): Promise<T> {
  const lock = ledgerPath(repository, 'lock');
  await mkdir(ledgerPath(repository), { recursive: true, mode: 0o700 });
  for (const deadline = Date.now() + PATIENCE_MS; !(await take(lock)); await sleep(10 + 40 * Math.random())) {
    await heedCancel();
    if (Date.now() > deadline)
      throw reviewError('bad_file', lock, 'another program has held it for a minute', 'Try again.');
    // Two waiters may both see it stale. Only one may remove it, or the second would remove the first one's.
    if (!(await isStale(lock))) continue;
    const breaking = `${lock}.breaking`;
    const mayBreak = await take(breaking);
    if (mayBreak && (await isStale(lock))) await remove(lock);
    if (mayBreak || (await isStale(breaking))) await remove(breaking);
  }
  const heartbeat = setInterval(
    () => void utimes(lock, new Date(), new Date()).catch(() => undefined),
    STALE_MS / 5,
  );
  try {
    return await change();
  } finally {
    clearInterval(heartbeat);
    await remove(lock);
  }
}

async function take(lock: string): Promise<boolean> {
  try {
    await mkdir(lock);
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

async function isStale(lock: string): Promise<boolean> {
  const touched = (await stat(lock).catch(() => undefined))?.mtimeMs;
  return touched !== undefined && Math.abs(Date.now() - touched) > STALE_MS;
}

function remove(lock: string): Promise<void> {
  return rm(lock, { recursive: true, force: true, maxRetries: 3 });
}
