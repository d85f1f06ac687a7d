import assert from 'node:assert/strict';
import { reviewOf } from '../../src/report/audit-codec';
import { headline } from '../../src/report/review';
import { verdict } from '../support/fake-api';
import { stagedChange } from '../support/repository';
import { atLine, cartChange, reviewed } from '../support/review';

const nits = (...lines) => ({
  findings: lines.map((line) => atLine(line, { severity: 'Nit', title: `Problem${line}` })),
});
const deferral = (reason, fields = {}) => ({
  reason,
  needs_verification: `Check: ${reason}`,
  recommended_commands: ['npm start'],
  file: 'cart.js',
  start_line: 6,
  end_line: 6,
  ...fields,
});

describe('the verdict', () => {
  const repository = cartChange();

  it('needs work at the Nit threshold, which style does not count towards', async () => {
    const resultOf = async (answers, request) =>
      (await reviewed(repository, answers, request)).verdict.result;
    assert.equal(await resultOf({ 'lens:bugs': nits(6, 7), 'lens:style': nits(8, 9) }), 'PASS');
    assert.equal(await resultOf({ 'lens:bugs': nits(6, 7, 8) }), 'NEEDS-WORK');
    assert.equal(await resultOf({ 'lens:bugs': nits(6, 7, 8) }, { nitThreshold: 4 }), 'PASS');
    assert.equal(await resultOf({ 'lens:bugs': nits(6, 7, 8) }, { mode: 'quick' }), 'PASS');
  });

  it('lets maintainability never block, whatever its verifier says', async () => {
    const answers = {
      'lens:maintainability': { findings: [atLine(6)] },
      verify: (request) => verdict(request, { severity: 'Block' }),
    };
    const { open, verdict: result } = await reviewed(repository, answers, { specialists: true });
    assert.deepEqual([open[0].severity, result.result], ['Nit', 'PASS']);
  });

  it('merges deferrals, numbers them in lens order, and drops one that cites no changed code', async () => {
    const { audit, all } = await reviewed(repository, {
      'lens:correctness': { deferrals: [deferral('The card reader needs hardware')], delayMs: 50 },
      'lens:bugs': {
        deferrals: [deferral('Checkout is behind a login'), deferral('The card reader needs real hardware')],
      },
      'lens:style': { deferrals: [deferral('Anything', { file: 'nowhere.js' })] },
    });
    assert.deepEqual(
      audit.deferred_uat_items.map((item) => [item.uat_id, item.covered_lenses]),
      [
        ['M1', ['correctness', 'bugs']],
        ['M2', ['bugs']],
      ],
    );
    assert.deepEqual(
      [headline(reviewOf(audit)), audit.aggregated_verdict.assessment, all],
      ['DEFERRED-TO-UAT', 'Correct', []],
    );
    assert.match(audit.limitations.join(), /A deferral by style was dropped/);
  });

  it('names both a Block and a deferral in the headline', async () => {
    const { audit } = await reviewed(repository, {
      'lens:bugs': { findings: [atLine(6)], deferrals: [deferral('A login')] },
    });
    assert.equal(headline(reviewOf(audit)), 'NEEDS-WORK + DEFERRED-TO-UAT');
  });

  it('is incomplete with no model, and says how to add one', async () => {
    const { verdict, audit, lens } = await reviewed(repository, null);
    assert.deepEqual(
      [verdict.result, verdict.assessment, lens('bugs').failure_reason],
      ['NEEDS-WORK', 'Unable to verify', 'no_model'],
    );
    assert.equal(audit.gaps.length, 1);
    assert.match(audit.gaps[0].message, /No model ran.*ANTHROPIC_API_KEY/);
  });

  it('passes a change of excluded files alone without a request, but not one of unreviewed source', async () => {
    const excluded = await reviewed(stagedChange({}, { 'package-lock.json': '{}\n' }));
    assert.deepEqual([excluded.verdict.result, excluded.api.requests.length], ['PASS', 0]);
    const unreviewed = await reviewed(stagedChange({}, { 'big.py': 'value = 123456789\n'.repeat(70_000) }));
    assert.deepEqual(
      [unreviewed.verdict.complete, unreviewed.lens('bugs').overall_verdict],
      [false, 'NO-EVIDENCE'],
    );
  });
});

describe('plan conformance', () => {
  const plan =
    '### Step 2: Discounts\n- **Done when:** totals take a discount; totals are never negative\n- **Files:** `cart.js`\n';
  const repository = cartChange({ 'plan.md': plan });
  const clauses = (secondMet) => [
    { clause: 'totals take a discount', met: true, file: 'cart.js', line: 6 },
    { clause: 'totals are never negative', met: secondMet, file: '', line: 0 },
  ];

  it('gives the three verdicts, clause by clause', async () => {
    const { audit, lens } = await reviewed(
      repository,
      { 'lens:plan-conformance': { plan_clauses: clauses(true) } },
      { planStep: 'plan.md:2' },
    );
    assert.equal(lens('plan-conformance').overall_verdict, 'PASS');
    assert.deepEqual(audit.plan_conformance, {
      format: 'heading',
      done_when: [
        { clause: 'totals take a discount', met: true, file_line: 'cart.js:6' },
        { clause: 'totals are never negative', met: true, file_line: null },
      ],
      files: { declared: ['cart.js'], outside: [], honoured: true },
      out_of_scope: [],
    });
  });

  it('blocks on an unmet clause or extra work even when the lens raises no finding', async () => {
    const answer = { plan_clauses: clauses(false), out_of_scope: ['shipping fees'] };
    const { open } = await reviewed(
      repository,
      { 'lens:plan-conformance': answer },
      { planStep: 'plan.md:2' },
    );
    assert.deepEqual(open.map(({ severity, title }) => `${severity} ${title}`).sort(), [
      'Block Done-when not met: totals are never negative',
      'Block Outside step 2: shipping fees',
    ]);
  });

  it('needs clarification, with one Block, for a step that is not there', async () => {
    const { lens, verdict, api } = await reviewed(repository, {}, { planStep: 'plan.md:20' });
    const { overall_verdict, findings } = lens('plan-conformance');
    assert.deepEqual(
      [overall_verdict, findings.map(({ severity }) => severity), verdict.complete],
      ['NEEDS-CLARIFICATION', ['Block'], false],
    );
    assert.match(findings[0].rationale, /no step 20\. It has 2/);
    assert.equal(api.asked('lens:plan').length, 0);
  });
});
