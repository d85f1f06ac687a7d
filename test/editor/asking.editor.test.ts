import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { answering } from '../support/asking';
import { eventually } from '../support/eventually';
import { FAKE_KEY, finding } from '../support/fake-api';
import { stagedChange } from '../support/repository';
import { useWorkbenchWithKey } from '../support/workbench';
import { AFTER, BEFORE, NIT, NO_GUARD, WRONG_SIGN } from './cart';

const CALLER =
  "import { total } from './cart.js';\nexport const pay = (amount, rate = 0) => total(amount, rate);\n";
const NO_RATE = { ...NO_GUARD, severity: 'Block' };
const REASON = 'Rates are always fractions here';

// The steps share one window, and each starts where the last one ended.
describe('Answering and teaching, as a user', function () {
  this.timeout(180_000);
  let editor, repository;

  useWorkbenchWithKey(async (workbench) => {
    editor = workbench;
    repository = stagedChange(
      { ...BEFORE, 'pay.js': CALLER },
      { ...AFTER, 'rate.js': 'export const rate = 0.1;\n' },
    );
    await editor.open(repository.root, { 'reviewDeep.openReport': 'always' });
  });

  beforeEach(function () {
    if (this.currentTest.parent.tests.some(({ state }) => state === 'failed')) this.skip();
  });

  async function replyOnCard({ title }, text) {
    await editor.button(`Reply: ${title}`).click();
    await editor.panel.getByRole('textbox', { name: `Your reply: ${title}` }).fill(text);
    await editor.page.keyboard.press('Enter');
  }

  it('offers a button for a refused key, and one to review again', async () => {
    editor.api.answers['*'] = { status: 401 };
    await editor.openFile('cart.js');
    await editor.review();
    await editor.button('Change the key').click();
    await editor.screenshot('asking-key-refused');
    editor.api.answers = {
      'lens:bugs': { findings: [WRONG_SIGN, NO_RATE] },
      'lens:style': { findings: [NIT] },
    };
    await editor.answer('Anthropic API key', FAKE_KEY);
    await editor.told('The API key is saved', 'Review again');
    await editor.status('Review: 2 Block, 1 Nit').waitFor();
    await editor.inPanel('What it does').waitFor();
    await editor.screenshot('asking-report');
  });

  it('withdraws a finding that is disputed in its thread with a fact', async () => {
    const evidence = [{ file: 'pay.js', start_line: 2, excerpt: 'rate = 0' }];
    editor.api.answers.ask = answering('Its one caller gives a default.', { verdict: 'rejected', evidence });
    await editor.command('Source Control: Focus on Review Findings View');
    await editor.treeRow('Review Findings', NO_RATE.title).click();
    await editor.replyInThread(NO_RATE.title, 'pay() always gives a rate.');
    await editor.thread(NO_RATE.title).getByText('The finding is withdrawn.').waitFor();
    await editor.status('Review: 1 Block, 1 Nit').waitFor();
    await editor.panel.getByRole('region', { name: 'Withdrawn' }).getByText(NO_RATE.title).waitFor();
    assert.match(editor.api.asked('ask')[0].instruction, /pay\(\) always gives a rate/);
    await editor.screenshot('asking-withdrawn');
  });

  it('cancels an answer, and lets a Block stand when the user only insists', async () => {
    editor.api.answers.ask = { until: new Promise(() => {}) };
    await replyOnCard(WRONG_SIGN, 'It is fine, trust me.');
    await eventually(() => assert.equal(editor.api.asked('ask').length, 1));
    await editor.screenshot('asking-waiting');
    await editor.button(`Cancel: ${WRONG_SIGN.title}`).click();
    editor.api.answers.ask = answering('If you say so.', { verdict: 'rejected' });
    await editor.button('Ask again').click();
    await editor.inPanel(/The finding stands. It changes only on a quote/).waitFor();
    await editor.status('Review: 1 Block, 1 Nit').waitFor();
    await editor.screenshot('asking-stands');
  });

  it('has both conversations after a reload', async () => {
    await editor.reload();
    await editor.inPanel('It is fine, trust me.').waitFor();
    await editor.inPanel('Its one caller gives a default.').waitFor();
    await editor.status('Review: 1 Block, 1 Nit').waitFor();
  });

  it('turns a dismissal into a rule, which a review follows once it is committed', async () => {
    await editor.button(`Dismiss: ${NIT.title}`).click();
    await editor.answer('Dismiss finding', REASON);
    await editor.told('Dismissed', 'Make this a rule');
    await editor.code('REVIEW.md').getByText('Rules for reviews').waitFor();
    assert.ok(!existsSync(repository.path('REVIEW.md')));
    await editor.screenshot('asking-rule');
    await editor.code('REVIEW.md').click();
    await editor.page.keyboard.press('ControlOrMeta+s');
    await eventually(() => assert.ok(existsSync(repository.path('REVIEW.md'))));

    repository.stage();
    await editor.review();
    await editor.inPanel('Not followed yet: REVIEW.md').waitFor();
    assert.doesNotMatch(editor.api.asked('lens:bugs')[0].material, /<instructions[^]*Rules for reviews/);

    repository.commit().stage({ 'cart.js': AFTER['cart.js'].replace('amount * rate', 'rate * amount') });
    editor.api.requests = [];
    await editor.review();
    await editor.inPanel('Followed: REVIEW.md').waitFor();
    assert.ok(editor.api.asked('lens:bugs')[0].material.includes(REASON));
    await editor.screenshot('asking-rule-followed');
  });

  it('keeps the place of a user who dismisses the ninth card by keyboard, or covers the report', async () => {
    const names = 'apple brick cloud drum eagle flute grape horse inlet jewel kite lemon'.split(' ');
    const lineOf = (name) => `export const ${name} = () => load('${name}');`;
    const findings = names.map((name, index) =>
      finding({
        title: `Unchecked ${name}`,
        file: 'many.js',
        start_line: 5 * index + 1,
        excerpt: lineOf(name),
      }),
    );
    editor.api.answers['lens:bugs'] = { findings };
    repository.commit().stage({ 'many.js': names.map((name) => `${lineOf(name)}\n\n\n\n\n`).join('') });
    await editor.review();
    await editor.status('Review: 12 Block').waitFor();
    const filter = editor.panel.getByRole('searchbox');
    await filter.fill('unchecked');
    // The editor polls for the report's focus. Until it has seen it, a prompt hands the focus back to the code.
    const activeReport = editor.page.locator('.editor-group-container.active .tab.active', {
      hasText: 'Audit report',
    });
    await activeReport.waitFor();
    const dismiss = editor.button('Dismiss: Unchecked inlet');
    await dismiss.press('Enter');
    await editor.giveUp('Dismiss finding');
    await dismiss.and(editor.panel.locator(':focus')).waitFor();
    await dismiss.press('Enter');
    await editor.answer('Dismiss finding', '');
    await editor.panel.locator('[data-finding]:focus', { hasText: 'Unchecked jewel' }).waitFor();

    const scrolled = () => editor.panel.locator('html').evaluate(({ scrollTop }) => scrollTop);
    const before = await scrolled();
    await activeReport.waitFor();
    await editor.openFile('pay.js');
    await editor.page.locator('iframe.webview').waitFor({ state: 'hidden' });
    await editor.command('Review Deep: Open audit report');
    await filter.waitFor();
    assert.ok(before > 0);
    assert.deepEqual([await filter.inputValue(), await scrolled()], ['unchecked', before]);
  });
});
