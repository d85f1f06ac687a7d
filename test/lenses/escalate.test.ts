import assert from 'node:assert/strict';
import { atLine, cartChange, reviewed } from '../support/review';
import { config, specialists, taskOf, why } from './routing';

const ask = (lens, fields) => ({
  lens,
  reason: 'SUSPICION',
  file: 'cart.js',
  start_line: 6,
  end_line: 7,
  ...fields,
});
const rulings = ({ audit }) =>
  audit.coverage.escalations.map(
    ({ from, lens, outcome, detail }) => `${from} > ${lens}: ${outcome}, ${detail}`,
  );

describe('escalations', () => {
  it('grants two rounds, records the rest, and passes on places only', async () => {
    const result = await reviewed(cartChange(config({ lenses: { infrastructure: false } })), {
      'lens:correctness': {
        findings: [atLine(6, { title: 'SUSPICION', rationale: 'SUSPICION' })],
        escalations: [
          ...[' Reliability', 'bugs', 'astrology', 'infrastructure'].map((lens) => ask(lens)),
          ask('api-contract', { reason: '' }),
          ask('api-contract', { file: 'other.js' }),
        ],
      },
      'lens:bugs': { escalations: [ask('reliability', { file: 'SUSPICION' })] },
      'lens:reliability': { escalations: [ask('performance')] },
      'lens:performance': { escalations: [ask('architecture')] },
    });
    assert.deepEqual(rulings(result), [
      'correctness > reliability: granted, round 1',
      'correctness > bugs: repeated, the lens was already chosen',
      'correctness > astrology: refused, there is no such lens',
      "correctness > infrastructure: refused, turned off in the team's config",
      'correctness > api-contract: refused, it gave no reason or no changed file',
      'correctness > api-contract: refused, it gave no reason or no changed file',
      'bugs > reliability: repeated, the lens was already chosen',
      'reliability > performance: granted, round 2',
      'performance > architecture: refused, only 2 rounds are allowed',
    ]);
    assert.deepEqual(specialists(result), ['reliability', 'performance']);
    assert.equal(why(result, 'reliability'), 'correctness asked for it');
    assert.match(taskOf(result, 'reliability'), /cart\.js:6-7/);
    assert.equal(result.api.asked('lens:').length, 7);
    for (const { task, body } of result.api.asked('lens:'))
      assert.ok(!JSON.stringify(body).includes('SUSPICION'), task);
  });

  it('refuses in quick mode and past the lens budget, which is no gap', async () => {
    const repository = cartChange();
    const answers = { 'lens:bugs': { escalations: [ask('reliability')] } };
    const quick = await reviewed(repository, answers, { mode: 'quick' });
    assert.deepEqual(rulings(quick), ['bugs > reliability: refused, quick mode takes no escalations']);
    const full = await reviewed(repository, answers, { budgets: { lenses: 5 } });
    assert.deepEqual(full.audit.limitations, ['The budget of 5 lenses left out reliability.']);
    assert.equal(full.verdict.result, 'PASS');
  });
});
