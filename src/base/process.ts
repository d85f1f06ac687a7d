import type { ChildProcess, StdioOptions } from 'node:child_process';
import { delimiter, join } from 'node:path';
import type { Readable } from 'node:stream';
import spawn from 'cross-spawn';
import which from 'which';
import { isCredential } from './credentials';

export interface RunOptions {
  cwd: string;
  timeoutMs: number;
  signal?: AbortSignal;
  input?: string;
  /** Added to this process's environment. Undefined removes a variable. */
  env?: NodeJS.ProcessEnv;
  /** For each of stdout and stderr. The end is what is kept. */
  maxOutputBytes?: number;
  /** Only for a command line that the user wrote. */
  shell?: boolean;
  keepInputOpen?: boolean;
  /** Gets stdout and stderr as they come. */
  onOutput?: (part: Buffer) => void;
  /** Gets what a Node program gives to `process.send`. An answer is an empty message back. */
  onMessage?: (message: unknown, answer: () => void) => void;
}

export interface ProgramRun {
  /** Null when the program was killed. */
  exitCode: number | null;
  timedOut: boolean;
  truncated: boolean;
  stdout: string;
  stderr: string;
}

const WINDOWS = process.platform === 'win32';
/** With these, a project's test that runs git in a folder of its own would write to the user's repository. */
const NOT_INHERITED = /^GIT_(DIR|WORK_TREE|COMMON_DIR|OBJECT_DIRECTORY)$/i;
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;

/** How long a descendant that got away may hold the output open. */
const DRAIN_MS = 2000;

/** A program's full path, from the given folders or else from PATH. */
export async function findProgram(name: string, folders: string[] = []): Promise<string | undefined> {
  const path = [...folders, process.env.PATH ?? ''].join(delimiter);
  const found = (await which(name, { path, all: true, nothrow: true })) ?? [];
  // On Windows `which` looks in the current folder first, where a repository could plant a program.
  return found.find((file) => !WINDOWS || join(file, '..') !== process.cwd());
}

/** This process's environment without any provider's credentials. */
export function childEnvironment(added?: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
  const variables = Object.entries({ ...Object.fromEntries(inherited), ...added });
  return Object.fromEntries(
    variables.filter(([name]) => !isCredential(name) && !/^GIT_INDEX_FILE$/i.test(name)),
  );
}

/** Runs a program and ends all that it started. Rejects only if it cannot start, or with an abort's reason. */
export async function runProgram(command: string, args: string[], options: RunOptions): Promise<ProgramRun> {
  const { cwd, timeoutMs, signal, input, shell, maxOutputBytes = MAX_OUTPUT_BYTES } = options;
  signal?.throwIfAborted();
  const env = childEnvironment(options.env);
  const stdio: StdioOptions = options.onMessage ? ['pipe', 'pipe', 'pipe', 'ipc'] : 'pipe';
  // Detached, it leads a process group, which can be ended as one.
  const child = spawn(command, args, { cwd, env, shell, stdio, detached: !WINDOWS, windowsHide: true });
  // A program may end before its answer comes.
  child.on('message', (message) => options.onMessage?.(message, () => child.send({}, () => {})));
  const stdout = keepEnd(child.stdout, maxOutputBytes);
  const stderr = keepEnd(child.stderr, maxOutputBytes);
  // A program may end without reading its input.
  child.stdin?.on('error', () => {});
  if (!options.keepInputOpen) child.stdin?.end(input);
  if (options.onOutput)
    for (const stream of [child.stdout, child.stderr]) stream?.on('data', options.onOutput);

  const end = (): void => endTree(child);
  let timedOut = false;
  let timer = setTimeout(() => {
    timedOut = true;
    end();
  }, timeoutMs);
  child.once('exit', () => {
    end();
    clearTimeout(timer);
    timer = setTimeout(() => child.stdio.forEach((stream) => stream?.destroy()), DRAIN_MS);
  });
  signal?.addEventListener('abort', end);
  process.once('exit', end);
  try {
    const exitCode = await new Promise<number | null>((resolve, reject) => {
      child.once('error', reject).once('close', resolve);
    });
    signal?.throwIfAborted();
    const out = stdout();
    const err = stderr();
    return { exitCode, timedOut, truncated: out.cut || err.cut, stdout: out.text, stderr: err.text };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', end);
    process.off('exit', end);
  }
}

function keepEnd(stream: Readable | null, limit: number): () => { text: string; cut: boolean } {
  let parts: Buffer[] = [];
  let held = 0;
  let total = 0;
  stream?.on('data', (part: Buffer) => {
    parts.push(part);
    held += part.length;
    total += part.length;
    if (held > 2 * limit) [parts, held] = [[Buffer.concat(parts).subarray(-limit)], limit];
  });
  return () => ({ text: Buffer.concat(parts).subarray(-limit).toString(), cut: total > limit });
}

function endTree({ pid, exitCode, signalCode }: ChildProcess): void {
  if (pid === undefined) return;
  if (WINDOWS) {
    // Windows finds a tree only through its living root, and soon reuses the id of a dead one.
    if (exitCode !== null || signalCode !== null) return;
    const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    spawn.sync(taskkill, ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    return;
  }
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // Nothing of the group is left.
  }
}
