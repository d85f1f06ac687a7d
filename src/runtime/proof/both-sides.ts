import { posix } from 'node:path';
import { withTemporaryFolder } from '../../base/temporary';
import type { Snapshot } from '../../change/snapshot';
import type { Proof, TestRun } from '../../findings/finding';
import type { Command } from './command';
import { importsUnknownName, tellsOfMissingName } from './doubts';
import type { Draft } from './draft';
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
    const run = await runTest(job, 'head');
    const base = run.outcome === 'failed_assertion' ? await onBase(job, run) : NOT_TRIED;
    const change = (await isMistaken(job, run, base)) ? { ...run, ...otherwise('not_loaded') } : run;
    const stored = ({ line, message, ...rest }: Run): TestRun => rest;
    return {
      ...conclude(change, base, draft),
      test_path: draft.path,
      test_content: draft.content,
      command: command.line,
      change: stored(change),
      base: stored(base),
    };
  });
}

/** A missing name is the draft's mistake, which another draft may mend, unless the test passes on the base. */
async function isMistaken({ draft: { content }, snapshot }: Job, change: Run, base: Run): Promise<boolean> {
  if (change.outcome !== 'failed_assertion' || base.outcome === 'passed') return false;
  return (
    tellsOfMissingName(change.message ?? '', content) ||
    importsUnknownName(content, [snapshot.head, snapshot.base])
  );
}

async function onBase(job: Job, change: Run): Promise<Run> {
  const { base } = job.snapshot;
  const run = await runTest(job, 'base');
  if (run.outcome === 'failed_assertion') {
    if (run.line !== change.line) return { ...run, ...otherwise('other_assertion') };
    if (tellsOfMissingName(run.message ?? '', job.draft.content)) return { ...run, ...otherwise('new_code') };
  }
  // A runner cannot start in a package that the change adds.
  const inPackage = (path: string): boolean => path.startsWith(posix.join(job.command.folder, '/'));
  const isNewPackage = job.command.folder !== '.' && !(await base.paths()).some(inPackage);
  return isNewPackage && run.outcome === 'failed_otherwise' ? { ...run, ...otherwise('new_code') } : run;
}
