import assert from 'node:assert/strict';
import { stagedChange } from '../support/repository';
import { reviewed } from '../support/review';

const PLAN = '### Step 1: Totals\n\n- Done when: totals add up\n- Files: `src/cart.js`, `src/Tax.java`\n';

async function check(paths, expected) {
  const files = Object.fromEntries(paths.map((path) => [path, `// ${path}\n`]));
  const { all } = await reviewed(stagedChange({ 'plan.md': PLAN }, files), null, { planStep: 'plan.md:1' });
  assert.deepEqual(
    all.map(({ title, file_line, related }) => [title, file_line, ...related.map((one) => one.file_line)]),
    expected,
  );
}

describe('outside-plan-files', () => {
  it('names all unlisted files in one hit', () =>
    check(
      ['src/cart.js', 'src/mail.js', 'test/mail.test.js'],
      [['Step 1 does not list src/mail.js, test/mail.test.js', 'src/mail.js:1', 'test/mail.test.js:1']],
    ));

  it('leaves listed files, their tests and lockfiles', () =>
    check(['src/cart.js', 'test/cart.test.js', 'tests/test_cart.py', 'test/TaxTest.java', 'yarn.lock'], []));
});
