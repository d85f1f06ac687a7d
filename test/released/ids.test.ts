import assert from 'node:assert/strict';
import { stagedChange } from '../support/repository';
import { assertKeeps } from './pinned';
import { auditOf, findingAt } from './scripted';

// Dismissals, SARIF alerts and scripts hold these ids. audit.test.ts pins those of the other kinds of finding.

describe("0.1.0's finding ids, on a first review", () => {
  const files = {
    'api.js': `export async function user(id) {
  const res = await fetch('/users/' + id);
  return res.json();
}

export function cost(item) {
  return item.price + 1;
}

export function label(item) {
  return item.name.trim() + item.sku;
}

export async function order(id) {
  const res = await fetch('/orders/' + id);
  return res.json();
}
`,
  };

  /** Raises each `[line, category, title]` through one lens, and gives the ids in the same order. */
  async function idsOf(...claims) {
    const raised = claims.map(([line, category, title]) =>
      findingAt(files, 'api.js', line, { category, title, rationale: `${title}.` }),
    );
    const { findings } = await auditOf(stagedChange({}, files), { 'lens:bugs': { findings: raised } });
    return raised.map(({ title }) => findings.find((one) => one.title === title)?.id);
  }

  const FIRST_TWIN = [3, 'error-handling', 'A missing user is parsed as one'];
  const SECOND_TWIN = [16, 'error-handling', 'Failed order requests go unnoticed'];

  it('tells twin lines apart', async () => {
    assert.deepEqual(await idsOf(FIRST_TWIN, SECOND_TWIN), ['1f56d221e094', '7ba0299231a6']);
  });

  it('gives the second twin the same id when it is raised alone, in other words', async () => {
    assert.deepEqual(await idsOf(SECOND_TWIN.with(2, 'The status is never read')), ['7ba0299231a6']);
  });

  it('tells two problems on one line apart, by category or else by a suffix', async () => {
    const ids = await idsOf(
      [7, 'logic', 'Price may be a string'],
      [7, 'logic', 'Quantity is ignored'],
      [11, 'null-access', 'Name may be missing'],
      [11, 'logic', 'No space comes before the code'],
    );
    assert.deepEqual(ids, ['b19223ed0445-5fca', 'b19223ed0445-43cc', '41a80e93e714', '0712564c1590']);
  });

  it('keeps the id of a deleted file that another imports', async () => {
    const repository = stagedChange(
      {
        'money.js': 'export function round(amount) {\n  return Math.round(amount);\n}\n',
        'cart.js': "import { round } from './money.js';\n\nexport const total = (amount) => round(amount);\n",
      },
      { 'money.js': null },
    );
    const { findings } = await auditOf(repository);
    assertKeeps(findings, [{ id: '0399fd3d89b9' }]);
  });
});
