import assert from 'node:assert/strict';
import { Session } from 'node:inspector/promises';
import { largeFiles, SHAPES } from '../../scripts/bench/shapes';
import { cancellable } from '../../src/base/cancellable';
import { sum } from '../../src/base/collections';
import { readStructure } from '../../src/context/code/map-code';
import { exclusively } from '../../src/ledger/folder';
import { finding } from '../support/fake-api';
import { scratchFolder, stagedChange } from '../support/repository';
import { reviewed } from '../support/review';

/** How many of the engine's functions a job calls. Unlike its time, that is the same on any machine. */
async function callsIn(job): Promise<number> {
  const session = new Session();
  session.connect();
  try {
    await session.post('Profiler.enable');
    await session.post('Profiler.startPreciseCoverage', { callCount: true });
    await job();
    const { result } = await session.post('Profiler.takePreciseCoverage');
    const own = result.filter(({ url }) => /[\\/]src[\\/]/.test(url) && !url.includes('node_modules'));
    return sum(own.flatMap(({ functions }) => functions.map(({ ranges }) => ranges[0].count)));
  } finally {
    session.disconnect();
  }
}

describe('a large change', () => {
  for (const name of [
    'new tables that read like calls',
    'exported constants',
    'new columns',
    'renamed functions',
    'lists of names',
    'a rewritten class',
    'tiny hunks',
    'small files',
  ]) {
    it(`takes twice the work at twice the size: ${name}`, async () => {
      const callsAt = (n) => callsIn(() => reviewed(stagedChange(...SHAPES[name](n)), null));
      const growth = (await callsAt(1200)) / (await callsAt(600));
      assert.ok(growth > 1 && growth < 2.3, `${growth} times the calls`);
    });
  }

  it('takes twice the work for twice as many large files', async () => {
    const callsAt = (n) => callsIn(() => reviewed(stagedChange({}, largeFiles(n, 40_000)), null));
    const growth = (await callsAt(8)) / (await callsAt(4));
    assert.ok(growth > 1 && growth < 2.3, `${growth} times the calls`);
  });

  it('takes twice the work to place a quote that stands twice as often', async () => {
    const findings = [finding({ file: 'prices.js', start_line: 2, excerpt: 'return a' })];
    const callsAt = (n) =>
      callsIn(() => reviewed(stagedChange(...SHAPES['tiny hunks'](n)), { 'lens:bugs': { findings } }));
    const growth = (await callsAt(1200)) / (await callsAt(600));
    assert.ok(growth > 1 && growth < 2.3, `${growth} times the calls`);
  });

  it('lists the surest of a flood of local claims, and counts the rest', async () => {
    const leads = Array.from({ length: 400 }, (_, i) => `        echo "$A${i}_TOKEN"\n`).join('');
    const workflow = `jobs:\n  a:\n    steps:\n    - run: |\n${leads}        cat .env\n`;
    const { open, audit } = await reviewed(stagedChange({}, { '.github/workflows/ci.yml': workflow }), null);
    assert.match(open[0].title, /`\.env` is printed/);
    assert.match(audit.limitations.join('\n'), /secret-dump found 401 places\. Only 300/);
  });
});

describe('a cancel', () => {
  const cancelledSoon = (job) =>
    assert.rejects(cancellable(AbortSignal.timeout(1), job), { code: 'cancelled' });

  it('is heard in the middle of a computation', async () => {
    const newLines = SHAPES['new tables'](5000)[1]['schema.sql'].split('\n');
    const file = { path: 'a.sql', oldPath: 'a.sql', status: 'added', oldLines: [], newLines, hunks: [] };
    await cancelledSoon(() => readStructure({ files: Array.from({ length: 200 }, () => ({ ...file })) }));
  });

  it("ends the wait for another program's lock on the ledger", async () => {
    const repository = { commonDir: scratchFolder() };
    await exclusively(repository, () => cancelledSoon(() => exclusively(repository, async () => undefined)));
  });
});
