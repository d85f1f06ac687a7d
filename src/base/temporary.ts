import { lstat, mkdtemp, readdir, readlink, realpath, rm } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { reviewError } from './errors';
import { errorCode } from './files';
import { hashOf } from './hash';

// Temporary folders hold copies of source. Each is named for its process, so that a later run can tell what was abandoned.

const NAME = /^review-deep-[a-z]+-([0-9a-f]{8})-(\d+)-\w{6}$/;

/** Whether a process of another machine or container lives cannot be asked, but none runs this long. */
const SURELY_ENDED_MS = 7 * 24 * 60 * 60 * 1000;

const FAULTS: Record<string, string> = {
  ENOSPC: 'is full',
  EDQUOT: 'is full',
  ENOENT: 'does not exist',
  ENOTDIR: 'is not a folder',
  EROFS: 'is read-only',
  EACCES: 'is read-only',
  EPERM: 'is read-only',
};

/** Gives a job a private folder, by its real path, and removes it however the job ends. */
export async function withTemporaryFolder<T>(
  purpose: 'objects' | 'proof' | 'lint',
  job: (folder: string) => Promise<T>,
): Promise<T> {
  const machine = await machineId();
  // First, since what was abandoned may be what fills the disk.
  await sweep(machine);
  const folder = await mkdtemp(join(tmpdir(), `review-deep-${purpose}-${machine}-${process.pid}-`)).catch(
    (error: unknown) => {
      throw faultOf(error);
    },
  );
  try {
    return await job(await realpath(folder));
  } catch (error) {
    throw ['ENOSPC', 'EDQUOT'].includes(errorCode(error)) ? faultOf(error) : error;
  } finally {
    await remove(folder);
  }
}

function faultOf(error: unknown): Error {
  const code = errorCode(error);
  return reviewError('temporary_folder', tmpdir(), FAULTS[code] ?? `cannot be used (${code})`);
}

/** Names the place in which process ids mean something. Containers may share a folder and even a host name. */
async function machineId(): Promise<string> {
  return hashOf(hostname(), await readlink('/proc/self/ns/pid').catch(() => '')).slice(0, 8);
}

async function sweep(machine: string): Promise<void> {
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    const [, owner, pid] = NAME.exec(name) ?? [];
    if (!owner || (owner === machine && isRunning(Number(pid)))) continue;
    const folder = join(tmpdir(), name);
    const found = await lstat(folder).catch(() => undefined);
    if (!found?.isDirectory() || found.uid !== (process.getuid?.() ?? found.uid)) continue;
    if (owner === machine || Date.now() - found.mtimeMs > SURELY_ENDED_MS) await remove(folder);
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) !== 'ESRCH';
  }
}

/** What cannot be removed now is left to a later sweep, rather than cost a finished job its result. */
async function remove(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true, maxRetries: 5 }).catch(() => undefined);
}
