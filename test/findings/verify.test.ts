import assert from 'node:assert/strict';
import { startFakeApi, verdict } from '../support/fake-api';
import { scratchFolder } from '../support/repository';
import { atLine, CART, cartChange, quickly, reviewed } from '../support/review';

const REAL = [{ file: 'cart.js', start_line: 2, end_line: 2, excerpt: 'sum + item.price' }];
const INVENTED = [{ ...REAL[0], excerpt: 'if (!items) return 0;' }];
const BLOCK = { 'lens:bugs': { findings: [atLine(6)] } };
const rules = (fields) => (request) => verdict(request, fields);

describe('verification', () => {
  const repository = cartChange();

  for (const [name, answer, expected] of [
    ['a confirmation', rules({}), ['open', 'Block', 'confirmed', 'Incorrect']],
    [
      'a rejection with a real quote',
      rules({ verdict: 'rejected', evidence: REAL }),
      ['rejected', 'Block', 'rejected', 'Correct'],
    ],
    [
      'a rejection with no quote',
      rules({ verdict: 'rejected' }),
      ['unverified', 'Block', 'inconclusive', 'Unable to verify'],
    ],
    [
      'a rejection with an invented quote',
      rules({ verdict: 'rejected', evidence: INVENTED }),
      ['unverified', 'Block', 'inconclusive', 'Unable to verify'],
    ],
    [
      'a rejection that quotes a bracket',
      rules({ verdict: 'rejected', evidence: [{ ...REAL[0], excerpt: '}' }] }),
      ['unverified', 'Block', 'inconclusive', 'Unable to verify'],
    ],
    [
      'a lowering with a real quote',
      rules({ severity: 'Nit', evidence: REAL }),
      ['open', 'Nit', 'confirmed', 'Correct with non-blocking issues'],
    ],
    [
      'a lowering with no quote',
      rules({ severity: 'Nit' }),
      ['unverified', 'Block', 'inconclusive', 'Unable to verify'],
    ],
    [
      'an inconclusive answer',
      rules({ verdict: 'inconclusive' }),
      ['unverified', 'Block', 'inconclusive', 'Unable to verify'],
    ],
    ['grade C', rules({ evidence_grade: 'C' }), ['unverified', 'Block', 'inconclusive', 'Unable to verify']],
    [
      'an answer about another candidate',
      rules({ candidate_id: 'other' }),
      ['unverified', 'Block', 'failed', 'Unable to verify'],
    ],
    ['two failures', { status: 500 }, ['unverified', 'Block', 'failed', 'Unable to verify']],
    ['one failure', [{ status: 500 }, {}], ['open', 'Block', 'confirmed', 'Incorrect']],
  ]) {
    it(`rules on a Block after ${name}`, async () => {
      const { all, verdict } = await quickly(repository, { ...BLOCK, verify: answer });
      assert.deepEqual([all[0].status, all[0].severity, all[0].claim_check, verdict.assessment], expected);
      assert.equal(verdict.result === 'PASS', verdict.assessment.startsWith('Correct'));
    });
  }

  it('confirms a trivial Nit as FYI, keeps only real evidence, and sends no FYI to a verifier', async () => {
    const findings = [atLine(6, { severity: 'Nit' }), atLine(9, { severity: 'FYI', title: 'A fee' })];
    const { open, api } = await reviewed(repository, {
      'lens:bugs': { findings },
      verify: rules({ severity: 'FYI', evidence: [...REAL, ...INVENTED] }),
    });
    assert.deepEqual(
      open.map((one) => [one.severity, one.confidence]),
      [
        ['FYI', 'verified'],
        ['FYI', 'uncertain'],
      ],
    );
    assert.deepEqual(open[0].verification.evidence, [
      { file_line: 'cart.js:2', excerpt: 'sum + item.price' },
    ]);
    assert.equal(api.asked('verify').length, 1);
  });

  it('lets only a high impact, a pattern or an unmet requirement make a new Block', async () => {
    const severityOf = async (claim, said, request?) =>
      (
        await reviewed(
          repository,
          {
            'lens:bugs': { findings: [atLine(6, claim)] },
            verify: (asked) => verdict(asked, { evidence: REAL, ...said }),
          },
          request,
        )
      ).open[0].severity;
    assert.equal(await severityOf({}, { impact: 'medium' }), 'Nit');
    assert.equal(await severityOf({}, { impact: 'medium', evidence: [] }), 'Block');
    assert.equal(await severityOf({ anti_pattern: 'silent-wiring' }, { impact: 'medium' }), 'Block');
    assert.equal(await severityOf({ kind: 'absence' }, { impact: 'low' }), 'Block');
    assert.equal(await severityOf({}, { impact: 'high' }), 'Block');
    assert.equal(await severityOf({}, { impact: 'medium' }, { outputDir: undefined }), 'Block', 'it stood');
  });

  it('says so when the impact, and not the verifier, lowered a Block', async () => {
    const verify = (asked) => verdict(asked, { evidence: REAL, impact: 'medium' });
    const { open } = await reviewed(repository, { ...BLOCK, verify });
    assert.match(JSON.stringify(open[0]), /Lowered to Nit: the verifier rated its impact medium/);
  });

  it("verifies on sonnet, or on the finder's tier if that is higher", async () => {
    const style = { 'lens:style': { findings: [atLine(9, { severity: 'Nit', title: 'A fee' })] } };
    const modelsFor = async (answers) =>
      (await reviewed(repository, answers, { modelOverrides: { bugs: 'opus' } })).api
        .asked('verify')
        .map(({ body }) => body.model);
    assert.deepEqual(await modelsFor(style), ['claude-sonnet-5-6']);
    assert.deepEqual(await modelsFor({ ...style, ...BLOCK }), ['claude-opus-5-6']);
  });

  const four = [6, 7, 8, 9].map((line) =>
    atLine(line, { title: `Problem${line}`, severity: line < 8 ? 'Block' : 'Nit' }),
  );

  it('verifies only Blocks in quick mode, in one call', async () => {
    const { api, open, audit } = await reviewed(
      repository,
      { 'lens:bugs': { findings: four } },
      { mode: 'quick' },
    );
    assert.deepEqual(
      api.asked('verify').map(({ candidateIds }) => candidateIds.length),
      [2],
    );
    assert.deepEqual(
      open.map((one) => one.claim_check),
      ['confirmed', 'confirmed', 'not_run', 'not_run'],
    );
    assert.match(audit.limitations.join(), /2 Nits went unchecked/);
  });

  it('batches what is past the verifier budget, and asks again about one that a batch skipped', async () => {
    const verify = (request) => ({ verifications: verdict(request).verifications.slice(0, 2) });
    const { api, open } = await reviewed(
      repository,
      { 'lens:bugs': { findings: four }, verify },
      { budgets: { singleVerifiers: 1 } },
    );
    assert.deepEqual(
      api
        .asked('verify')
        .map(({ candidateIds }) => candidateIds.length)
        .sort(),
      [1, 1, 3],
    );
    assert.equal(open.length, 4);
  });

  it('limits and folds Nits by budget, says so, and never a Block', async () => {
    const { audit, open } = await reviewed(
      repository,
      { 'lens:bugs': { findings: four } },
      { budgets: { findingsPerLens: 1 } },
    );
    assert.deepEqual([open.length, audit.set_aside.length], [2, 2]);
    assert.match(audit.limitations.join(), /budget of findings per lens left 2 findings unverified/);
    const shown = await reviewed(
      repository,
      { 'lens:bugs': { findings: four } },
      { budgets: { findingsShown: 1 } },
    );
    assert.deepEqual(
      shown.open.map(({ folded }) => folded),
      [undefined, undefined, true, true],
    );
  });

  it('asks a second verifier about a Block in deep mode, and a third only on disagreement', async () => {
    const reject = rules({ verdict: 'rejected', evidence: REAL });
    const outcome = async (verify) => {
      const { api, all } = await reviewed(repository, { ...BLOCK, verify }, { mode: 'deep' });
      return [api.asked('verify').length, all[0].status];
    };
    assert.deepEqual(await outcome({}), [2, 'open']);
    assert.deepEqual(await outcome([reject, {}, {}]), [3, 'open']);
    assert.deepEqual(await outcome([{}, reject, reject]), [3, 'rejected']);
  });

  it('asks again, past the cache, about what was left undecided', async () => {
    const api = await startFakeApi({ ...BLOCK, verify: [rules({ verdict: 'inconclusive' }), {}] });
    const request = { cacheDir: scratchFolder() };
    await reviewed(repository, null, request, { api });
    const retry = await reviewed(repository, null, request, { api });
    await api.close();
    assert.deepEqual([retry.audit.usage.requests, retry.open.length], [1, 1]);
  });
});

describe('Blocks of the last review', () => {
  const afterBlock = async () => {
    const [repository, request] = [cartChange(), { outputDir: scratchFolder() }];
    const first = await quickly(repository, BLOCK, request);
    return {
      repository,
      first,
      again: (answers = {}, more = {}) => quickly(repository, answers, { ...request, ...more }),
    };
  };

  it('stand when no lens repeats them, even after an edit above and a failed review', async () => {
    const { repository, first, again } = await afterBlock();
    repository.stage({ 'cart.js': `// Prices are in cents.\n${CART}` });
    assert.equal((await again({ verify: { status: 500 } })).verdict.complete, false);
    const { open } = await again();
    assert.deepEqual(
      open.map((one) => [one.id, one.source, one.file_line]),
      [[first.open[0].id, 'carried', 'cart.js:7']],
    );
  });

  it('count once when a lens does repeat them', async () => {
    const { again } = await afterBlock();
    assert.equal((await again(BLOCK)).all.length, 1);
  });

  it('stand while uncommitted, though out of scope', async () => {
    const { repository, again } = await afterBlock();
    repository.write({ 'other.js': 'export const other = 1;\n' });
    assert.equal((await again({}, { scope: { kind: 'working' } })).open.length, 1);
  });

  it('go when their code is removed, when it is committed, on another branch, and when rejected', async () => {
    const moves = [
      (repository) => repository.stage({ 'cart.js': CART.replace(/.*\+ discount;\n/, '') }),
      (repository) => repository.commit().stage({ 'other.js': 'export const other = 1;\n' }),
      (repository) => {
        repository.commit().git('checkout', '-q', '-b', 'other', 'HEAD~');
        repository.stage({ 'other.js': 'export const other = 1;\n' });
      },
      (_, again) => again({ verify: rules({ verdict: 'rejected', evidence: REAL }) }),
    ];
    for (const move of moves) {
      const { repository, again } = await afterBlock();
      await move(repository, again);
      assert.deepEqual((await again()).all, []);
    }
  });
});
