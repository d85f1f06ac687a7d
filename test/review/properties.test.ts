import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { reachVerdict } from '../../src/findings/verdict';
import { loadFinding } from '../../src/report/audit-finding';
import { verdict } from '../support/fake-api';
import { atLine, cartChange, reviewed } from '../support/review';
import { sampleFinding } from '../support/sample-audit';

const LENSES = ['correctness', 'bugs', 'security', 'test-quality', 'style'];
const REAL = [{ file: 'cart.js', start_line: 6, end_line: 6, excerpt: 'subtotal(items) + discount' }];

const claim = fc.record({
  line: fc.constantFrom(2, 6, 7, 8, 9, 10),
  title: fc.constantFrom('Discount added', 'Discount added wrongly', 'Magic fee', 'Null items'),
  severity: fc.constantFrom('Block', 'Nit', 'FYI'),
  kind: fc.constantFrom('code', 'code', 'code', 'absence'),
  anti_pattern: fc.constantFrom('', '', 'silent-wiring', 'made-up'),
  fault: fc.constantFrom({}, {}, {}, {}, { excerpt: '' }, { excerpt: 'invented()' }, { file: 'nowhere.js' }),
});

const RULINGS = {
  confirm: {},
  quote: { evidence: REAL },
  reject: { verdict: 'rejected', evidence: REAL },
  bareReject: { verdict: 'rejected' },
  bareLowering: { severity: 'FYI' },
  unsure: { verdict: 'inconclusive' },
  fail: undefined,
};

const scenario = fc.record({
  lenses: fc.tuple(...LENSES.map(() => fc.option(fc.array(claim, { maxLength: 4 }), { freq: 8 }))),
  rulings: fc.array(fc.constantFrom(...Object.keys(RULINGS)), { minLength: 4, maxLength: 4 }),
  /** How many candidates further on each is said to repeat. */
  repeats: fc.array(fc.nat(3), { minLength: 4, maxLength: 4 }),
  mode: fc.constantFrom('quick', 'standard', 'standard'),
  budgets: fc.record({
    findingsPerLens: fc.integer({ min: 1, max: 5 }),
    singleVerifiers: fc.nat(3),
    findingsShown: fc.integer({ min: 1, max: 3 }),
  }),
});
const delays = fc.array(fc.nat(40), { minLength: 7, maxLength: 7 });

/** Replies that depend on the request alone, so that only their timing differs between runs. */
function answersFor({ lenses, rulings, repeats }, waits = [0]) {
  let asked = 0;
  const late = (answer) => (request) => ({ ...answer(request), writeMs: waits[asked++ % waits.length] });
  const lens = ({ task }) => {
    const id = task.slice('lens:'.length);
    const claims = lenses[LENSES.indexOf(id)];
    const findings = claims?.map(({ line, fault, ...fields }, i) =>
      atLine(line, { ...fields, ...fault, scenario: `${id}#${i}`, rationale: `${fields.title}.` }),
    );
    return claims === null ? { status: 500 } : { findings: findings ?? [] };
  };
  const verify = (request) => {
    const ids = request.candidateIds;
    const drawn = (choices, id) => choices[parseInt(id[0], 16) % choices.length];
    if (drawn(rulings, ids[0]) === 'fail') return { status: 500 };
    const verifications = verdict(request).verifications.map((one, i) => ({
      ...one,
      ...RULINGS[drawn(rulings, ids[i])],
      same_as: ids[(i + drawn(repeats, ids[i])) % ids.length],
    }));
    return { verifications };
  };
  return { lens: late(lens), verify: late(verify) };
}

describe('for any replies', () => {
  const repository = cartChange();

  it('their order never changes the result, and every candidate is accounted for once', async () => {
    const property = fc.asyncProperty(scenario, delays, delays, async (given, ...timings) => {
      const request = { mode: given.mode, budgets: given.budgets };
      const runs = await Promise.all(
        timings.map((waits) => reviewed(repository, answersFor(given, waits), request)),
      );
      const [first, second] = runs.map(({ audit }) =>
        JSON.stringify({ ...audit, timestamp: '', review_id: '', usage: {} }),
      );
      assert.equal(first, second);

      const [{ all, api, audit }] = runs;
      const ran = LENSES.filter((id) => api.asked(`lens:${id}`).length > 0);
      for (const id of LENSES) {
        const raised = ran.includes(id) ? (given.lenses[LENSES.indexOf(id)]?.length ?? 0) : 0;
        assert.equal(all.filter(({ lens_id }) => lens_id === id).length, raised, id);
      }
      assert.equal(new Set(all.map(({ id }) => id)).size, all.length);
      assert.ok(audit.set_aside.every(({ reason }) => reason));
    });
    await fc.assert(property, { seed: 3, numRuns: 8 });
  });

  it('no duplicates, linter hits, failures or budgets turn an unrefuted Block or a gap into a PASS', async () => {
    const config = "export default [{ rules: { 'no-magic-numbers': 'error' } }];\n";
    const linted = cartChange({ 'eslint.config.mjs': config, '.gitignore': 'node_modules\n' });
    symlinkSync(join(__dirname, '../../node_modules'), linted.path('node_modules'), 'junction');
    const options = fc.record({
      lint: fc.boolean(),
      costUsd: fc.constantFrom(5, 5, 0.19),
      withBlock: fc.boolean(),
    });

    const property = fc.asyncProperty(scenario, options, async (given, { lint, costUsd, withBlock }) => {
      const block = { line: 9, title: 'Magic fee', severity: 'Block', fault: {} };
      // Either bugs raises a real Block that no verifier refutes with a quote, or bugs fails.
      const lenses = given.lenses.with(1, withBlock ? [...(given.lenses[1] ?? []), block] : null);
      const rulings = given.rulings.map((ruling) => (ruling === 'reject' ? 'confirm' : ruling));
      const request = { lint, mode: given.mode, nitThreshold: 99, budgets: { ...given.budgets, costUsd } };
      const { verdict, open } = await reviewed(linted, answersFor({ ...given, lenses, rulings }), request);
      assert.equal(verdict.result, 'NEEDS-WORK');
      assert.ok(!verdict.complete || open.some(({ severity, folded }) => severity === 'Block' && !folded));
    });
    await fc.assert(property, { seed: 5, numRuns: 12 });
  });

  it('the verdict passes exactly when nothing blocks, nothing is missing and nothing is deferred', () => {
    const finding = fc.record({
      severity: fc.constantFrom('Block', 'Nit', 'FYI'),
      status: fc.constantFrom('open', 'duplicate', 'unverified', 'rejected', 'dismissed'),
      confidence: fc.constantFrom('likely', 'verified'),
      lens_id: fc.constantFrom('bugs', 'style', 'maintainability'),
    });
    const property = fc.property(fc.array(finding), fc.nat(1), fc.nat(1), (findings, gaps, deferrals) => {
      const count = (...traits) =>
        findings.filter((one) => traits.every((trait) => Object.values(one).includes(trait))).length;
      const fails = count('open', 'Block') > 0 || count('open', 'Nit', 'verified', 'bugs') >= 2 || gaps > 0;
      const { result } = reachVerdict(
        findings.map((one) => loadFinding(sampleFinding(one))),
        Array(gaps).fill({ kind: 'lens' }),
        deferrals,
        2,
      );
      assert.equal(result, fails ? 'NEEDS-WORK' : deferrals ? 'DEFERRED-TO-UAT' : 'PASS');
    });
    fc.assert(property, { seed: 7, numRuns: 2000 });
  });
});
