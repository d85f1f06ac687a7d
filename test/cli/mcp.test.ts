import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { answerTasks } from '../support/agent';
import { answering, GUARD, GUARDED } from '../support/asking';
import { eventually } from '../support/eventually';
import { mendedBy, SERVICES, startFakeApi } from '../support/fake-api';
import { installedCli } from '../support/packaged';
import { cleanEnv, scratchFolder } from '../support/repository';
import { atLine, CART, cartChange, runCli } from '../support/review';

const FIXED = '  const net = subtotal(items) - discount;';
const BUG = { 'lens:bugs': { findings: [atLine(6, { replacement: FIXED, fix: 'Subtract it.' })] } };

describe('review-deep mcp, installed from its package', function () {
  this.timeout(120_000);
  let command, api, client;

  before(async () => (command = await installedCli()));

  it('is installed with the program that runs exercise scripts', () =>
    assert(existsSync(join(realpathSync(command), '..', 'exercise.js'))));
  afterEach(() => Promise.all([client?.close(), api?.close()]));

  async function connect(cwd, args = [], env = api?.env) {
    const guard = `--require ${join(__dirname, '../support/loopback-only.cjs')}`;
    const all = cleanEnv({ NODE_OPTIONS: guard, XDG_CACHE_HOME: scratchFolder(), ...env });
    client = new Client({ name: 'test', version: '1' });
    await client.connect(new StdioClientTransport({ command, args: ['mcp', ...args], cwd, env: all }));
  }
  async function call(name, input = {}, options = undefined) {
    const { content, structuredContent, isError } = await client.callTool(
      { name, arguments: input },
      options,
    );
    if (isError) return { error: content[0].text };
    assert.deepEqual(JSON.parse(content[0].text), JSON.parse(JSON.stringify(structuredContent)));
    return structuredContent;
  }

  it('reviews with progress, gives the fix, and sees it resolved', async () => {
    const repository = cartChange();
    api = await startFakeApi({ ...BUG });
    await connect(repository.root);
    const steps = [];
    const first = await call(
      'review',
      { intent: 'Discount' },
      { onprogress: ({ message }) => steps.push(message) },
    );
    const [{ id, file_line, fix, edit }] = first.findings;
    assert.deepEqual(
      [first.verdict, file_line, fix, edit.replacement],
      ['NEEDS-WORK', 'cart.js:6', 'Subtract it.', FIXED],
    );
    assert.match(steps.join(), /reviewing uncommitted changes.*bugs answered/);
    assert.equal((await call('findings')).out_of_date, false);

    repository.write({ 'cart.js': CART.replace(edit.original, edit.replacement) });
    assert.equal((await call('findings')).out_of_date, true);
    api.answers = { verify: mendedBy('cart.js', FIXED.trim()) };
    const second = await call('review', { scope: 'since-last' });
    assert.deepEqual([second.verdict, second.resolved.map((one) => one.id)], ['PASS', [id]]);
  });

  it("lets an agent neither dismiss, start the app nor loosen the rules, and shows the user's dismissal", async () => {
    const { root } = cartChange();
    api = await startFakeApi(BUG);
    await connect(scratchFolder());
    assert.deepEqual((await client.listTools()).tools.map(({ name }) => name).sort(), [
      'ask',
      'findings',
      'review',
    ]);
    for (const extra of [
      { reviewers: 'full', start_cmd: 'touch started' },
      { provider: 'agent' },
      { exclude: ['*'] },
    ])
      assert.match((await call('review', { repository: root, ...extra })).error, /Unrecognized key/);
    assert.deepEqual([api.requests.length, existsSync(join(root, 'started'))], [0, false]);
    const { findings } = await call('review', { repository: root, scope: 'staged', mode: 'quick' });
    assert.equal(api.asked('lens:style').length, 1);
    await runCli(root, ['dismiss', findings[0].id]);
    assert.deepEqual((await call('findings', { repository: root })).findings, []);
  });

  it('lets an agent dispute a finding, which falls only on a quote', async () => {
    api = await startFakeApi({ ...BUG });
    await connect(cartChange(GUARDED).root);
    const [{ id }] = (await call('review')).findings;
    const verdicts = [];
    for (const evidence of [[], [GUARD]]) {
      api.answers.ask = answering('You are right.', { verdict: 'rejected', evidence });
      const { answer } = await call('ask', { id, question: 'Discounts are negative.' });
      verdicts.push([answer, (await call('findings')).verdict]);
    }
    assert.deepEqual(verdicts, [
      ['You are right.', 'NEEDS-WORK'],
      ['You are right.', 'PASS'],
    ]);
  });

  it('answers bad input in words, never as a pass, and goes on', async () => {
    api = undefined;
    await connect(cartChange().root);
    assert.equal((await call('findings')).complete, false);
    for (const [input, why] of [
      [{ scope: '-' }, /not valid/],
      [{ scope: 'everything' }, /since-last/],
      [{ scope: 'commit:nope' }, /nope/],
      [{ repository: scratchFolder() }, /not in a git working tree/],
    ])
      assert.match((await call('review', input)).error, why);
    assert.match((await call('review', { scope: '-' })).error, /^Nothing was reviewed/);
    assert.doesNotMatch((await call('ask', { id: 'nope', question: 'Why?' })).error, /Nothing was reviewed/);
    assert.equal((await call('review', { scope: 'working' })).verdict, null);
    const { complete, gaps } = await call('review');
    assert.deepEqual([complete, /mcp --provider agent/.test(gaps[0])], [false, true]);
  });

  for (const how of ['cancels', 'leaves'])
    it(`ends its requests and leaves nothing behind when the client ${how}`, async () => {
      const [repository, temp, cancel] = [cartChange(), scratchFolder(), new AbortController()];
      api = await startFakeApi({ '*': { fault: 'pings' } });
      await connect(repository.root, [], { ...api.env, TMPDIR: temp });
      const rejected = assert.rejects(call('review', {}, { signal: cancel.signal }));
      await eventually(() => assert.ok(api.open > 0));
      await (how === 'cancels' ? cancel.abort() : client.close());
      await rejected;
      await eventually(() => assert.deepEqual([api.open, readdirSync(temp)], [0, []]));
      assert.ok(!existsSync(repository.path('.review-deep')));
    });

  it('hands its tasks to the agent', async () => {
    api = undefined;
    await connect(cartChange().root, ['--provider', 'agent']);
    for (const count of [3, 1]) {
      const { tasks, next, verdict } = await call('review');
      assert.deepEqual([tasks.length, verdict], [count, undefined]);
      assert.match(next, /call `review` again/);
      answerTasks(tasks, BUG);
    }
    assert.equal((await call('review')).findings[0].verified, true);
  });

  for (const provider of Object.keys(SERVICES).slice(1))
    it(`has the SDK of ${provider}`, async () => {
      api = await startFakeApi({}, provider);
      await connect(cartChange().root, [
        '--provider',
        provider,
        ...(api.model ? ['--model', api.model] : []),
      ]);
      assert.equal((await call('review', { mode: 'quick' })).verdict, 'PASS');
    });

  it('ships the skill, whose flags exist', () => {
    const run = (...args) => execFileSync(command, args, { env: cleanEnv(), encoding: 'utf8' });
    const [skill, help] = [run('skill'), run('--help')];
    assert.match(skill, /^---\nname: review-deep\n/);
    for (const flag of skill.match(/(?<= |`)--[a-z][a-z-]+/g)) assert.ok(help.includes(flag), flag);
  });
});
