import { posix } from 'node:path';
import { withTemporaryFolder } from '../../base/temporary';
import type { Snapshot } from '../../change/snapshot';
import type { Proof, TestRun } from '../../findings/finding';
import type { Command } from './command';
import type { Draft } from './draft';
import { callsNewName, importsUnknownName } from './missing-names';
import { conclude, otherwise } from './outcome';
import { runTest, type Job, type Run } from './run-test';

const NOT_TRIED: Run = { ...otherwise('not_tried'), exit_code: null, output: '' };

/** Runs a test on a throwaway copy of the change and, if it fails there by its assertion, on one of the base. */
export function runOnBothSides(
  snapshot: Snapshot,
  draft: Pick<Draft, 'path' | 'content'>,
  command: Command,
  signal: AbortSignal,
): Promise<Proof> {
  return withTemporaryFolder('proof', async (scratch) => {
    const job = { snapshot, draft, command, scratch, signal };
    const change = await onChange(job);
    const base = change.outcome === 'failed_assertion' ? await onBase(job, change) : NOT_TRIED;
    const stored = ({ line, isInDoubt, ...run }: Run): TestRun => run;
    return {
      ...conclude(change, base),
      test_path: draft.path,
      test_content: draft.content,
      command: command.line,
      change: stored(change),
      base: stored(base),
    };
  });
}

async function onChange(job: Job): Promise<Run> {
  const { head, base } = job.snapshot;
  const run = await runTest(job, 'head');
  const isMistaken =
    run.outcome === 'failed_assertion' && (await importsUnknownName(job.draft.content, [head, base]));
  return isMistaken ? { ...run, ...otherwise('not_loaded') } : run;
}

async function onBase(job: Job, change: Run): Promise<Run> {
  const { head, base } = job.snapshot;
  const run = await runTest(job, 'base');
  if (run.outcome === 'failed_assertion') {
    if (run.line !== change.line) return { ...run, ...otherwise('other_assertion') };
    if (await callsNewName(job.draft.content, head, base)) return { ...run, ...otherwise('new_code') };
  }
  // A runner cannot start in a package that the change adds.
  const inPackage = (path: string): boolean => path.startsWith(posix.join(job.command.folder, '/'));
  const isNewPackage = job.command.folder !== '.' && !(await base.paths()).some(inPackage);
  return isNewPackage && run.outcome === 'failed_otherwise' ? { ...run, ...otherwise('new_code') } : run;
}
