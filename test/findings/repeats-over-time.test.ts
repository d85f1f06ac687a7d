import assert from 'node:assert/strict';
import { finding } from '../support/fake-api';
import { scratchFolder, stagedChange } from '../support/repository';
import { atLine, CART, cartChange, dismissIn, quickly, reviewed } from '../support/review';
import { ruling } from './by-title';

const [CAUSE, EFFECT] = ['The discount is added', 'Customers pay too much'];
const start = () => [cartChange(), { outputDir: scratchFolder() }];
const edit = (repository) =>
  repository.stage({ 'cart.js': CART.replace('discount, rate', 'discount, rate = 0') });
const shown = ({ open }) => open.map(({ severity, title }) => `${severity}: ${title}`).sort();
const bugs = (...findings) => ({ 'lens:bugs': { findings } });

describe("whatever a verifier's same_as says", () => {
  it('an undecided Block stays a gap in a plain rerun', async () => {
    const [repository, request] = start();
    const answers = {
      'lens:correctness': { findings: [atLine(6, { title: CAUSE })] },
      ...bugs(atLine(8, { title: EFFECT, severity: 'Nit' })),
      verify: ruling({ [CAUSE]: { verdict: 'inconclusive', same_as: EFFECT } }),
    };
    const first = await reviewed(repository, answers, request);
    assert.equal(first.verdict.complete, false);
    const second = await reviewed(repository, answers, request);
    assert.deepEqual([second.verdict.result, second.verdict.complete], ['NEEDS-WORK', false]);
  });

  it('an undecided Block is not swallowed by a far, carried Nit', async () => {
    const [repository, request] = start();
    await reviewed(repository, bugs(atLine(5, { title: EFFECT, severity: 'Nit' })), request);
    edit(repository);
    const second = await reviewed(
      repository,
      {
        ...bugs(atLine(10, { title: CAUSE })),
        verify: ruling({ [CAUSE]: { verdict: 'inconclusive', same_as: EFFECT } }),
      },
      request,
    );
    assert.deepEqual([second.verdict.result, second.verdict.complete], ['NEEDS-WORK', false]);
  });

  it('a standing Block is not lowered by an inconclusive ruling', async () => {
    const [repository, request] = start();
    await reviewed(repository, bugs(atLine(6, { title: CAUSE })), request);
    const second = await reviewed(
      repository,
      {
        ...bugs(atLine(6, { title: CAUSE, severity: 'Nit' }), atLine(10, { title: EFFECT, severity: 'Nit' })),
        verify: ruling({
          [CAUSE]: { verdict: 'inconclusive', same_as: EFFECT },
          [EFFECT]: { evidence: [atLine(10)] },
        }),
      },
      request,
    );
    assert.equal(second.verdict.result, 'NEEDS-WORK', shown(second).join());
  });

  for (const line of [10, 6])
    it(`a carried Block that names the new wording is not doubled (line ${line})`, async () => {
      const [repository, request] = start();
      await quickly(repository, bugs(atLine(5, { title: CAUSE })), request);
      edit(repository);
      const second = await quickly(
        repository,
        {
          ...bugs(atLine(line, { title: EFFECT })),
          verify: ruling({ [CAUSE]: { same_as: EFFECT } }),
        },
        request,
      );
      assert.equal(second.open.length, 1, shown(second).join());
    });

  it('the two ends of a contract in two parts are one Block', async () => {
    const padding = (name) => Array.from({ length: 60 }, (_, i) => `const ${name}${i} = ${i};\n`).join('');
    const ends = {
      'server/order.js': finding({
        file: 'server/order.js',
        start_line: 61,
        excerpt: 'reply.amountCents = euros * 100;',
        title: CAUSE,
      }),
      'web/total.js': finding({
        file: 'web/total.js',
        start_line: 61,
        excerpt: 'show(order.amountCents + " EUR");',
        title: EFFECT,
      }),
    };
    const files = Object.fromEntries(
      Object.values(ends).map(({ file, excerpt }, i) => [file, `${padding('pad' + 'ab'[i])}${excerpt}\n`]),
    );
    const result = await quickly(
      stagedChange({}, files),
      {
        'lens:correctness': ({ material }) => ({
          findings: /<diff id="\w+">\n=== server/.test(material) ? [ends['server/order.js']] : [],
        }),
        'lens:bugs': ({ material }) => ({
          findings: /<diff id="\w+">\n=== web/.test(material) ? [ends['web/total.js']] : [],
        }),
        verify: ruling({ [EFFECT]: { same_as: CAUSE }, [CAUSE]: { same_as: EFFECT } }),
      },
      { budgets: { partitionTokens: 700 } },
    );
    assert.equal(result.open.length, 1, shown(result).join());
  });

  it('a quick rerun does not split a merged Nit for good', async () => {
    const [repository, request] = start();
    const answers = {
      'lens:correctness': { findings: [atLine(6, { title: CAUSE, severity: 'Nit' })] },
      ...bugs(atLine(7, { title: EFFECT, severity: 'Nit' })),
      verify: ruling({ [EFFECT]: { same_as: CAUSE } }),
    };
    const counts = [];
    for (const mode of ['standard', 'quick', 'standard'])
      counts.push((await reviewed(repository, answers, { ...request, mode })).open.length);
    assert.deepEqual(counts, [1, 1, 1]);
  });

  it('a Block is not put under a dismissal when two verifiers disagree', async () => {
    const [repository, request] = start();
    const OLD = 'Sign of the rebate';
    const first = await reviewed(repository, bugs(atLine(6, { title: OLD })), request);
    await dismissIn(first, first.open[0], { reason: 'It is negative.' });
    const OTHER = 'The fee is charged on empty carts';
    const second = await reviewed(
      repository,
      {
        ...bugs(atLine(6, { title: CAUSE }), atLine(9, { title: OTHER })),
        verify: (r) =>
          ruling({
            [CAUSE]: { same_as: OLD },
            [OTHER]: {
              same_as: /second verifier|verifiers disagree/.test(r.instruction) ? undefined : CAUSE,
            },
          })(r),
      },
      { ...request, mode: 'deep' },
    );
    assert.deepEqual([second.verdict.result, shown(second)], ['NEEDS-WORK', [`Block: ${OTHER}`]]);
  });

  it('a merge keeps each claim once, and the pattern tag', async () => {
    const result = await quickly(cartChange(), {
      'lens:correctness': {
        findings: [atLine(6, { title: CAUSE, rationale: 'WHY-CAUSE', anti_pattern: 'injection-as-data' })],
      },
      ...bugs(atLine(10, { title: EFFECT, rationale: 'WHY-EFFECT' })),
      verify: ruling({ [CAUSE]: { same_as: EFFECT } }),
    });
    const text = JSON.stringify(result.audit);
    assert.deepEqual(
      [result.all.map(({ title }) => title).sort(), text.includes('WHY-CAUSE'), result.open[0].anti_pattern],
      [[EFFECT, CAUSE], true, 'injection-as-data'],
    );
  });

  it('a Block is not doubled when its carried twin is undecided', async () => {
    const [repository, request] = start();
    await quickly(repository, bugs(atLine(5, { title: CAUSE })), request);
    edit(repository);
    const second = await quickly(
      repository,
      {
        ...bugs(atLine(10, { title: EFFECT })),
        verify: ruling({ [EFFECT]: { same_as: CAUSE }, [CAUSE]: { verdict: 'inconclusive' } }),
      },
      request,
    );
    assert.equal(second.open.length, 1, shown(second).join());
  });
});

describe('a confirmed Nit', () => {
  it('stays confirmed in a quick review of the same code', async () => {
    const [repository, answers] = [
      cartChange(),
      { 'lens:bugs': { findings: [atLine(6, { severity: 'Nit' })] } },
    ];
    await reviewed(repository, answers, { outputDir: undefined });
    const { open } = await reviewed(repository, answers, { outputDir: undefined, mode: 'quick' });
    assert.deepEqual(
      open.map(({ confidence }) => confidence),
      ['verified'],
    );
  });
});
