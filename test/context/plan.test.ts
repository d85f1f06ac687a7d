import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parseSteps } from '../../src/context/plan-parser';
import { cartChange, reviewed } from '../support/review';

const PLAN = `| Step | Done when |
| --- | --- |
| 1 | the row loses |
| D.6 | [see the details](more%20steps.md#caf%C3%A9) |

### Step 10: Later
- **Done when:** ten is done

### Step 1: Discount
- **Problem:** none is applied
- **Done when:** it is subtracted; tax follows
- **Files:** \`cart.js\`

#### Step by step
Begin with the total.

#### Step 1.1: Rounding
Round last.

### Step 2: Once
### Step 2: Twice
`;

describe('plan steps', () => {
  let repository;
  before(() => {
    const linked = '## Café\n* Done-when: coffee is free\n\n## Tea\n* Done when: never\n';
    const plan = Buffer.from(`\ufeff${PLAN.replaceAll('\n', '\r\n')}`, 'utf16le');
    repository = cartChange({ 'myplan.md': plan, 'more steps.md': linked }, { 'plan.md': 'Other\n' });
  });
  const step = (id) => reviewed(repository, {}, { planStep: `myplan.md:${id}`, mode: 'quick' });
  const clausesOf = ({ audit }) => audit.plan_conformance.done_when.map(({ clause }) => clause);

  it('prefers the heading, keeps its parts, and does not take step 10 for step 1', async () => {
    const result = await step('1');
    assert.equal(result.audit.plan_conformance.format, 'heading');
    assert.deepEqual(clausesOf(result), ['it is subtracted', 'tax follows']);
    assert.deepEqual(result.audit.plan_conformance.files.outside, ['plan.md']);
    const { material } = result.api.asked('lens:plan-conformance')[0];
    assert.match(material, /Begin with the total.*Round last/s);
    assert.doesNotMatch(material, /ten is done|Once/);
  });

  it('reads a table row with the section that it links to', async () => {
    const result = await step('d.6');
    assert.equal(result.audit.plan_conformance.format, 'table');
    assert.deepEqual(clausesOf(result).slice(1), ['coffee is free']);
  });

  it('asks for clarification when a step is missing or given twice', async () => {
    for (const [id, cause] of [
      ['3', /has no step 3/],
      ['2', /step 2 twice, at lines 20 and 21/],
    ]) {
      const lens = (await step(id)).lens('plan-conformance');
      assert.equal(lens.overall_verdict, 'NEEDS-CLARIFICATION');
      assert.match(lens.findings[0].rationale, cause);
    }
  });

  it('finds the same steps however the plan is typed', () => {
    const typing = fc.record({
      ids: fc.shuffledSubarray(['1', '10', '5a', '5', 'D.6', 'A']),
      level: fc.constantFrom('#', '##', '####'),
      word: fc.constantFrom('Step', 'STEP', 'step'),
      after: fc.constantFrom(':', '.', ' -', ' —'),
      bullet: fc.constantFrom('- ', '* ', '+ ', ''),
      field: fc.constantFrom('Done when:', '**Done-when:**', '**DONE WHEN**:'),
      end: fc.constantFrom('\n', '\r\n', '  \n', '\n\n'),
    });
    const property = fc.property(typing, ({ ids, level, word, after, bullet, field, end }) => {
      const lines = ids.flatMap((id) => [
        `${level} ${word} ${id}${after} Title`,
        `${bullet}${field} ${id} works`,
        `${bullet}Files: src/${id}.js`,
      ]);
      assert.deepEqual(
        parseSteps(lines.join(end)).map(({ id, doneWhen, files }) => [id, doneWhen, files]),
        ids.map((id) => [id, [`${id} works`], [`src/${id}.js`]]),
      );
    });
    fc.assert(property, { seed: 7, numRuns: 200 });
  });
});
