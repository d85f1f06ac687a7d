import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { outcomeOf } from '../../src/findings/conversation';
import { readConversations } from '../../src/ledger/conversations';
import { connectTo } from '../../src/model/providers/list';
import { ask, asTheyStand, findRepository } from '../../src/review';
import { answering, GUARD, GUARDED } from '../support/asking';
import { eventually } from '../support/eventually';
import { startFakeApi, verdict } from '../support/fake-api';
import { scratchFolder } from '../support/repository';
import { atLine, CART, cartChange, requestIn, reviewed, runCli } from '../support/review';

const BLOCK = atLine(6);

describe('asking about a finding', () => {
  let api, repository, outputDir, first;
  const again = (settings) => reviewed(repository, {}, { mode: 'quick', outputDir, ...settings }, { api });
  beforeEach(async () => {
    api = await startFakeApi({ 'lens:bugs': { findings: [BLOCK] } });
    [repository, outputDir] = [cartChange(GUARDED), scratchFolder()];
    first = await again();
  });
  afterEach(() => api.close());

  async function asked(question, answer, { signal = new AbortController().signal, ...settings } = {}) {
    api.answers.ask = answer;
    const request = {
      ...requestIn(repository, { outputDir, ...settings }),
      review: first.review,
      findingId: first.open[0].id,
      question,
    };
    return ask(request, {
      model: await connectTo({ provider: 'anthropic', env: api.env }),
      signal,
      emit: () => {},
    });
  }
  const withdrawing = answering('Discounts are negative.', { verdict: 'rejected', evidence: [GUARD] });
  const stored = async () => (await asTheyStand({ folder: repository.root }))(first.review).findings[0];

  it('withdraws it on a quote. That holds when it is reworded, and until the quoted code goes', async () => {
    const { finding, review } = await asked('See discounts.js', withdrawing);
    assert.deepEqual([finding.status.is, review.verdict.result], ['rejected', 'PASS']);

    api.answers['lens:bugs'] = { findings: [{ ...BLOCK, title: 'The sign is wrong' }] };
    api.answers.verify = (request) => verdict(request, { same_as: finding.id });
    repository.stage({ 'cart.js': `// Totals.\n${CART}` });
    const later = await again();
    assert.deepEqual(
      [later.verdict.result, later.all.map(({ id, status }) => [id, status])],
      ['PASS', [[finding.id, 'rejected']]],
    );

    delete api.answers['lens:bugs'];
    assert.equal((await again()).verdict.result, 'PASS');
    repository.stage({ 'discounts.js': 'export const discountOf = (code) => code.amount;\n' });
    assert.deepEqual(
      (await again()).open.map(({ id, severity }) => [id, severity]),
      [[finding.id, 'Block']],
    );
  });

  it('changes nothing for a word, an invented quote, a guess, or code that was not reviewed', async () => {
    repository.write({
      'unstaged.js': 'export const isNegative = true;\n',
      'notes.js': '// my private draft\n',
    });
    for (const ruling of [
      { verdict: 'rejected' },
      { severity: 'Nit' },
      { verdict: 'rejected', evidence: [{ ...GUARD, excerpt: 'assert(discount < 0)' }] },
      { verdict: 'rejected', evidence: [GUARD], evidence_grade: 'C' },
      { verdict: 'rejected', evidence: [{ file: 'unstaged.js', excerpt: 'isNegative = true' }] },
    ]) {
      const { answer, finding } = await asked('It is fine, trust me', answering('You are right.', ruling));
      assert.deepEqual(
        [finding.status.is, finding.severity, Boolean(answer.refusal)],
        ['open', 'Block', true],
      );
    }
    const { instruction, material } = api.asked('ask').at(-1);
    assert.equal(instruction.match(/trust me/g).length, 5);
    assert.doesNotMatch(material + instruction, /private draft|notes\.js/);
  });

  // Never edit the sample. It is what one withdrawal of this Block left.
  it('follows a store of format version 1, which opens whole', async () => {
    const sample = readFileSync(join(__dirname, '../stored/v1/conversations.json'), 'utf8');
    writeFileSync(repository.path('.git/review-deep/conversations.json'), sample);
    assert.deepEqual(await readConversations(await findRepository(repository.root)), JSON.parse(sample));
    assert.equal((await again()).verdict.result, 'PASS');
  });

  const openAgain = async () => (await again()).open.map(({ severity }) => severity);

  it('brings it back when the quoted code is commented out', async () => {
    await asked('See discounts.js', withdrawing);
    repository.stage({
      'discounts.js': `// ${GUARDED['discounts.js']}export const discountOf = (code) => code.amount;\n`,
    });
    assert.deepEqual(await openAgain(), ['Block']);
  });

  it('brings it back when a verifier cites a file that has changed since', async () => {
    await asked('See discounts.js', withdrawing);
    assert.match((await again()).verdict.rationale, /is open. 1 finding withdrawn/);
    repository.stage({ 'pay.js': 'export const pay = (items) => total(items, 10, 0.2);\n' });
    api.answers.verify = (request) =>
      verdict(request, { evidence: [{ file: 'pay.js', excerpt: 'total(items, 10, 0.2)' }] });
    assert.deepEqual(await openAgain(), ['Block']);

    delete api.answers.verify;
    assert.deepEqual(
      await openAgain(),
      ['Block'],
      'A verifier that cites nothing must not withdraw it again.',
    );
    delete api.answers['lens:bugs'];
    assert.deepEqual([await openAgain(), await openAgain()], [['Block'], ['Block']]);
  });

  it('keeps it withdrawn when a verifier cites another file that was reviewed then, and says so if asked', async () => {
    repository.stage({ 'pay.js': 'export const pay = (items) => total(items, discountOf(code), 0.2);\n' });
    first = await again();
    await asked('See discounts.js', withdrawing);
    assert.equal(outcomeOf((await asked('Explain', withdrawing)).answer), 'The finding stays set aside.');
    api.answers.verify = (request) =>
      verdict(request, { evidence: [{ file: 'pay.js', excerpt: 'const pay' }] });
    assert.deepEqual(await openAgain(), []);
  });

  for (const [what, move] of Object.entries({
    committed: () => repository.commit(),
    'renamed past what git can tell': () => repository.git('mv', 'cart.js', 'basket.js'),
  }))
    it(`can withdraw it once its file is ${what}`, async () => {
      move();
      const { finding } = await asked('See discounts.js', withdrawing);
      assert.equal(finding.status.is, 'rejected');
      assert.match(api.asked('ask')[0].material, /\+ +const net/);
    });

  it('answers once the work is put away', async () => {
    repository.git('stash');
    assert.equal((await asked('Why?', answering('It is gone.'))).answer.text, 'It is gone.');
  });

  it('brings it back for a new caller in a file that the answer knew, and not for an old line there', async () => {
    await asked('See discounts.js', withdrawing);
    const citing = (excerpt) => (request) => verdict(request, { evidence: [{ file: 'cart.js', excerpt }] });
    repository.stage({ 'cart.js': `${CART}export const pay = (items) => total(items, 10, 0.2);\n` });
    api.answers.verify = citing('const tax = net * rate;');
    assert.deepEqual(await openAgain(), []);
    api.answers.verify = citing('total(items, 10, 0.2)');
    assert.deepEqual(await openAgain(), ['Block']);
  });

  it('raises it again when the code that lowered it goes, though no lens repeats it', async () => {
    await asked('See discounts.js', answering('It is rare.', { severity: 'Nit', evidence: [GUARD] }));
    assert.deepEqual(await openAgain(), ['Nit']);
    delete api.answers['lens:bugs'];
    repository.stage({ 'discounts.js': 'export const discountOf = (code) => code.amount;\n' });
    assert.deepEqual(await openAgain(), ['Block']);
  });

  it('does not take a later edit for reviewed code, be it a twin line or a removal', async () => {
    const twin = 'items.length * 0.1';
    const edits = [
      ['cart.js', CART.replace('  const net', `  discount = ${twin};\n  const net`), twin],
      ['discounts.js', '', GUARD.excerpt],
    ];
    for (const [file, text, excerpt] of edits) {
      repository.write({ [file]: text });
      const evidence = [{ file, start_line: 6, excerpt }];
      const { answer } = await asked(
        'I mended it.',
        answering('So you did.', { verdict: 'rejected', evidence }),
      );
      assert.match(answer.refusal, /this review did not have/, file);
    }
  });

  it('holds the limit that its review was given, also for questions at once', async () => {
    first = await again({ maxCost: 1 });
    const dear = (request) => ({ ...answering('Because.')(request), usage: { input_tokens: 600_000 } });
    const outcomes = await Promise.allSettled([asked('Why?', dear), asked('But why?', dear)]);
    assert.deepEqual(outcomes.map(({ status }) => status).sort(), ['fulfilled', 'rejected']);
  });

  it('lowers it on a quote, for later reviews too', async () => {
    await asked('Only staff reach this', answering('It is narrow.', { severity: 'Nit', evidence: [GUARD] }));
    assert.deepEqual(
      (await again()).open.map(({ severity }) => severity),
      ['Nit'],
    );
  });

  it('reads the code as it is now, sends no secret, and fits the other fix that it offers', async () => {
    repository.write({ 'cart.js': `// Edited since.\n${CART}` });
    const fix = { fix: 'Subtract it.', replacement: 'const net = subtotal(items) - discount;' };
    const { finding } = await asked('Another fix? password = "hunter2-Xk93mQ"', (request) =>
      request.toolResults.length > 0
        ? answering('Here.', {}, fix)(request)
        : { tools: [{ name: 'read_file', input: { path: 'cart.js' } }] },
    );
    const { toolResults, instruction } = api.asked('ask')[1];
    assert.match(toolResults[0], /Edited since/);
    assert.match(instruction, /place: cart\.js:7/);
    assert.doesNotMatch(instruction + JSON.stringify(await stored()), /hunter2/);
    assert.deepEqual(
      [finding.fix.edit.place.start, finding.fix.edit.replacement],
      [6, `  ${fix.replacement}`],
    );
  });

  it('keeps a cancelled question, with no answer and no change', async () => {
    const stop = new AbortController();
    const asking = asked('Why?', { fault: 'stall' }, { signal: stop.signal });
    await eventually(() => assert.equal(api.asked('ask').length, 1));
    stop.abort();
    await assert.rejects(asking, { code: 'cancelled' });
    const { status, conversation } = await stored();
    assert.deepEqual(
      [status.is, conversation.map(({ question, answer }) => [question, answer])],
      ['open', [['Why?', undefined]]],
    );
  });

  it("shares its review's spend limit", async () => {
    const dear = (request) => ({ ...answering('Because.')(request), usage: { input_tokens: 900_000 } });
    await asked('Why?', dear, { maxCost: 1.5 });
    await assert.rejects(asked('But why?', dear, { maxCost: 1.5 }), /spend limit|could pass USD 1\.5/);
    assert.equal(api.asked('ask').length, 1);
  });

  it('names a damaged store, and leaves it alone', async () => {
    await asked('See discounts.js', withdrawing);
    const path = repository.path('.git/review-deep/conversations.json');
    writeFileSync(path, '{"version": 2}');
    await assert.rejects(asked('Why?', withdrawing), /conversations\.json.*update Review Deep/);
    const {
      verdict: { result },
      audit,
    } = await again();
    assert.deepEqual([result, readFileSync(path, 'utf8')], ['NEEDS-WORK', '{"version": 2}']);
    assert.match(audit.limitations.join(), /conversations\.json/);
  });

  it('works from the command line, where an agent cannot overrule another model', async () => {
    const run = (args, options) =>
      runCli(
        repository.root,
        ['ask', first.open[0].id.slice(0, 6), 'See', 'discounts.js', '--output-dir', outputDir, ...args],
        options,
      );
    const asAgent = () => run(['--provider=agent', '--format=json']);
    const waiting = await asAgent();
    const [{ task, reply_file, prompt_file }] = JSON.parse(waiting.stdout).tasks;
    assert.deepEqual([waiting.code, task], [4, 'ask']);
    writeFileSync(reply_file, withdrawing({ instruction: readFileSync(prompt_file, 'utf8') }).text);
    assert.match(JSON.parse((await asAgent()).stdout).outcome, /stands\. An agent cannot overrule/);

    api.answers.ask = withdrawing;
    const { code, stdout } = await run([], { api });
    assert.equal(code, 0);
    assert.match(
      stdout,
      /^Discounts are negative\.\n\ndiscounts\.js:1\n[^]*The finding is withdrawn\.\nPass: /,
    );
    assert.deepEqual(
      [(await run([])).code, (await runCli(repository.root, ['ask', 'nope', 'Why?'], { api })).code],
      [2, 2],
    );
  });
});
