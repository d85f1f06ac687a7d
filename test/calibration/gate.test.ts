import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stringify } from 'yaml';
import { agreementOf } from '../../scripts/calibrate/agreement';
import { promptHash, readRecording, recordingPath } from '../../scripts/calibrate/files';
import { runGate } from '../../scripts/calibrate/gate';
import { record } from '../../scripts/calibrate/record';
import { anthropicModel } from '../../src/model/providers/anthropic';
import { FAKE_KEY, startFakeApi } from '../support/fake-api';
import { cleanEnv, scratchFolder } from '../support/repository';
import { atLine, CART, CART_BEFORE } from '../support/review';

const LABELS = {
  faulty: { verdict: 'NEEDS-WORK', twin: 'sound', file: 'cart.js' },
  sound: { verdict: 'PASS', twin: 'faulty' },
};

function label(folder, labels) {
  writeFileSync(join(folder, 'labels.json'), JSON.stringify({ source: 'test', labels }));
}

function calibrate(folder, args = [], env = {}) {
  const main = join(__dirname, '../../scripts/calibrate/main.ts');
  const command = ['--import', pathToFileURL(require.resolve('tsx')).href, main, '--folder', folder, ...args];
  return new Promise((resolve) => {
    const child = execFile(process.execPath, command, { env: cleanEnv(env) }, (_, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr }),
    );
  });
}

describe('the calibration gate', function () {
  this.timeout(60_000);
  const original = scratchFolder();
  let api, folder, recorded;

  const rerecord = (name, answers) => {
    api.answers = answers;
    return record(folder, name, anthropicModel({ apiKey: FAKE_KEY, baseUrl: api.url }), 'fake');
  };
  const edit = (name, change) => {
    const recording = readRecording(folder, name);
    change(recording);
    writeFileSync(recordingPath(folder, name), JSON.stringify(recording));
  };
  const messages = (rows, kind) =>
    rows.flatMap((row) => row[kind].map((text) => `${row.name}: ${text}`)).join('\n');
  const failures = async (options) => messages(await runGate(folder, options), 'failures');

  before(async () => {
    mkdirSync(join(original, 'fixtures'));
    for (const [name, cart] of Object.entries({
      faulty: CART,
      sound: CART.replace('+ discount', '- discount'),
    })) {
      const fixture = {
        intent: 'Apply the discount',
        before: { 'cart.js': CART_BEFORE },
        after: { 'cart.js': cart },
      };
      writeFileSync(join(original, 'fixtures', `${name}.yaml`), stringify(fixture));
    }
    api = await startFakeApi({
      'lens:bugs': ({ material, toolResults }) => {
        if (toolResults.length === 0) return { tools: [{ name: 'read_file', input: { path: 'cart.js' } }] };
        return { findings: material.includes('+ discount') ? [atLine(6)] : [] };
      },
    });
    const env = { ANTHROPIC_API_KEY: FAKE_KEY, ANTHROPIC_BASE_URL: api.url };
    recorded = await calibrate(original, ['--record', '--jobs', '2', '--model-name', 'fake'], env);
    label(original, LABELS);
  });
  beforeEach(() => cpSync(original, (folder = scratchFolder()), { recursive: true }));
  after(() => api.close());

  it('records final replies compactly, without labels, and sends no fixture name', () => {
    assert.equal(recorded.code, 0, recorded.stderr);
    const { model, prompt_hash, replies } = readRecording(folder, 'faulty');
    assert.deepEqual([model, prompt_hash], ['fake', promptHash()]);
    assert.deepEqual(replies['lens:security'], { findings: [], verifications: [] });
    assert.equal(replies['lens:bugs'].findings[0].start_line, 6);
    assert.ok(!('replacement' in replies['lens:bugs'].findings[0]));
    assert.deepEqual(replies.classify.risk_signals, []);
    for (const { material, headers } of api.requests)
      assert.doesNotMatch(material + JSON.stringify(headers), /faulty|sound/);
  });

  it('exits 0 when all agree, and 1 without a recording', async () => {
    const passed = await calibrate(folder, ['--release']);
    assert.equal(passed.code, 0, passed.stdout);
    assert.match(
      passed.stdout,
      /faulty +NEEDS-WORK +NEEDS-WORK +-5 +ok[^]*Agreement 2\/2, Cohen's kappa 1\.00/,
    );
    rmSync(recordingPath(folder, 'sound'));
    const failed = await calibrate(folder);
    assert.equal(failed.code, 1);
    assert.match(failed.stdout, /sound\.json is missing[^]*Agreement 1\/2/);
  });

  for (const [fault, cause, expected] of [
    [
      'a missing fixture',
      () => rmSync(join(folder, 'fixtures', 'sound.yaml')),
      /^sound: sound\.yaml is missing/,
    ],
    ['a missing label', () => label(folder, { faulty: LABELS.faulty }), /^sound: It has no label/],
    [
      'a broken recording',
      () => writeFileSync(recordingPath(folder, 'sound'), '{'),
      /^sound: .* cannot be read/,
    ],
    [
      'a task with no reply, even one that a review can do without',
      () => edit('sound', ({ replies }) => delete replies.classify),
      /^sound: No reply is recorded for .*classify/,
    ],
    [
      'an incomplete review, though its verdict matches',
      () => edit('faulty', ({ replies }) => (replies['lens:security'] = { other: 1 })),
      /^faulty: The review is incomplete/,
    ],
    [
      'a verdict that differs from its label',
      () => rerecord('faulty', {}),
      /^faulty: The verdict is PASS, and the label NEEDS-WORK/,
    ],
    [
      'a Block in another file',
      () => label(folder, { ...LABELS, faulty: { ...LABELS.faulty, file: 'tax.js' } }),
      /^faulty: There is no open Block in tax\.js\.$/,
    ],
    [
      'a clean change that only ties with its twin',
      () => {
        const findings = [5, 7, 8, 9, 10].map((line) =>
          atLine(line, { severity: 'Nit', title: `Naming${line}` }),
        );
        return rerecord('sound', { 'lens:style': { findings } });
      },
      /^sound: It scores -5, no better than its twin faulty at -5\.$/,
    ],
  ]) {
    it(`fails on ${fault}`, async () => {
      await cause();
      assert.match(await failures(), expected);
    });
  }

  it('fails with no fixtures, or with a label that would skip a check', async () => {
    const empty = scratchFolder();
    await assert.rejects(runGate(empty), /labels\.json is missing/);
    label(empty, {});
    await assert.rejects(runGate(empty), /no fixtures/);
    label(empty, { faulty: { verdict: 'NEEDS-WORK' } });
    await assert.rejects(runGate(empty), /needs a file[^]*needs a twin/);
  });

  for (const [fields, expected] of [
    [{ date: '2030-01-01' }, /^sound: The recording is over 180 days old[^\n]*$/],
    [{ date: '2030-07-02' }, /^sound: The recording is dated in the future[^\n]*$/],
    [
      { date: '2030-07-01', prompt_hash: 'other' },
      /^sound: The recording was made with other prompts[^\n]*$/,
    ],
  ]) {
    it(`warns of ${JSON.stringify(fields)}, and fails a release`, async () => {
      const now = new Date('2030-07-01T12:00:00Z');
      edit('faulty', (recording) => (recording.date = '2030-01-02'));
      edit('sound', (recording) => Object.assign(recording, fields));
      const rows = await runGate(folder, { now });
      assert.equal(messages(rows, 'failures'), '');
      assert.match(messages(rows, 'warnings'), expected);
      assert.match(await failures({ now, release: true }), expected);
    });
  }

  it('writes no recording of an incomplete review, or of one that cannot be replayed', async () => {
    const before = readFileSync(recordingPath(folder, 'sound'), 'utf8');
    await assert.rejects(rerecord('sound', { 'lens:bugs': { text: 'No.' } }), /incomplete/);
    assert.equal(readFileSync(recordingPath(folder, 'sound'), 'utf8'), before);
    rmSync(recordingPath(folder, 'sound'));
    await assert.rejects(
      rerecord('sound', { classify: { text: 'No.' } }),
      /No reply is recorded for classify/,
    );
    assert.ok(!existsSync(recordingPath(folder, 'sound')));
  });

  it('hashes the text of the prompts, line ends aside', () => {
    const hashOf = (text) => {
      const lenses = scratchFolder();
      mkdirSync(join(lenses, 'prompts'));
      writeFileSync(join(lenses, 'prompts', 'system.md'), text);
      return promptHash(lenses);
    };
    assert.equal(hashOf('a\r\nb'), hashOf('a\nb'));
    assert.notEqual(hashOf('a\nc'), hashOf('a\nb'));
  });

  it("computes Cohen's kappa", () => {
    // Observed 7/10. Labels 5 A, 4 B, 1 C and verdicts 6 A, 4 B give 46/100 by chance: 0.24 / 0.54 = 4/9.
    const { agreed, kappa } = agreementOf(
      'AA AA AA AA AB BB BB BB BA CA'.split(' ').map((pair) => [...pair]),
    );
    assert.equal(agreed, 7);
    assert.equal(kappa.toFixed(4), '0.4444');
  });
});
