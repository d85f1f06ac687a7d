import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { groupBy } from '../../base/collections';
import { messageOf } from '../../base/errors';
import { readText } from '../../base/files';
import { runProgram } from '../../base/process';
import { withTemporaryFolder } from '../../base/temporary';
import { compareText, listNames } from '../../base/text';
import type { Change } from '../../change/change';
import { eslint } from './eslint';
import type { LintReport, LintResult } from './lint-report';
import { failed, Skipped, type Job, type Linted, type Linter } from './linter';
import { mypy } from './mypy';
import { ruff } from './ruff';
import { Workspace } from './workspace';

export interface LintRequest {
  root: string;
  /** Unredacted. */
  change: Change;
  signal?: AbortSignal;
  /** For each tool, over all of its runs. */
  timeoutMs?: number;
}

interface Limits {
  signal?: AbortSignal;
  timeoutMs: number;
  deadline: number;
}

const LINTERS = [eslint, mypy, ruff];
const TIMEOUT_MS = 60_000;

/** Lints the reviewed text with the repository's own tools. Whatever stops a tool is recorded as a skip. */
export async function runLinters(request: LintRequest): Promise<LintReport> {
  const { root, change, signal, timeoutMs = TIMEOUT_MS } = request;
  const workspace = new Workspace(await realpath(root), change.head);
  const present = new Set(await change.head.paths());
  const changed = change.files.map(({ path }) => path).filter((path) => present.has(path));
  const limits = { signal, timeoutMs, deadline: Date.now() + timeoutMs };
  const runs = LINTERS.map((linter) => {
    const files = changed.filter((file) => linter.handles.test(file)).sort();
    return runLinter(linter, files, workspace, limits);
  });
  // Every tool has stopped and cleaned up before an abort is passed on.
  await Promise.allSettled(runs);
  signal?.throwIfAborted();
  const reports = await Promise.all(runs);
  return {
    toolsRun: reports.flatMap(({ toolsRun }) => toolsRun),
    toolsSkipped: reports.flatMap(({ toolsSkipped }) => toolsSkipped),
    results: reports.flatMap(({ results }) => results).sort(compareResults),
  };
}

async function runLinter(
  linter: Linter,
  files: string[],
  workspace: Workspace,
  limits: Limits,
): Promise<LintReport> {
  const tool = linter.name;
  const configs = new Map<string, string | undefined>();
  for (const file of files) configs.set(file, await nearestConfig(linter, file, workspace));
  const jobs: Linted[] = [];
  for (const [config, group] of groupBy(files, (file) => configs.get(file)))
    jobs.push(await runJob(linter, config, group, workspace, limits));

  const skips = jobs.flatMap(({ skips }) => skips).filter(({ files }) => files.length > 0);
  const unlinted = new Set(skips.flatMap(({ files, only }) => (only ? [] : files)));
  const reasons = groupBy(skips, ({ only, why }) => `${only}${why}`).values();
  return {
    toolsRun: files.some((file) => !unlinted.has(file)) ? [tool] : [],
    toolsSkipped: [...reasons].map((alike) => {
      const { only, why } = alike[0]!;
      const names = listNames(alike.flatMap(({ files }) => files));
      return { tool, reason: `Skipped ${only ? `${only} for ` : ''}${names}: ${why}` };
    }),
    results: jobs.flatMap(({ results }) => results).map((result) => ({ tool, ...result })),
  };
}

async function nearestConfig(
  linter: Linter,
  file: string,
  workspace: Workspace,
): Promise<string | undefined> {
  for (const folder of workspace.upFrom(dirname(workspace.fullPath(file)))) {
    for (const [name, section] of linter.configs) {
      const text = await readText(join(folder, name)).catch(() => undefined);
      if (text !== undefined && (section?.test(text) ?? true)) return join(folder, name);
    }
  }
  return undefined;
}

async function runJob(
  linter: Linter,
  config: string | undefined,
  files: string[],
  workspace: Workspace,
  limits: Limits,
): Promise<Linted> {
  const skipped = (why: string): Linted => ({ results: [], skips: [{ files, why }] });
  if (!config)
    return skipped(`no ${linter.name} config was found. Add one, such as ${linter.configs[0]?.[0]}.`);
  const folder = dirname(config);
  try {
    const run = runnerIn(folder, limits);
    const { results, skips } = await withTemporaryFolder('lint', (scratch) =>
      linter.lint({ workspace, config, folder, files, scratch, run }),
    );
    return { results: results.filter(({ file }) => files.includes(file)), skips };
  } catch (error) {
    limits.signal?.throwIfAborted();
    return skipped(error instanceof Skipped ? error.message : failed(messageOf(error)));
  }
}

function runnerIn(cwd: string, { signal, timeoutMs, deadline }: Limits): Job['run'] {
  return async (command, args, options) => {
    const left = Math.max(1, deadline - Date.now());
    const outcome = await runProgram(command, args, { ...options, cwd, signal, timeoutMs: left });
    if (outcome.timedOut)
      throw new Skipped(`it took over ${timeoutMs / 1000} s. Review fewer files, or run it by hand.`);
    if (outcome.truncated) throw new Skipped('it printed too much. Review fewer files, or run it by hand.');
    return outcome;
  };
}

function compareResults(a: LintResult, b: LintResult): number {
  return (
    compareText(a.file, b.file) ||
    a.line - b.line ||
    compareText(a.tool, b.tool) ||
    compareText(a.rule, b.rule) ||
    compareText(a.message, b.message)
  );
}
