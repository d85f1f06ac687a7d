import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { projectRoot } from '../support/packaged';
import { Repository } from '../support/repository';
import { useWorkbenchWithKey } from '../support/workbench';
import { AFTER, BEFORE, WRONG_SIGN } from './cart';

const PLAN =
  '### Step 2: Discounts\n\n- Done when: totals take a discount; a total is never negative\n- Files: `cart.js`\n';
const ESLINT =
  "export default [{ rules: { 'no-restricted-syntax': ['error', 'BinaryExpression[operator=\"*\"]'] } }];\n";

describe('"Review…", as a user', function () {
  this.timeout(180_000);
  let editor, repository;

  useWorkbenchWithKey(async (workbench) => {
    editor = workbench;
    const before = {
      ...BEFORE,
      'plan.md': PLAN,
      'notes.md': '# Notes\n',
      'eslint.config.mjs': ESLINT,
      '.gitignore': 'node_modules\n',
    };
    repository = new Repository().commit(before).commit(AFTER, 'Apply the discount');
    repository.write({ '.review-deep/.gitignore': '*\n', '.review-deep/earlier.md': PLAN });
    symlinkSync(join(projectRoot, 'node_modules'), repository.path('node_modules'), 'junction');
    await editor.open(repository.root);
  });

  it('reviews a chosen commit against a chosen plan step, then offers the linters and runs them', async () => {
    editor.api.answers['lens:bugs'] = { findings: [WRONG_SIGN] };
    editor.api.answers['lens:plan-conformance'] = {
      plan_clauses: [
        { clause: 'totals take a discount', met: true, file: 'cart.js', line: 2 },
        { clause: 'a total is never negative', met: false },
      ],
    };

    await editor.command('Review Deep: Review…');
    await editor.row('A commit…').waitFor();
    await editor.screenshot('picker');
    await editor.choose('A commit…', 'Apply the discount');
    await editor.quickInput.getByText(`How to review ${basename(repository.root)}`).waitFor();
    await editor.choose('Plan step…');
    await editor.row('plan.md').waitFor();
    assert.equal(await editor.quickInput.locator('.monaco-list-row').count(), 1);
    await editor.choose('plan.md', 'Step 2', 'Start the review');
    const clauses = editor.panel.getByText('Done when: 1 of 2 met');
    await clauses.scrollIntoViewIfNeeded();
    await editor.screenshot('plan');
    assert.match(editor.api.asked('lens:bugs')[0].material, /^<intent id="\w+">\nApply the discount\n/);

    await editor.told('Their configs can run code', 'Run linters');
    repository.stage({ 'rate.js': 'export const rate = 2 * 3;\n' });
    await editor.review();
    await editor.panel
      .getByText(/Already-flagged by eslint no-restricted-syntax/)
      .first()
      .waitFor();
  });
});
