import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { anthropicModel } from '../../src/model/providers/anthropic';
import { prove } from '../../src/review';
import { openFindings } from '../support/audit';
import { eventually } from '../support/eventually';
import { FAKE_KEY, startFakeApi } from '../support/fake-api';
import { scratchFolder } from '../support/repository';
import { reviewed, runCli, requestIn } from '../support/review';
import { AFTER, BEFORE, drafted, shop, stateOf, TEST_COMMAND, WRONG_SIGN } from './shop';

describe('proving a finding', () => {
  let api, temporary;
  const saved = { ...process.env };

  beforeEach(async () => {
    api = await startFakeApi({ 'lens:bugs': { findings: [WRONG_SIGN] }, prove: drafted() });
    temporary = scratchFolder();
    Object.assign(process.env, { TMPDIR: temporary, ANTHROPIC_API_KEY: FAKE_KEY });
  });

  afterEach(async () => {
    for (const name of ['TMPDIR', 'ANTHROPIC_API_KEY']) delete process.env[name];
    if (saved.TMPDIR) process.env.TMPDIR = saved.TMPDIR;
    await api.close();
    assert.deepEqual(
      readdirSync(temporary).filter((name) => name.startsWith('review-deep')),
      [],
      'A temporary copy is left.',
    );
  });

  async function proved(repository, { testCommand = TEST_COMMAND, meanwhile, ...host } = {}) {
    const { review, texts, jsonPath } = await reviewed(repository, null, {}, { api });
    const [finding] = review.findings;
    meanwhile?.();
    const proof = await prove(
      {
        ...requestIn(repository),
        reviewed: { finding, jsonPath, text: texts[finding.place.file] },
        testCommand,
      },
      {
        model: anthropicModel({ apiKey: FAKE_KEY, baseUrl: api.url }),
        signal: new AbortController().signal,
        emit() {},
        approveTest: async ({ content }) => content,
        ...host,
      },
    );
    return { proof, finding: openFindings(JSON.parse(readFileSync(jsonPath, 'utf8')))[0] };
  }

  it('raises it to grade A when the test fails on the staged change and passes on the base', async () => {
    const repository = shop().write({ 'cart.js': BEFORE });
    const before = stateOf(repository);
    api.answers.prove = drafted(undefined, 'if (process.env.ANTHROPIC_API_KEY) throw new Error("leak");\n');
    const { proof, finding } = await proved(repository);
    assert.deepEqual(
      [proof.result, proof.change.outcome, proof.base.outcome],
      ['reproduced', 'failed_assertion', 'passed'],
    );
    assert.deepEqual([finding.evidence_grade, finding.proof], ['A', proof]);
    assert.deepEqual(stateOf(repository), before);
  });

  for (const [name, answer, testCommand, result, explanation] of [
    ['passes', drafted('total(10, 0), 10'), undefined, 'not_reproduced', /does not clear/],
    ['fails on both sides', drafted('total(10, 0), 11'), undefined, 'inconclusive', /same way before/],
    ['has no runner', drafted(), 'no-such-runner', 'inconclusive', /proves nothing/],
  ]) {
    it(`neither raises nor lowers it when the test ${name}`, async () => {
      api.answers.prove = answer;
      const { proof, finding } = await proved(shop(), { testCommand });
      assert.deepEqual(
        [proof.result, finding.status, finding.severity, finding.evidence_grade],
        [result, 'open', 'Block', 'B'],
      );
      assert.match(proof.explanation, explanation);
    });
  }

  it('sends a draft that does not compile or import back once, with its redacted error, and asks again', async () => {
    const secret = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
    const broken = drafted(
      undefined,
      `require('absent-' + ${JSON.stringify([...` ${secret}`])}.join(''));\n`,
    );
    const [asked, shown] = [[], []];
    const approveTest = async ({ content, isSecond }) => (shown.push(isSecond), content);
    api.answers.prove = ({ instruction }) => (asked.push(instruction) === 1 ? broken : drafted());
    assert.equal((await proved(shop(), { approveTest })).proof.result, 'reproduced');
    assert.deepEqual(shown, [false, true]);
    assert.match(asked[1], /Cannot find module 'absent-/);
    assert.ok(!asked[1].includes(secret));

    api.answers.prove = ({ instruction }) => (asked.push(instruction), drafted('total(10, 2), ('));
    const { proof, finding } = await proved(shop());
    assert.deepEqual([asked.length, proof.result, finding.evidence_grade], [4, 'inconclusive', 'B']);
  });

  it('leads a linked package into the copy, and proves nothing from the live tree', async () => {
    const repository = shop(
      { 'packages/sign/index.js': 'module.exports = -1;\n' },
      { 'packages/sign/index.js': 'module.exports = 1;\n' },
    );
    symlinkSync(repository.path('packages/sign'), repository.path('node_modules/sign'), 'junction');
    api.answers.prove = drafted("require('sign'), -1");
    assert.equal((await proved(repository)).proof.result, 'reproduced');
    api.answers.prove = drafted(
      undefined,
      `console.log(require.resolve(${JSON.stringify(repository.path('cart.js'))}));\n`,
    );
    assert.match((await proved(repository)).proof.explanation, /live working tree/);
  });

  it('runs nothing without approval, on changed code, or at a path that a shell would act on', async () => {
    const ran = join(scratchFolder(), 'ran');
    const testCommand = `echo {file} > "${ran}"`;
    await assert.rejects(proved(shop(), { testCommand, approveTest: async () => undefined }), {
      code: 'cancelled',
    });
    const repository = shop();
    await assert.rejects(
      proved(repository, {
        testCommand,
        meanwhile: () => repository.stage({ 'cart.js': AFTER.replace('+', '*') }),
      }),
      { code: 'stale_review' },
    );
    for (const path of ['test/a;id.test.js', '../a.test.js', 'cart.js']) {
      api.answers.prove = { text: JSON.stringify({ explanation: '', path, content: 'x' }) };
      await assert.rejects(proved(shop(), { testCommand }), { code: 'no_test' });
    }
    assert.ok(!existsSync(ran));
  });

  it('ends the test and its children on cancel', async () => {
    const pidFile = join(scratchFolder(), 'pid');
    api.answers.prove = drafted(
      undefined,
      `require('node:fs').writeFileSync(${JSON.stringify(pidFile)}, String(process.pid));\nsetInterval(() => {}, 1000);\n`,
    );
    const cancel = new AbortController();
    const proving = proved(shop(), { signal: cancel.signal });
    const pid = await eventually(() => Number(readFileSync(pidFile, 'utf8')) || assert.fail());
    cancel.abort();
    await assert.rejects(proving, { code: 'cancelled' });
    await eventually(() => assert.throws(() => process.kill(pid, 0)));
  });

  it('works on the command line, which finds the command and shows it with each draft', async () => {
    const repository = shop();
    const { open } = await reviewed(repository, null, { outputDir: undefined }, { api });
    const drafts = [drafted('('), drafted()];
    api.answers.prove = () => drafts.shift();
    const { code, stdout, stderr } = await runCli(repository.root, ['--prove', open[0].id], {
      api,
      input: 'y\ny\n',
    });
    assert.match(
      stderr,
      /Run it\?.*once more.*equal\(total.*node --test-reporter=tap .*--test test\/discount\.test\.js\nRun it\?/s,
    );
    assert.deepEqual([code, stdout.split('\n')[0]], [1, '# review-deep: reproduced']);
  });

  it('runs the same draft again when the command changes after an inconclusive proof', async () => {
    const repository = shop();
    const { open } = await reviewed(repository, null, { outputDir: undefined }, { api });
    let requests = 0;
    api.answers.prove = () => (requests++, drafted());
    const exitWith = async (command) =>
      (await runCli(repository.root, ['--prove', open[0].id, '--test-cmd', command], { api, input: 'y\n' }))
        .code;
    assert.deepEqual([await exitWith('no-such-runner'), await exitWith(TEST_COMMAND), requests], [3, 1, 1]);
  });
});
