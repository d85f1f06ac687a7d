import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { exitCodeOf } from '../../src/cli/exit-code';
import { Waiting } from '../../src/model/agent/exchange';
import { answerTasks } from '../support/agent';
import { mendedBy, startFakeApi } from '../support/fake-api';
import { scratchFolder } from '../support/repository';
import { atLine, CART, cartChange, reviewed, runCli } from '../support/review';

const BUG = { 'lens:bugs': { findings: [atLine(6)] } };
const TOKEN = `ghp_${'a1B2c3'.repeat(6)}`;

/** A function that runs the same command again. */
function commandIn(repository, ...args) {
  const env = { XDG_CACHE_HOME: scratchFolder() };
  return async (...more) => {
    const all = ['--provider', 'agent', '--format', 'findings', ...args, ...more];
    const { stdout, ...result } = await runCli(repository.root, all, { env });
    return { ...result, stdout, ...(stdout.startsWith('{') && JSON.parse(stdout)) };
  };
}

/** The same through the engine alone, where nothing that is printed matters. */
function engineIn(repository, settings = {}) {
  const request = { outputDir: undefined, cacheDir: scratchFolder(), ...settings };
  return () =>
    reviewed(repository, null, request, { api: { provider: 'agent', env: {} } }).then(
      ({ review }) => ({ code: exitCodeOf(review, 'verdict') }),
      (error) => (error instanceof Waiting ? { code: 4, tasks: error.tasks } : Promise.reject(error)),
    );
}

async function untilDone(run, answers) {
  const rounds = [];
  for (let result = await run(); rounds.length < 6; result = await run()) {
    if (result.code !== 4) return { ...result, rounds };
    rounds.push(result.tasks.map(({ task }) => task.replace(/^verify.*/, 'verify')));
    answerTasks(result.tasks, answers);
  }
  assert.fail(`It never ends: ${rounds}`);
}

describe('an agent as the model', () => {
  it('gets few tasks with one shared file, and no verdict until it has answered', async () => {
    const repository = cartChange({}, { 'notes.md': `${TOKEN}\n` });
    const { code, tasks, verdict } = await commandIn(repository, '--fail-on', 'never')();
    assert.deepEqual([code, verdict], [4, undefined]);
    assert.deepEqual(
      tasks.map(({ task }) => task),
      ['lens:bugs', 'lens:correctness', 'lens:security'],
    );
    assert.ok(
      tasks.every(({ prompt_file, reply_file }) => isAbsolute(prompt_file) && isAbsolute(reply_file)),
    );
    const prompts = tasks.map(({ prompt_file }) => readFileSync(prompt_file, 'utf8'));
    const shared = new Set(prompts.map((text) => /Read all of (\S+)\./.exec(text)[1]));
    assert.equal(shared.size, 1);
    const material = readFileSync([...shared][0], 'utf8');
    assert.match(material, /subtotal\(items\) \+ discount/);
    assert.ok(![material, ...prompts].join().includes(TOKEN));
    assert.deepEqual(readdirSync(repository.path('.review-deep')), ['.gitignore', 'tasks']);
  });

  it('reviews, is verified, and sees its fix resolved, with the gates as ever', async () => {
    const repository = cartChange();
    const run = commandIn(repository, '--diff', 'uncommitted');
    const invented = atLine(7, { title: 'An invented line', excerpt: 'eval(items)', severity: 'Nit' });
    const first = await untilDone(run, { ...BUG, 'lens:security': { findings: [invented] } });
    assert.deepEqual([first.code, first.rounds.length, first.findings.length], [1, 2, 1]);
    assert.match(first.summary, /A coding agent answered/);
    assert.match(first.limitations.join(), /cannot know how independently/);
    assert.deepEqual(readdirSync(repository.path('.review-deep/tasks')), ['.gitignore']);
    assert.match((await run('--format=markdown')).stdout, /bugs: NEEDS-WORK \(1 findings, model: agent\)/);
    assert.equal((await run()).code, 1);

    repository.write({ 'cart.js': CART.replace('+ discount', '- discount') });
    const second = await untilDone(commandIn(repository, '--diff', 'since-last'), {
      verify: mendedBy('cart.js', 'subtotal(items) - discount'),
    });
    assert.deepEqual([second.code, second.resolved.map(({ id }) => id)], [0, [first.findings[0].id]]);
  });

  it('gets every task of a round at once in a standard review, with no cache and another folder', async () => {
    const map = { intent: '', components: [], changed_behaviour: [], changed_contracts: [], unknowns: [] };
    const run = commandIn(
      cartChange(),
      '--mode',
      'standard',
      '--no-cache',
      '--diff',
      'uncommitted',
      '--output-dir',
      'out',
    );
    const { code, rounds } = await untilDone(run, { ...BUG, classify: { ...map, risk_signals: [] } });
    assert.deepEqual([code, rounds.map(({ length }) => length)], [1, [6, 1]]);
  });

  it('is asked again, for as long as it takes, for a reply that cannot be read', async () => {
    const run = engineIn(cartChange());
    answerTasks((await run()).tasks, { 'lens:bugs': '' });
    for (const [reply, why] of [
      ['Looks fine.', /not valid JSON/],
      ['{"findings": [', /not valid JSON/],
      ['{"findings": [{"title": "No severity"}]}', /needs the list `findings`/],
      ['{}', /needs the list `findings`/],
    ]) {
      answerTasks((await run()).tasks, { 'lens:bugs': reply });
      const { code, tasks } = await run();
      assert.deepEqual([code, tasks.map(({ task }) => task)], [4, ['lens:bugs']]);
      assert.match(readFileSync(tasks[0].prompt_file, 'utf8'), why);
      assert.equal(readFileSync(/kept as (\S+)\./.exec(tasks[0].problem)[1], 'utf8'), reply);
    }
    const [{ reply_file }] = (await run()).tasks;
    writeFileSync(reply_file, Buffer.from('\ufeff```json\n{"findings": []}\n```', 'utf16le'));
    assert.equal((await run()).code, 0);
  });

  it('is asked again once any reviewed code has changed, even code that it only looked up', async () => {
    const repository = cartChange({ 'other.txt': 'one\n' });
    const run = engineIn(repository);
    assert.equal((await untilDone(run)).code, 0);
    repository.commit({ 'cart.js': CART.replace('discount;', '0;') }).stage({ 'cart.js': CART });
    answerTasks((await run()).tasks);
    repository.write({ 'other.txt': 'two\n' }).git('commit', '-q', '-m', 'Other', 'other.txt');
    assert.equal((await run()).tasks.length, 3);
  });

  it("cannot talk another model's Block away, nor be where that model starts", async () => {
    const [repository, api] = [cartChange(), await startFakeApi(BUG)];
    const sinceLast = { scope: { kind: 'since-last' } };
    const keyed = (request?) => reviewed(repository, null, { outputDir: undefined, ...request }, { api });
    await keyed();
    const { code } = await untilDone(engineIn(repository), { verify: mendedBy('cart.js', 'net * rate') });
    assert.deepEqual([code, (await keyed(sinceLast)).open.length], [0, 1]);

    repository.stage({ 'fee.js': 'export const fee = 1;\n' });
    await untilDone(engineIn(repository, sinceLast));
    await keyed(sinceLast);
    await api.close();
    assert.match(api.asked('lens:bugs').at(-1).material, /export const fee/);
  });

  it('is told where the working tree is not what is reviewed', async () => {
    const repository = cartChange();
    const prompt = async (settings?) =>
      readFileSync((await engineIn(repository, settings)()).tasks[0].prompt_file, 'utf8');
    assert.match(await prompt(), /Its files are as reviewed\./);
    repository.write({ 'cart.js': '// emptied\n' });
    assert.match(await prompt(), /except these, which you must read with `git show :PATH`: cart\.js\./);
    repository.git('commit', '-q', '-m', 'Cart');
    assert.match(
      await prompt({ scope: { kind: 'commit', rev: 'HEAD' } }),
      new RegExp(`git show ${repository.git('rev-parse', 'HEAD')}:PATH`),
    );
  });

  it('gets the tasks in words by default, and is refused what cannot be resumed', async () => {
    const { root } = cartChange();
    const { code, stdout, stderr } = await runCli(root, ['--provider', 'agent']);
    assert.equal(code, 4);
    assert.match(stdout + stderr, /waiting for 3 tasks[^]*read: .*\n +write: [^]*same command again/);
    assert.ok(existsSync(dirname(/read: +(\S+)/.exec(stdout)[1])));
    for (const args of [
      ['--fix'],
      ['--reviewers', 'full', '--url', 'http://127.0.0.1:9', '--start-cmd', 'true'],
    ])
      assert.match((await runCli(root, ['--provider', 'agent', ...args])).stderr, /Use another provider/);
  });

  it('writes no task through a link that the repository brings', async () => {
    const [repository, elsewhere] = [cartChange(), scratchFolder()];
    symlinkSync(elsewhere, repository.path('.review-deep'));
    const { code } = await commandIn(repository)();
    assert.deepEqual([code, readdirSync(elsewhere)], [2, []]);
  });
});
