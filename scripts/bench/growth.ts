// Part of npm run bench. Alone: npx tsx scripts/bench/growth.ts
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratchFolder, stagedChange, type Repository } from '../../test/support/repository';
import { largeFiles, SHAPES } from './shapes';
import { runPackaged } from './simulation';
import { report, runBench } from './table';

const MEASURED = ['new tables', 'exported constants', 'renamed functions', 'tiny hunks'] as const;

/** Ten times this is about the largest file that is still parsed. */
const SIZE = 900;

/** When Ctrl-C is pressed, as shares of a whole run. */
const MOMENTS = [0.05, 0.15, 0.3, 0.45, 0.6, 0.75, 0.85];

const withoutModel = ({ root }: Repository, onStart = undefined) =>
  runPackaged(root, undefined, ['--provider', 'none', '--output-dir', scratchFolder()], onStart);

async function interrupt(repository: Repository, afterMs: number): Promise<number> {
  let child;
  const ended = withoutModel(repository, (started) => (child = started));
  await sleep(afterMs);
  const pressedAt = performance.now();
  child.kill('SIGINT');
  return (await ended).endedAt - pressedAt;
}

export async function growth(): Promise<void> {
  for (const name of MEASURED) {
    const cpuFor = async (n: number): Promise<number> =>
      (await withoutModel(stagedChange(...SHAPES[name](n)))).cpuSeconds;
    report(
      `CPU time for ten times the file: ${name}`,
      (await cpuFor(10 * SIZE)) / (await cpuFor(SIZE)),
      '×',
      10,
    );
  }

  const repository = stagedChange({ 'README.md': 'A shop\n' }, largeFiles());
  const { audit, startedAt, endedAt, megabytes } = await withoutModel(repository);
  assert.match(audit.limitations.join('\n'), /split into \d+ parts/, 'The change was not read.');
  report('Time for a 19.8 MB change, no model', (endedAt - startedAt) / 1000, ' s', 60);
  report('Peak memory for it', megabytes, ' MB', 1000);
  // On Windows a signal kills at once, which would measure nothing.
  if (process.platform === 'win32') return;
  const waits = [];
  for (const share of MOMENTS) waits.push(await interrupt(repository, share * (endedAt - startedAt)));
  report(`Ctrl-C during it, the slowest of ${MOMENTS.length} moments`, Math.max(...waits), ' ms', 1000);
}

if (require.main === module) runBench(growth);
