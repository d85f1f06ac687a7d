import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { eventually } from '../support/eventually';
import { finding } from '../support/fake-api';
import { stagedChange } from '../support/repository';
import { useWorkbenchWithKey } from '../support/workbench';
import { AFTER, BEFORE, CART, DEFERRAL, NIT, verifier, WRONG_SIGN } from './cart';

const NO_LIMIT = finding({
  title: 'A rate above one gives money away',
  rationale: 'Nothing limits the rate, so the total can be negative.',
  file: 'cart.js',
  start_line: 2,
  excerpt: 'amount * rate',
});
const REASON = 'Rates are fractions everywhere';
const V3 = {
  timestamp: '2025-11-03T08-15-00',
  plan_step: null,
  skill_version: 'v3',
  invocation: {},
  lens_verdicts: [
    {
      lens_id: 'bugs',
      overall_verdict: 'NEEDS-WORK',
      findings: [
        { severity: 'Block', file_line: '../outside.js:1', excerpt: 'x', rationale: 'An old complaint.' },
      ],
    },
  ],
  aggregated_verdict: { result: 'NEEDS-WORK' },
  model_tiers_used: {},
  deferred_uat_items: [],
};

// The steps share one window, and each starts where the last one ended.
describe('A morning with the packaged extension', function () {
  this.timeout(180_000);

  let editor, repository;
  const code = (text) =>
    editor.page.locator('.monaco-editor[data-uri$="/cart.js"] .view-line', { hasText: text }).first();
  const ticked = () => editor.button('Passed: M1', { pressed: true });

  useWorkbenchWithKey(async (workbench) => {
    editor = workbench;
    repository = stagedChange(BEFORE, AFTER);
    await editor.open(repository.root);
  });

  beforeEach(function () {
    if (this.currentTest.parent.tests.some(({ state }) => state === 'failed')) this.skip();
  });

  it('reviews, and shows the findings in the code, the panel, the view and the status bar', async () => {
    editor.api.answers['lens:bugs'] = { findings: [WRONG_SIGN], deferrals: [DEFERRAL] };
    editor.api.answers['lens:style'] = { findings: [NIT] };
    await editor.openFile('cart.js');
    await editor.review();
    await editor.inPanel(DEFERRAL.reason).waitFor();
    await editor.status('Review: 1 Block, 1 Nit').waitFor();
    await editor.command('Source Control: Focus on Review Findings View');
    await editor.treeRow('Review Findings', WRONG_SIGN.title).click();
    await editor.thread(WRONG_SIGN.title).waitFor();
    await editor.screenshot('morning-thread');
  });

  it('applies a fix from its thread, and undoes it', async () => {
    await editor.thread(WRONG_SIGN.title).getByRole('button', { name: 'Apply fix' }).click();
    await code('amount - discount').waitFor();
    await editor.told('not staged yet');
    await editor.inPanel('Fix applied').waitFor();
    await eventually(async () =>
      assert.equal(await editor.page.locator('.comment-range-glyph.comment-thread').count(), 1),
    );
    await editor.screenshot('morning-fixed');
    await editor.page.keyboard.press('ControlOrMeta+z');
    await code('amount + discount').waitFor();
    await editor.button(`Apply fix: ${WRONG_SIGN.title}`).waitFor();
    await editor.markers('error').waitFor();
  });

  it('dismisses a finding with a reason, and ticks a UAT item', async () => {
    await editor.button(`Dismiss: ${NIT.title}`).click();
    await editor.answer('Dismiss finding', REASON);
    await editor.told('Dismissed');
    await editor.markers('warning').waitFor({ state: 'detached' });
    await editor.command('Notifications: Clear All Notifications');
    await editor.button('Passed: M1').click();
    await ticked().waitFor();
    await editor.screenshot('morning-checklist');
  });

  it('has everything as it was left after a reload', async () => {
    await editor.reload();
    await ticked().waitFor();
    await editor.markers('error').waitFor();
    await editor.status(/Review: 1 Block$/).waitFor();
    await editor.treeRow('Review Findings', 'Dismissed').waitFor();
    assert.equal(await editor.markers('warning').count(), 0);
  });

  it('goes out of date when the fix is staged', async () => {
    await editor.button(`Apply fix: ${WRONG_SIGN.title}`).click();
    await code('amount - discount').waitFor();
    await editor.command('File: Save All');
    const fixed = CART.replace('+ discount', '- discount');
    await eventually(() => assert.equal(readFileSync(repository.path('cart.js'), 'utf8'), fixed));
    repository.stage();
    await editor.status('Review: out of date').waitFor();
  });

  it('reviews again: one finding is new, one resolved, and the dismissed one stays away', async () => {
    const title = 'The unit of the rate is unclear';
    editor.api.answers['lens:bugs'] = { findings: [NO_LIMIT], deferrals: [DEFERRAL] };
    editor.api.answers['lens:style'] = { findings: [{ ...NIT, title }] };
    editor.api.answers.verify = verifier({
      mended: WRONG_SIGN.title,
      by: 'return amount - discount;',
      repeats: { [title]: NIT.title },
    });
    await editor.button('Review again').click();
    await editor.inPanel('1 new, 1 resolved since the last review').waitFor();
    await editor.panel.getByRole('region', { name: 'Resolved' }).getByText(WRONG_SIGN.title).waitFor();
    await editor.status(/Review: 1 Block$/).waitFor();
    await ticked().waitFor();
    await editor.command('Notifications: Clear All Notifications');
    await editor.screenshot('morning-again');
  });

  it('opens the earlier report from History, leaves the markers, and keeps it over a reload', async () => {
    await editor.command('Source Control: Focus on Review History View');
    await editor
      .treeRow('Review History', 'Today')
      .getByText(/\$\d.* · 0 of \d claims? disproved/)
      .waitFor();
    await editor.openFromHistory(editor.treeRow('Review History', 'staged changes').last());
    await editor.screenshot('morning-history');
    await editor.reload();
    await editor.inPanel('Saved report').waitFor();
    await ticked().waitFor();
    await editor.panel.locator('summary', { hasText: 'Dismissed' }).click();
    await editor.inPanel(REASON).waitFor();
    await editor.markers('error').waitFor();
    await editor.treeRow('Review Findings', NO_LIMIT.title).waitFor();
    await editor.button('Show latest').click();
    await editor.inPanel(NO_LIMIT.title).waitFor();
  });

  it('exports SARIF', async () => {
    await editor.button('Export SARIF').click();
    await editor.chooseFile('Export SARIF', repository.path('out.sarif'));
    await editor.told('Exported the report');
    assert.ok(
      JSON.stringify(JSON.parse(readFileSync(repository.path('out.sarif'), 'utf8')).runs).includes(
        NO_LIMIT.title,
      ),
    );
  });

  it('opens a v3 file, and follows none of its paths out of the repository', async () => {
    repository.write({ 'old.json': JSON.stringify(V3), '../outside.js': 'x\n' });
    await editor.command('Review Deep: Open audit file…');
    await editor.chooseFile('Open audit file', repository.path('old.json'));
    await editor.inPanel('An old complaint.').waitFor();
    await editor.button('../outside.js:1').click();
    await editor.page.locator('.monaco-editor[data-uri^="review-deep-reviewed:/outside"]').waitFor();
    await editor.screenshot('morning-v3');
  });
});
