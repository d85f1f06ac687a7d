import assert from 'node:assert/strict';
import { findProgram } from '../../src/base/process';
import { eventually } from '../support/eventually';
import { GITHUB_REMOTE } from '../support/fake-github';
import { Repository } from '../support/repository';
import { useWorkbenchWithKey } from '../support/workbench';
import { AFTER, BEFORE, WRONG_SIGN } from './cart';

const REWRITTEN = {
  'cart.js': '// Prices come from the server.\n\nexport const total = (order) => order.total;\n',
};

describe("A finding's life: the reviewed text", function () {
  this.timeout(180_000);
  let editor, repository, patch;

  useWorkbenchWithKey(async (workbench) => {
    editor = workbench;
    repository = new Repository().commit(BEFORE).commit(AFTER, 'Apply the discount');
    patch = `${repository.git('diff', 'HEAD~')}\n`;
    const headRefOid = repository.git('rev-parse', 'HEAD');
    editor.github.pulls[12] = { title: 'Discounts', body: '', baseRefName: 'main', headRefOid, diff: patch };
    repository.commit(REWRITTEN, 'Ask the server');
    await editor.open(repository.root);
  });

  beforeEach(() => (editor.api.answers['lens:bugs'] = { findings: [WRONG_SIGN] }));

  const reviewed = () => editor.page.locator('.monaco-editor[data-uri^="review-deep-reviewed:"]');
  const closeReviewed = () => editor.page.getByRole('tab', { name: /reviewed/ }).click({ button: 'middle' });

  async function opensReviewedText() {
    await editor.follow('cart.js:3');
    await reviewed().locator('.view-line', { hasText: 'return amount + discount;' }).waitFor();
    await reviewed().locator('.squiggly-error').waitFor();
    await editor.thread(WRONG_SIGN.title).waitFor();
    await editor.status(/Ln 3, Col 27 \(17 selected\)/).waitFor();
  }

  async function actionsInList() {
    await editor.command('Source Control: Focus on Review Findings View');
    const row = editor.treeRow('Review Findings', WRONG_SIGN.title).first();
    await row.hover();
    await row.getByRole('button', { name: 'Dismiss finding' }).waitFor();
    return row.locator('.action-label').evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel));
  }

  async function start(scope, ask) {
    await editor.command('Review Deep: Review…');
    await editor.choose(scope);
    await ask();
    await editor.choose('Start the review');
  }

  async function reviewOther(scope, ask, label) {
    await start(scope, ask);
    await editor.panel
      .locator('header.summary', { has: editor.verdict('Needs work'), hasText: label })
      .waitFor();
    await opensReviewedText();
  }

  it('opens for an older commit, and cannot be typed in', async () => {
    await reviewOther('A commit…', () => editor.choose('Apply the discount'), 'Changes in commit');
    await editor.screenshot('life-reviewed-text');
    await editor.page.keyboard.type('x');
    await editor.page.getByText('Cannot edit in read-only editor').first().waitFor();
    assert.deepEqual(await actionsInList(), ['Prove with a test', 'Dismiss finding']);
    await closeReviewed();
  });

  it('opens for a patch', async () => {
    await editor.page.evaluate((text) => navigator.clipboard.writeText(text), patch);
    await reviewOther('A patch on the clipboard', () => {}, 'clipboard');
    await closeReviewed();
  });

  it('opens for a pull request', async function () {
    if (!(await findProgram('gh'))) this.skip();
    repository.git('remote', 'add', 'origin', GITHUB_REMOTE);
    await reviewOther('A pull request…', () => editor.answer('Which pull request', '12'), 'pull request 12');
    await editor.inPanel('Not in your working tree').waitFor();
    const actions = editor.page.locator('.review-widget .review-actions');
    await actions.getByLabel('Copy as prompt').waitFor();
    assert.equal(await actions.getByLabel('Prove with a test').count(), 0);
    await editor.screenshot('life-pull-request');
    assert.deepEqual(await actionsInList(), ['Dismiss finding']);
    await closeReviewed();
  });

  it('gives up a pull request that is slow to come when a later review is asked for', async function () {
    if (!(await findProgram('gh'))) this.skip();
    let release, slow;
    editor.github.pulls[13] = { onHold: (response) => (slow = response) };
    editor.api.answers['lens:bugs'].until = new Promise((go) => (release = go));
    await start('A patch on the clipboard', () => {});
    await editor.status('Reviewing').waitFor();
    await start('A pull request…', () => editor.answer('Which pull request', '13'));
    await eventually(() => assert.ok(slow));
    await start('A commit…', () => editor.choose('Apply the discount'));
    await eventually(() => assert.ok(slow.closed));
    release();
    await editor.inPanel('Changes in commit').waitFor();
    await editor.status('Review: 1 Block').waitFor();
  });

  it('opens after a branch switch', async () => {
    repository.git('switch', '-c', 'discount', 'HEAD~2');
    repository.stage(AFTER);
    await editor.review();
    await editor.inPanel(/on discount/).waitFor();
    await editor.status('Review: 1 Block').waitFor();
    repository.commit().git('switch', 'main');
    await editor.inPanel('Another branch is checked out').waitFor();
    await opensReviewedText();
    await editor.screenshot('life-other-branch');
    await closeReviewed();
  });

  it('opens from History, though the lines are still in the working tree, until it is dismissed', async () => {
    repository.git('switch', 'discount');
    repository.stage({ 'cart.js': `// Totals\n${AFTER['cart.js']}// The end\n` });
    editor.api.answers['lens:bugs'] = {};
    await editor.review();
    await editor.verdict('Pass').waitFor();
    await editor.command('Source Control: Focus on Review History View');
    await editor.openFromHistory(editor.treeRow('Review History', '1 Block').first());
    await opensReviewedText();
    await editor.screenshot('life-history');

    await editor.thread(WRONG_SIGN.title).getByRole('button', { name: 'Dismiss finding' }).click();
    await editor.answer('Dismiss finding', '');
    await reviewed().locator('.squiggly-error').waitFor({ state: 'detached' });
    await editor.verdict('Pass').waitFor();
    await editor.thread(WRONG_SIGN.title).waitFor({ state: 'hidden' });
  });
});
