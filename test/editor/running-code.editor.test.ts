import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { drafted, shop, stateOf, TEST_COMMAND, WRONG_SIGN } from '../runtime/shop';
import { eventually } from '../support/eventually';
import { FAKE_KEY, finding } from '../support/fake-api';
import { isRunning, webApp } from '../support/web-app';
import { useWorkbench } from '../support/workbench';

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
const MENDED = { 'cart.js': ['+ discount', '- discount'], 'pay.js': ['= 0', '= 500'] };

describe('Evidence from running code, as a user', function () {
  this.timeout(180_000);
  let editor, repository, untouched;
  useWorkbench((workbench) => (editor = workbench));

  const button = (name) => editor.panel.getByRole('button', { name, exact: true });
  const code = (name) =>
    editor.page.locator(`.monaco-editor[data-uri*="/${name}"] .view-lines:visible`).first();
  const dialog = (name) => editor.page.locator('.monaco-dialog-box').getByRole('button', { name });
  const choose = async (...labels) => {
    for (const label of labels) await editor.row(label).click();
  };

  before(async () => {
    repository = shop({}, { 'pay.js': 'exports.limit = 0;\n' });
    untouched = stateOf(repository);
    await editor.open(repository.root);
    await editor.setKey(FAKE_KEY);
  });

  after(() => editor?.command('Review Deep: Clear API key'));

  it('proves a finding with a test that the user edits and approves, then adds it to the project', async () => {
    Object.assign(editor.api.answers, { 'lens:bugs': { findings: [WRONG_SIGN] }, prove: drafted() });
    await editor.review('Add a fee');
    const prove = button(`Prove with a test: ${WRONG_SIGN.title}`);
    await prove.click();
    await editor.quickInput.getByText('The command that runs one test file').waitFor();
    assert.equal(
      await editor.quickInput.locator('.quick-input-box input').inputValue(),
      'node --test {file}',
    );
    await editor.answer('The command that runs one test file', TEST_COMMAND);

    // Closing the draft says no, and the command is not asked for again.
    await code('discount.test.js').waitFor();
    await editor.page.getByRole('tab', { name: /^discount.test.js/ }).click({ button: 'middle' });
    await prove.click();
    await code('discount.test.js').click();
    await editor.page.keyboard.press('Control+End');
    await editor.page.keyboard.insertText('// Read and approved.');
    const command = TEST_COMMAND.replace('{file}', 'test/discount.test.js');
    await editor.notification(command).waitFor();
    await editor.panel.getByText(command).waitFor();
    await editor.page.getByText('Run this test').waitFor();
    await editor.screenshots('proof-draft');
    await button('Run the test').click();

    await editor.panel.getByText('Reproduced: evidence grade A.').waitFor();
    await editor.panel.getByText('Before the change: passed').waitFor();
    await editor.panel.getByText('With the change: failed by its assertion').click();
    await editor.panel.getByRole('group', { name: 'With the change' }).getByText('ERR_ASSERTION').waitFor();
    await editor.screenshots('proof');
    assert.deepEqual(stateOf(repository), untouched);

    const add = button(`Add test to project: ${WRONG_SIGN.title}`);
    const test = repository.path('test/discount.test.js');
    await add.click();
    await code('discount.test.js').waitFor();
    assert.equal(readFileSync(test, 'utf8'), `${JSON.parse(drafted().text).content}// Read and approved.`);

    repository.write({ 'test/discount.test.js': '// Mine.\n' });
    await add.click();
    await editor.notification('another file has this name').waitFor();
    assert.equal(readFileSync(test, 'utf8'), '// Mine.\n');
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
    await choose('Staged changes');
    await editor.answer('What is this change meant to do?', 'Add a fee');

    await editor.panel.getByText('Ready to fix 2 findings in 2 files').waitFor();
    await editor.panel.getByText(/Stopped after 2 rounds.*The last edits were reviewed/).waitFor();
    await editor.panel.getByText('Fees are untaxed (cart.js:5). It needs a decision.').waitFor();
    for (const text of ['amount - discount', 'limit = 500'])
      await editor.page.locator('.multiDiffEditor .view-line', { hasText: text }).waitFor();
    await editor.screenshots('fix-preview');

    const unsaved = editor.page.locator('.tab.dirty');
    assert.equal(await unsaved.count(), 0);
    await button('Apply all fixes').click();
    await editor.panel.getByText('Fixed 2 findings in 2 files').waitFor();
    await eventually(async () => assert.equal(await unsaved.count(), 2));
    await editor.page.locator('.multiDiffEditor').waitFor({ state: 'hidden' });
    await code('cart.js').getByText('amount - discount').waitFor();
    await editor.screenshot('fix-applied');

    await code('cart.js').click();
    await editor.page.keyboard.press('Control+z');
    await eventually(async () => assert.equal(await unsaved.count(), 0));
    await button('Apply all fixes').waitFor();
    assert.deepEqual(stateOf(repository), before);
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
    await choose('Staged changes', 'Lane…', 'Runtime');
    await editor.answer('The command that starts your app', app.startCommand);
    await editor.answer('The page to review', `${app.url}/401`);
    await editor.row('Use these settings').waitFor();
    await editor.screenshot('runtime-options');
    await choose('Use these settings', 'Start the review');
    await editor.answer('What is this change meant to do?', 'Count the items');
    await editor.page.locator('.monaco-dialog-box', { hasText: app.startCommand }).waitFor();
    await editor.screenshot('runtime-consent');
    assert.deepEqual(app.pids(), []);
    await dialog('Start and review').click();
    await editor.panel.getByText('The page answered 401').waitFor();
    await editor.screenshots('runtime-downgrade');

    await button('Retry').click();
    await dialog('Change…').click();
    await choose('URL…');
    await editor.answer('The page to review', app.url);
    await choose('Use these settings');
    await dialog('Start and review').click();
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
