import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { SHAPES } from '../../scripts/bench/shapes';
import { cancellable } from '../../src/base/cancellable';
import { readStructure } from '../../src/context/code/map-code';
import { withSyntax } from '../../src/context/code/syntax';
import { exclusively } from '../../src/ledger/folder';
import { cleanEnv, scratchFolder, stagedChange } from '../support/repository';
import { reviewed } from '../support/review';

/** Its parse would take minutes, which is longer than a test may run. */
const TEMPLATE = Array.from({ length: 20_000 }, (_, i) => `{% if a${i} %}\n  x = (\n`).join('');

describe('a large change', () => {
  it('has its structure read from indentation where the grammar cannot follow it', async () => {
    const newLines = `def first():\n    pass\n${TEMPLATE}`.split('\n');
    const file = { path: 'a.py', oldPath: 'a.py', status: 'added', oldLines: [], newLines, hunks: [] };
    const { outlinesOf } = await readStructure({ files: [file] });
    assert.equal(outlinesOf(file).after[0].name, 'first');
  });

  const KINDS = [
    ...['new tables that read like calls', 'exported constants', 'new columns', 'renamed functions'],
    ...['lists of names', 'a rewritten class', 'tiny hunks', 'small files', 'large files'],
    ...['longer files', 'a quote that stands many times'],
  ];
  let growth;

  before(async function () {
    this.timeout(300_000);
    const args = ['--import', 'tsx', join(__dirname, 'count-calls.ts'), ...KINDS];
    growth = JSON.parse((await promisify(execFile)(process.execPath, args, { env: cleanEnv() })).stdout);
  });

  for (const kind of KINDS)
    it(`takes twice the work at twice the size: ${kind}`, () => {
      assert.ok(growth[kind] > 1 && growth[kind] < 2.3, `${growth[kind]} times the calls`);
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

  it('is heard in the middle of one file', async () => {
    await withSyntax('a.py', 'x = 1', () => undefined);
    const job = () => withSyntax('a.py', `${TEMPLATE}cancelled`, () => undefined);
    await assert.rejects(cancellable(AbortSignal.timeout(200), job), { code: 'cancelled' });
  });

  it("ends the wait for another program's lock on the ledger", async () => {
    const repository = { commonDir: scratchFolder() };
    await exclusively(repository, () => cancelledSoon(() => exclusively(repository, async () => undefined)));
  });
});
