import assert from 'node:assert/strict';
import fc from 'fast-check';
import { finding, startFakeApi, verdict } from '../support/fake-api';
import { scratchFolder, stagedChange } from '../support/repository';
import { atLine, cartChange, quickly, reviewed, runCli } from '../support/review';

const BLOCK = { 'lens:bugs': { findings: [atLine(6)] } };
const REAL = [atLine(2)];

describe('in a deep review, a confirmed Block', () => {
  const confirm = (request) => verdict(request);
  const reject = (request) => verdict(request, { verdict: 'rejected', evidence: REAL });
  const unsure = (request) => verdict(request, { verdict: 'inconclusive' });
  const down = () => ({ status: 529 });
  const inTurn = (first, second, third) => (request) =>
    (/verifiers disagree/.test(request.instruction)
      ? third
      : /second verifier/.test(request.instruction)
        ? second
        : first)(request);

  it('fails a hook when the other verifiers are down', async () => {
    const api = await startFakeApi({ ...BLOCK, verify: inTurn(confirm, down, down) });
    const args = ['--mode', 'deep', '--fail-on', 'block', '--retry-delay', '0'];
    assert.equal((await runCli(cartChange().root, args, { api }).finally(() => api.close())).code, 1);
  });

  for (const [name, verifiers, blocks] of [
    ['stands when only the second answers', [down, confirm, down], 1],
    ['stands when the others cannot decide', [confirm, unsure, unsure], 1],
    ['stands when one rejects it and the third is down', [reject, confirm, down], 1],
    ['falls to two rejections with evidence', [confirm, reject, reject], 0],
  ])
    it(name, async () => {
      const { open } = await reviewed(
        cartChange(),
        { ...BLOCK, verify: inTurn(...verifiers) },
        { mode: 'deep' },
      );
      assert.equal(open.length, blocks);
    });
});

describe('a reply with an empty answer beside the real one', () => {
  const repository = cartChange();
  const real = JSON.stringify({ findings: [atLine(6)] });
  const broken = real.replace('is added', 'is "added');
  const EMPTY = '{"findings": []}';

  for (const [name, text] of Object.entries({
    'a draft in its reasoning, then a stray quote': `<think>${EMPTY}</think>${broken}`,
    'a draft in plain words, then a stray quote': `At first: ${EMPTY}. But no: ${broken}`,
    'the real one first, cut short': `${real.slice(0, -20)}\nOtherwise ${EMPTY}`,
    'the real one in single quotes': `${EMPTY}\n${real.replaceAll('"', "'")}`,
    'reasoning with no opening tag, then prose': `Draft: ${EMPTY}</think>\nLine 6 adds the discount.`,
    'the real one as YAML': `${EMPTY}\nNo:\nfindings:\n  - title: The discount is added`,
    'reasoning that never ends': `<thinking>Perhaps ${EMPTY}, unless`,
    'one key given twice': `${real.slice(0, -1)}, "findings": []}`,
  }))
    it(`is no pass: ${name}`, async () => {
      const { verdict: reached, api } = await quickly(repository, { 'lens:bugs': { text } });
      assert.equal(reached.complete, false);
      assert.ok(api.asked('lens:bugs').length > 1);
    });

  it('gives its finding when the empty one is only a draft in its reasoning', async () => {
    const { open } = await quickly(repository, {
      'lens:bugs': { text: `<think>${EMPTY}</think>\n${real}` },
    });
    assert.equal(open.length, 1);
  });
});

describe('against a plan step', () => {
  const PLAN =
    '### Step 1: Discounts\n\n- Done when: the discount applies; the tax follows it\n- Files: `cart.js`\n';
  const met = (clause) => ({ clause, met: true, file: 'cart.js', line: 6 });
  const both = { plan_clauses: [met('the discount applies'), met('the tax follows it')] };
  const planned = (answer, more = {}, request = {}, host?) =>
    reviewed(
      cartChange({ 'plan.md': PLAN }, more),
      { 'lens:plan-conformance': answer },
      { planStep: 'plan.md:1', ...request },
      host,
    );

  it('a clause that was not judged leaves the review unfinished, and a retry asks again', async () => {
    const api = await startFakeApi({
      'lens:plan-conformance': [{ plan_clauses: [both.plan_clauses[0]] }, both],
    });
    const request = { cacheDir: scratchFolder() };
    const { audit } = await planned({}, {}, request, { api });
    assert.match(audit.gaps[0].message, /did not say whether this is done: "the tax follows it"/);
    assert.equal((await planned({}, {}, request, { api }).finally(() => api.close())).verdict.result, 'PASS');
  });

  for (const path of ['other.js', 'logo.png'])
    it(`a file outside the step is a finding, whatever the lens says: ${path}`, async () => {
      const { open } = await planned(both, { [path]: '{}\n' });
      assert.deepEqual(
        open.map(({ severity, title }) => `${severity}: ${title}`),
        [`Nit: Step 1 does not list ${path}`],
      );
    });
});

describe('a file counts as reviewed', () => {
  const statusOf = ({ audit }) =>
    audit.coverage.files.map(({ status, reason }) => `${status} ${reason}`.trim());

  it('only once the lenses that look for defects have read it', async () => {
    const down = { status: 500 };
    assert.deepEqual(statusOf(await reviewed(cartChange(), { lens: down, 'lens:style': {} })), [
      'unreviewed correctness, bugs, security did not read it',
    ]);
    assert.deepEqual(statusOf(await reviewed(cartChange(), { 'lens:style': down })), ['reviewed']);
  });

  it('and the verdict says so when a team has turned them all off', async () => {
    const config = JSON.stringify({ lenses: { correctness: false, bugs: false, security: false } });
    const { verdict: reached } = await reviewed(cartChange({ '.review/config.json': config }));
    assert.match(reached.rationale, /cart\.js \(no lens that looks for defects is on\)/);
  });
});

/** The oracle knows only the files that it wrote, and what the model server was sent and sent back. */
describe('in any mode, whatever fails', () => {
  const marked = (name, count) => Array.from({ length: count }, (_, i) => `run("${name}_${i}_");\n`).join('');
  const FILES = {
    'src/a.js': marked('a', 50),
    'src/b.js': marked('b', 3),
    'web/c.py': marked('c', 70),
    'yarn.lock': marked('d', 2),
    'gen/e.js': marked('e', 2),
  };
  const planted = finding({ file: 'src/b.js', start_line: 2, excerpt: 'run("b_1_");' });
  const evidence = [{ ...planted, end_line: 2 }];

  const FAULTS = {
    down: { status: 529 },
    key: { status: 401 },
    tooLong: { status: 413 },
    reset: { fault: 'reset' },
    cutOff: { stop: 'max_tokens' },
    refused: { stop: 'refusal' },
    prose: { text: 'All fine.' },
    looksUpForEver: { tools: [{ name: 'list_files', input: {} }] },
  };
  const RULINGS = {
    confirm: {},
    reject: { verdict: 'rejected', evidence },
    bareReject: { verdict: 'rejected' },
    bareLowering: { severity: 'Nit' },
    unsure: { verdict: 'inconclusive' },
  };
  const STAGES = [
    'classify',
    'lens:correctness',
    'lens:bugs',
    'lens:security',
    'lens:style',
    'lens:',
    'verify',
  ];
  const scenario = fc.record({
    mode: fc.constantFrom('quick', 'standard', 'deep'),
    budgets: fc.record({
      partitionTokens: fc.constantFrom(700, 60_000),
      costUsd: fc.constantFrom(9, 9, 9, 0.22),
    }),
    isPlanted: fc.boolean(),
    rulings: fc.array(fc.constantFrom(...Object.keys(RULINGS)), { minLength: 1, maxLength: 3 }),
    // From its `from`th request on, a stage fails so many times.
    faults: fc.array(
      fc.record({
        stage: fc.constantFrom(...STAGES),
        how: fc.constantFrom(...Object.keys(FAULTS)),
        from: fc.nat(1),
        times: fc.constantFrom(1, 2, 99),
      }),
      { maxLength: 2 },
    ),
  });

  it('a pass means that every line was read or is accounted for, and only evidence lowers a confirmed Block', async function () {
    this.timeout(180_000);
    const repository = stagedChange({}, FILES);
    const seen = { passes: 0, confirmed: 0, unfinished: 0 };
    const property = fc.asyncProperty(scenario, async ({ mode, budgets, isPlanted, rulings, faults }) => {
      const [answered, ruled, counts] = [[], [], faults.map(() => 0)];
      let wasRaised = false;
      const answer = (request) => {
        const { task, kind, material } = request;
        const hits = faults.filter(
          ({ stage, from, times }, i) =>
            task.startsWith(stage) && counts[i]++ >= from && counts[i] <= from + times,
        );
        if (hits.length > 0) return FAULTS[hits[0].how];
        answered.push(request);
        if (kind === 'verify') {
          ruled.push(rulings[ruled.length % rulings.length]);
          return verdict(request, RULINGS[ruled.at(-1)]);
        }
        const raises = isPlanted && task === 'lens:bugs' && /<diff[^]*b_1_/.test(material);
        wasRaised ||= raises;
        return raises ? { findings: [planted] } : {};
      };
      const { verdict: reached, open } = await reviewed(
        repository,
        { '*': answer },
        { mode, budgets, exclude: ['gen'] },
      );

      if (ruled.includes('confirm') && !ruled.includes('reject')) {
        seen.confirmed++;
        assert.ok(open.some(({ severity }) => severity === 'Block'));
      }
      if (reached.result !== 'PASS') return void (seen.unfinished += Number(!reached.complete));
      seen.passes++;
      assert.ok(!wasRaised || ruled.includes('reject'));
      for (const [path, text] of Object.entries(FILES).filter(([name]) => !reached.rationale.includes(name)))
        for (const lens of ['correctness', 'bugs', 'security']) {
          const read = answered
            .filter(({ task }) => task === `lens:${lens}`)
            .map(({ material }) => material.split('<diff id')[1])
            .join();
          for (const line of text.trim().split('\n'))
            assert.ok(read.includes(line), `${lens} never read ${path}`);
        }
    });
    await fc.assert(property, {
      seed: Number(process.env.SEED ?? 14),
      numRuns: Number(process.env.RUNS ?? 40),
    });
    assert.ok(
      Object.values(seen).every((count) => count >= 3),
      JSON.stringify(seen),
    );
  });
});
