import { readdir, readFile } from 'node:fs/promises';
import { delimiter, join, posix, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { unique } from '../../base/collections';
import { foldersAbove } from '../../base/locations';
import { runProgram } from '../../base/process';
import type { Snapshot } from '../../change/snapshot';
import type { TestRun } from '../../findings/finding';
import type { Command } from './command';
import { copyTree, writeNewFile } from './copy';
import type { Draft } from './draft';
import { outcomeOf, type Outcome } from './outcome';

const TIMEOUT_MS = 5 * 60_000;
const MAX_KEPT_CHARS = 40_000;

/** These tools would otherwise fetch modules, or another version of themselves. */
const NO_DOWNLOADS = {
  GOPROXY: 'off',
  GONOPROXY: 'none',
  RUSTUP_AUTO_INSTALL: '0',
  COREPACK_ENABLE_NETWORK: '0',
  npm_config_update_notifier: 'false',
};

export interface Job {
  snapshot: Snapshot;
  draft: Pick<Draft, 'path' | 'content'>;
  command: Command;
  /** A temporary folder for both sides. */
  scratch: string;
  signal: AbortSignal;
}

export type Run = TestRun & Outcome;

/** Runs a test on a copy of one side, and reads the runner's result. */
export async function runTest(job: Job, side: 'head' | 'base'): Promise<Run> {
  const { snapshot, draft, command, scratch, signal } = job;
  const copy = join(scratch, side);
  await copyTree(snapshot, snapshot[side], copy, draft.path);
  await writeNewFile(copy, draft.path, draft.content);
  const sources = unique([command.folder, '.']).flatMap((one) => [join(copy, one), join(copy, one, 'src')]);
  const ran = await runProgram(command.line, [], {
    cwd: copy,
    shell: true,
    signal,
    timeoutMs: TIMEOUT_MS,
    env: {
      ...NO_DOWNLOADS,
      CI: 'true',
      NO_COLOR: '1',
      // With this, Node's runner takes itself for the child of another, and writes no result.
      NODE_TEST_CONTEXT: undefined,
      PYTHONDONTWRITEBYTECODE: '1',
      // Ahead of an editable install, which leads to the live tree.
      PYTHONPATH: [...sources, process.env.PYTHONPATH].filter(Boolean).join(delimiter),
      // Dependencies are built once for both sides, and never into the user's own folder.
      CARGO_TARGET_DIR: join(scratch, 'target'),
    },
  });

  const tidy = (text: string): string =>
    spellingsOf(copy).reduce(
      (rest, spelling) => rest.replaceAll(spelling, ''),
      stripVTControlCharacters(text).replaceAll('\r\n', '\n'),
    );
  const reports = (await reportsIn(copy, job, await snapshot[side].paths())).map(tidy);
  const results = { reports, stdout: tidy(ran.stdout), stderr: tidy(ran.stderr), draft };
  const printed = [command.reader.readable?.(results) ?? results.stdout, results.stderr];
  const run = {
    exit_code: ran.exitCode,
    output: printed.map((text) => text.slice(-MAX_KEPT_CHARS)).join(''),
  };
  if (ran.timedOut) return { outcome: 'timed_out', ...run };
  if (namesLiveTree(printed.join(''), snapshot.repository.root)) return { outcome: 'used_live_tree', ...run };
  return { ...outcomeOf(await command.reader.read(results), draft.content, run), ...run };
}

/** A runner writes into the folder where it runs, which is above the test. A file that came with the tree is no result. */
async function reportsIn(copy: string, { draft, command }: Job, tracked: string[]): Promise<string[]> {
  const { report, reportFolders = [] } = command.reader;
  const paths: string[] = [];
  for (const folder of foldersAbove(draft.path)) {
    if (report) paths.push(posix.join(folder, report));
    for (const usual of reportFolders) {
      const names = await readdir(join(copy, folder, usual), { recursive: true }).catch(() => []);
      const xml = names.filter((name) => name.endsWith('.xml'));
      paths.push(...xml.map((name) => posix.join(folder, usual, name.replaceAll(sep, '/'))));
    }
  }
  const written = paths.filter((path) => !tracked.includes(path));
  const texts = await Promise.all(written.map((path) => readFile(join(copy, path), 'utf8').catch(() => '')));
  return texts.filter(Boolean);
}

/** As a URL, in JSON, with forward slashes and as it is. */
function spellingsOf(folder: string): string[] {
  const inJson = JSON.stringify(folder + sep).slice(1, -1);
  return unique([`${pathToFileURL(folder).href}/`, inJson, `${folder.replaceAll(sep, '/')}/`, folder + sep]);
}

function namesLiveTree(output: string, root: string): boolean {
  // With the project at /app, `src/app/` is no path into it.
  const livePaths = spellingsOf(root).flatMap((spelling) =>
    output.split(spelling).filter((_, i, parts) => i > 0 && !/\w/.test(parts[i - 1]?.at(-1) ?? '')),
  );
  return livePaths.some((rest) => !/^\S*(node_modules|venv|vendor|\.yarn)[\\/]/.test(rest));
}
