import { listNames, oneLine, truncate } from '../../base/text';
import type { ProgramRun, RunOptions } from '../../base/process';
import type { LintResult } from './lint-report';
import type { Workspace } from './workspace';

export interface Linter {
  name: string;
  /** The files of its language. */
  handles: RegExp;
  /** File names by precedence. A shared file counts only if its text matches the pattern. */
  configs: [name: string, section?: RegExp][];
  lint(job: Job): Promise<Linted>;
}

/** The changed files that share one config. */
export interface Job {
  workspace: Workspace;
  /** The config's full path, and its folder. */
  config: string;
  folder: string;
  files: string[];
  /** An empty folder outside the repository. */
  scratch: string;
  /** Runs in `folder`. Throws a `Skipped` unless the program ends in time and its output is whole. */
  run: (command: string, args: string[], options?: Pick<RunOptions, 'input' | 'env'>) => Promise<ProgramRun>;
}

interface Skip {
  files: string[];
  /** The cause, then the remedy. */
  why: string;
  /** Set when only these rules were left out, and the others ran. */
  only?: string;
}

export interface Linted {
  results: Omit<LintResult, 'tool'>[];
  skips: Skip[];
}

/** Ends a job, and is recorded for all of its files. */
export class Skipped extends Error {}

export const IGNORED = 'ignored by its config. Take a file off the ignore list to have it linted.';

export function failed(detail: string): string {
  const said = truncate(oneLine(detail), 400) || 'no message';
  return `it failed (${said}). Run it by hand and mend what it reports.`;
}

export function differs(files: string[]): string {
  return `it would read ${listNames(files)} from the working tree, which differs there from the reviewed change. Stage or stash that difference, or review the working tree.`;
}
