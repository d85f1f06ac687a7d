import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { drafted, shop, stateOf, TEST_COMMAND, WRONG_SIGN } from '../runtime/shop';
import { eventually } from '../support/eventually';
import { finding } from '../support/fake-api';
import { scratchFolder } from '../support/repository';
import { isRunning, webApp } from '../support/web-app';
import { useWorkbenchWithKey } from '../support/workbench';
import { DEFERRAL } from './cart';

const NO_LIMIT = finding({
  file: 'pay.js',
  start_line: 1,
  excerpt: 'exports.limit = 0;',
  title: 'No payment is allowed',
});
const UNTAXED = finding({
  file: 'cart.js',
  start_line: 5,
  excerpt: 'net + fee',
  title: 'Fees are untaxed',
  severity: 'Nit',
  rationale: 'The fee is added after tax.',
  actionability: 'needs-discussion',
});
const ASKS_FOR_COMMAND = 'The command that runs one test file';
const MENDED = { 'cart.js': ['+ discount', '- discount'], 'pay.js': ['= 0', '= 500'] };

describe('Evidence from running code, as a user', function () {
  this.timeout(180_000);
  let editor, repository, untouched;

  useWorkbenchWithKey(async (workbench) => {
    editor = workbench;
    repository = shop({}, { 'pay.js': 'exports.limit = 0;\n' });
    untouched = stateOf(repository);
    await editor.open(repository.root);
  });

  it('proves a finding with a test that the user edits and approves, then adds it to the project', async () => {
    Object.assign(editor.api.answers, { 'lens:bugs': { findings: [WRONG_SIGN] }, prove: drafted() });
    await editor.review();
    const prove = editor.button(`Prove with a test: ${WRONG_SIGN.title}`);
    await prove.click();

    // Closing the draft says no.
    await editor.code('discount.test.js').waitFor();
    await editor.page.getByRole('tab', { name: /^discount.test.js/ }).click({ button: 'middle' });
    await prove.click();
    await editor.code('discount.test.js').click();
    await editor.page.keyboard.press('Control+End');
    await editor.page.keyboard.insertText('// Read and approved.');
    await editor.panel.getByText(/^node --test-reporter=tap .* --test test\/discount/).waitFor();

    // Another command runs the same draft, with its edits, both before a run and after one that proves nothing.
    editor.api.answers.prove = { status: 400 };
    await editor.button('Change command').click();
    await editor.quickInput.getByText(ASKS_FOR_COMMAND).waitFor();
    assert.equal(
      await editor.quickInput.locator('.quick-input-box input').inputValue(),
      'node --test {file}',
    );
    await editor.answer(ASKS_FOR_COMMAND, 'no-such-runner');
    await editor.panel.getByText('no-such-runner test/discount.test.js').waitFor();
    await editor.code('discount.test.js').getByText('Read and approved').waitFor();
    await editor.button('Run the test').click();
    await editor.panel.getByText('With the change: gave no structured result').waitFor();
    await editor.screenshots('proof-inconclusive');
    await editor.button(`Change test command: ${WRONG_SIGN.title}`).click();
    await editor.answer(ASKS_FOR_COMMAND, TEST_COMMAND);
    const command = '--test test/discount.test.js';
    await editor.told(command);
    await editor.panel.getByText(command).waitFor();
    await editor.page.getByText('Run this test').waitFor();
    await editor.screenshots('proof-draft');
    await editor.button('Run the test').click();

    await editor.panel.getByText('Reproduced.').waitFor();
    await editor.panel.getByText('Before the change: passed').waitFor();
    await editor.panel.getByText('With the change: failed by its assertion').click();
    await editor.panel
      .getByRole('group', { name: 'With the change' })
      .getByText('ERR_ASSERTION')
      .first()
      .waitFor();
    await editor.screenshots('proof');
    assert.deepEqual(stateOf(repository), untouched);

    const add = editor.button(`Add test to project: ${WRONG_SIGN.title}`);
    const test = repository.path('test/discount.test.js');
    await add.click();
    await editor.code('discount.test.js').waitFor();
    assert.equal(readFileSync(test, 'utf8'), `${JSON.parse(drafted().text).content}// Read and approved.`);

    repository.write({ 'test/discount.test.js': '// Mine.\n' });
    await add.click();
    await editor.told('another file has this name');
    assert.equal(readFileSync(test, 'utf8'), '// Mine.\n');
    await editor.command('Notifications: Clear All Notifications');
  });

  it('keeps a proof and a tick over a retry and a second review, and proves another finding', async () => {
    const deferrals = [{ ...DEFERRAL, start_line: 5, end_line: 5 }];
    Object.assign(editor.api.answers, {
      'lens:bugs': { findings: [WRONG_SIGN, UNTAXED], deferrals },
      'lens:style': { status: 400 },
      prove: drafted('total(10, 0, 5), 16'),
    });
    repository.write({ 'test/discount.test.js': null });
    const kept = async () => {
      await editor.inPanel('Reproduced.').waitFor();
      await editor.button('Passed: M1', { pressed: true }).waitFor();
    };
    await editor.review();
    await editor.button('Passed: M1').click();
    await kept();
    delete editor.api.answers['lens:style'];
    await editor.button('Retry').click();
    await editor.inPanel('2 persisting').waitFor();
    await kept();
    await editor.command('Review Deep: Review working tree');
    await editor.panel
      .locator('header.summary', { has: editor.verdict(/Needs work/), hasText: 'Uncommitted' })
      .waitFor();
    await kept();

    await editor.button(`Add test to project: ${WRONG_SIGN.title}`).click();
    await editor.status('Review: out of date').waitFor();
    const text = JSON.stringify({ ...JSON.parse(editor.api.answers.prove.text), path: 'test/fee.test.js' });
    const broken = JSON.stringify({ ...JSON.parse(text), content: "require('absent');" });
    editor.api.answers.prove = ({ instruction }) => ({
      text: instruction.includes('<its-error') ? text : broken,
    });
    const prove = editor.button(`Prove with a test: ${UNTAXED.title}`);
    await prove.click();
    await editor.code('fee.test.js').waitFor();
    await editor.button('Cancel').click();
    await editor.code('fee.test.js').waitFor({ state: 'hidden' });
    await prove.click();
    await editor.button('Run the test').click();
    await editor.inPanel('so this is a second').waitFor();
    await editor.code('fee.test.js').getByText('total(10, 0, 5)').waitFor();
    await editor.screenshots('proof-second-draft');
    await editor.button('Run the test').click();
    await editor.panel
      .locator('.card', { hasText: UNTAXED.title })
      .getByText('With the change: failed')
      .waitFor();
    await editor.command('Notifications: Clear All Notifications');
  });

  it('previews the fixes of two rounds, applies them and undoes them in one step', async () => {
    const before = stateOf(repository);
    Object.assign(editor.api.answers, {
      'lens:bugs': { findings: [WRONG_SIGN, NO_LIMIT, UNTAXED] },
      fix: ({ instruction }) => {
        const edits = instruction
          .split(/^id: /m)
          .slice(1)
          .map((claim) => {
            const file = claim.includes(NO_LIMIT.title) ? 'pay.js' : 'cart.js';
            const [old_text, new_text] = MENDED[file];
            return { finding_id: claim.split('\n')[0], file, old_text, new_text };
          });
        return { text: JSON.stringify({ edits }) };
      },
    });
    await editor.command('Review Deep: Review and fix…');
    await editor.choose('Staged changes');

    await editor.panel.getByText('Ready to fix 2 findings in 2 files').waitFor();
    await editor.panel.getByText(/Stopped after 2 rounds.*The last edits were reviewed/).waitFor();
    await editor.panel.getByText('Fees are untaxed (cart.js:5). It needs a decision.').waitFor();
    for (const text of ['amount - discount', 'limit = 500'])
      await editor.page.locator('.multiDiffEditor .view-line', { hasText: text }).waitFor();
    await editor.screenshots('fix-preview');

    const unsaved = editor.page.locator('.tab.dirty');
    assert.equal(await unsaved.count(), 0);
    // The second click lands on whatever has taken the button's place.
    await editor.button('Apply all fixes').dblclick({ delay: 300 });
    await editor.panel.getByText('Fixed 2 findings in 2 files').waitFor();
    await eventually(async () => assert.equal(await unsaved.count(), 2));
    await editor.page.locator('.multiDiffEditor').waitFor({ state: 'hidden' });
    await editor.code('cart.js').getByText('amount - discount').waitFor();
    await editor.screenshot('fix-applied');

    await editor.code('cart.js').click();
    await editor.page.keyboard.press('Control+z');
    await eventually(async () => assert.equal(await unsaved.count(), 0));
    await editor.button('Apply all fixes').waitFor();
    assert.deepEqual(stateOf(repository), before);
  });

  it('counts what is left when the fixes of one file are taken back', async () => {
    await editor.follow('Apply all fixes');
    await editor.inPanel('Fixed 2 findings in 2 files').waitFor();
    await editor.openFile('pay.js');
    await editor.command('File: Revert File');
    await editor.inPanel('Fixed 1 finding in 1 file. Ready to fix 1 finding in 1 file').waitFor();
    await editor.screenshot('life-partial-undo');
    await editor.follow('Apply the rest');
    await editor.inPanel('Fixed 2 findings in 2 files').waitFor();
    await editor.code('pay.js').click();
    await editor.page.keyboard.press('Control+z');
    await editor.inPanel('Ready to fix 1 finding in 1 file').waitFor();
    await editor.openFile('cart.js');
    await editor.command('File: Revert File');
    await editor.inPanel('Ready to fix 2 findings in 2 files').waitFor();
  });

  it('leaves no test running and no copy of the source after a reload during a proof', async () => {
    const note = join(scratchFolder(), 'running.json');
    const hang = `require('node:fs').writeFileSync(${JSON.stringify(note)}, JSON.stringify([process.pid, process.cwd()]));
setTimeout(() => {}, 120_000);
`;
    const title = 'The fee may be negative';
    const negative = {
      ...UNTAXED,
      title,
      start_line: 3,
      end_line: 3,
      excerpt: 'fee = 0',
      rationale: 'Nothing checks it.',
    };
    Object.assign(editor.api.answers, {
      'lens:bugs': { findings: [negative] },
      prove: drafted(undefined, hang),
    });
    await editor.review();
    await editor.button(`Prove with a test: ${title}`).click();
    await editor.button('Run the test').click();
    const [pid, copy] = await eventually(() => JSON.parse(readFileSync(note, 'utf8')));
    await editor.reload();
    await editor.button(`Prove with a test: ${title}`).waitFor();
    // If the editor ended before it could remove the copy, the next review does.
    await editor.review();
    await editor.panel.locator('.card', { hasText: title }).getByText('Persisting').waitFor();
    await eventually(() => assert.equal(existsSync(dirname(copy)), false));
    await eventually(() => assert.equal(isRunning(pid), false));
  });

  it('starts the app only on a yes, a retry too, and shows its screenshot and log', async () => {
    const excerpt = 'TypeError: Cannot read properties of undefined';
    editor.api.answers['lens:backend'] = {
      findings: [
        finding({
          title: 'The total crashes',
          rationale: 'A cart may have no items.',
          file: 'total.js',
          start_line: 2,
          excerpt,
        }),
      ],
    };
    repository.git('commit', '-m', 'Add a fee');
    const app = await webApp();
    for (const name of ['server.js', 'total.js'])
      repository.stage({ [name]: readFileSync(app.repository.path(name)) });

    await editor.command('Review Deep: Review…');
    await editor.choose('Staged changes', 'Run the app…', 'The running app only');
    await editor.answer('The command that starts your app', app.startCommand);
    await editor.answer('The page to review', `${app.url}/401`);
    await editor.row('Use these settings').waitFor();
    await editor.screenshot('runtime-options');
    await editor.choose('Use these settings', 'Start the review');
    await editor.page.locator('.monaco-dialog-box', { hasText: app.startCommand }).waitFor();
    await editor.screenshot('runtime-consent');
    assert.deepEqual(app.pids(), []);
    await editor.dialogButton('Start and review').click();
    await editor.inPanel('because the app answered 401').waitFor();
    await editor.screenshots('runtime-downgrade');

    await editor.button('Retry').click();
    await editor.dialogButton('Change…').click();
    await editor.choose('URL…');
    await editor.answer('The page to review', app.url);
    await editor.choose('Use these settings');
    await editor.dialogButton('Start and review').click();
    const image = editor.panel.getByRole('img', { name: /^Screenshot/ }).first();
    await eventually(async () => assert.equal(await image.evaluate((one) => one.naturalWidth), 1280));
    await editor.panel.locator('summary', { hasText: 'Server log' }).click();
    const log = editor.panel.getByRole('group', { name: 'Server log' });
    await log.getByText(excerpt).waitFor();
    await editor.panel.locator('summary', { hasText: 'Console' }).click();
    await editor.panel.getByText('error: cart is empty').scrollIntoViewIfNeeded();
    await editor.screenshots('runtime');
    assert.match(await log.innerText(), /model variables: none/);
    assert.deepEqual(app.pids().filter(isRunning), []);
  });
});
