import assert from 'node:assert/strict';
import { eventually } from '../support/eventually';
import { stagedChange } from '../support/repository';
import { useWorkbenchWithKey } from '../support/workbench';
import { AFTER, BEFORE, CART, TOKEN, WRONG_SIGN } from './cart';

// The steps share one window, and each starts where the last one ended.
describe("A finding's life: the latest attempt", function () {
  this.timeout(180_000);
  let editor, repository;

  useWorkbenchWithKey(async (workbench) => {
    editor = workbench;
    repository = stagedChange(BEFORE, { 'cart.js': CART.replace('+', '-') });
    await editor.open(repository.root, { 'reviewDeep.openReport': 'always' });
  });

  async function endsAs(title) {
    await editor.verdict(title).waitFor();
    await editor.status(`Review: ${title.toLowerCase()}`).waitFor();
    await editor.page.locator('.pane-header', { hasText: 'Review Findings' }).getByText(title).waitFor();
  }

  async function reviewUnknownRange() {
    await editor.command('Review Deep: Review…');
    await editor.choose('A range of commits…');
    await editor.answer('Which commits', 'nope..HEAD');
    await editor.choose('Start the review');
  }

  const bugsAsked = () => eventually(() => assert.ok(editor.api.asked('lens:bugs').length > 0));

  it('reads Cancelled after a Pass, over a reload too, and Retry works', async () => {
    await editor.openFile('cart.js');
    await editor.review();
    await editor.verdict('Pass').waitFor();
    await editor.command('Source Control: Focus on Review Findings View');

    repository.stage(AFTER);
    Object.assign(editor.api, { answers: { 'lens:bugs': { until: new Promise(() => {}) } }, requests: [] });
    await editor.review();
    await bugsAsked();
    await editor.button('Cancel').click();
    await endsAs('Cancelled');
    await editor.inPanel('Earlier review: Pass').waitFor();
    await editor.screenshot('life-cancelled');
    await editor.reload();
    await endsAs('Cancelled');

    await editor.button('Show it').click();
    await editor.verdict('Pass').waitFor();
    await editor.inPanel(/Saved report.*The latest review was cancelled/).waitFor();
    await editor.screenshot('life-earlier');
    await editor.button('Show latest').click();

    editor.api.answers['lens:bugs'] = { findings: [WRONG_SIGN] };
    await editor.button('Retry').click();
    await editor.status('Review: 1 Block').waitFor();
  });

  it('goes on when a review of an unknown range is started meanwhile', async () => {
    let release;
    editor.api.answers['lens:bugs'] = { findings: [WRONG_SIGN], until: new Promise((go) => (release = go)) };
    await editor.review();
    await bugsAsked();
    await reviewUnknownRange();
    await editor.told('nope');
    await editor.status('Reviewing').waitFor();
    release();
    await editor.status('Review: 1 Block').waitFor();
  });

  it('stays current on a new branch', async () => {
    const stale = editor.panel.locator('[data-kind=stale]');
    repository.git('checkout', '-b', 'discount');
    await editor.status('discount').first().waitFor();
    // Going out of date and back shows that a check has run on this branch.
    repository.stage({ 'cart.js': `${CART}// more\n` });
    await stale.waitFor();
    await editor.markers('error').waitFor();
    repository.stage(AFTER);
    await stale.waitFor({ state: 'detached' });
    await editor.status('Review: 1 Block').waitFor();
    await editor.markers('error').waitFor();
  });

  it('says which unsaved edits it skipped, or saves them first', async () => {
    await editor.code('cart.js').click();
    await editor.page.keyboard.press('Control+End');
    await editor.page.keyboard.insertText(`export const token = '${TOKEN}';`);
    await editor.review('Review working tree');
    await editor.dialogButton('Review without saving').click();
    await editor.inPanel('Unsaved edits were not reviewed: cart.js').waitFor();
    await editor.status('Review: 1 Block').waitFor();
    await editor.screenshot('life-unsaved');
    await editor.review('Review working tree');
    await editor.dialogButton('Save and review').click();
    await editor.status('Review: 2 Block').waitFor();
    assert.equal(await editor.inPanel('Unsaved edits').count(), 0);
  });

  it('reads Failed, and Retry works once the cause is gone', async () => {
    await reviewUnknownRange();
    await endsAs('Failed');
    await editor.screenshot('life-failed');
    repository.git('tag', 'nope');
    repository.git('commit', '-m', 'Apply the discount');
    editor.api.answers['lens:bugs'] = { findings: [WRONG_SIGN] };
    await editor.button('Retry').click();
    await editor.verdict('Needs work').waitFor();
  });
});
