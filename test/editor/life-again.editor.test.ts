import assert from 'node:assert/strict';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FINDINGS, IDS, usedBy010 } from '../stored/used-by-0.1.0';
import { eventually } from '../support/eventually';
import { Repository, scratchFolder, stagedChange } from '../support/repository';
import { runCli } from '../support/review';
import { useWorkbench, useWorkbenchWithKey } from '../support/workbench';
import { AFTER, BEFORE, CART, NO_GUARD, verifier, WRONG_SIGN } from './cart';

// The steps share one window, and each starts where the last one ended.
describe("A finding's life: editing and reviewing again", function () {
  this.timeout(180_000);
  let editor, repository;
  const REFUND = 'export function refund(amount, discount) {\n  return amount - discount;\n}\n';
  const row = ({ title }, state) => editor.treeRow('Review Findings', title).getByText(state);
  const card = ({ title }) => editor.panel.locator('.card', { hasText: title });

  useWorkbenchWithKey(async (workbench) => {
    editor = workbench;
    repository = stagedChange({ 'cart.js': BEFORE['cart.js'] + REFUND }, { 'cart.js': CART + REFUND });
    await editor.open(repository.root);
  });

  it('reads "code changed" on typing, though the text of the fix is elsewhere', async () => {
    editor.api.answers['lens:bugs'] = { findings: [WRONG_SIGN, NO_GUARD] };
    await editor.openFile('cart.js');
    await editor.review();
    await editor.status('Review: 1 Block, 1 Nit').waitFor();
    await editor.command('Source Control: Focus on Review Findings View');
    await editor.follow('cart.js:3');
    await editor.thread(WRONG_SIGN.title).waitFor();
    await editor.page.keyboard.type('0');
    await row(WRONG_SIGN, 'code changed').waitFor();
    await card(WRONG_SIGN).getByText('Code changed').waitFor();
    await editor.page.keyboard.press('Control+z');
    await editor.button(`Apply fix: ${WRONG_SIGN.title}`).waitFor();
  });

  it('reads "fix applied" after a double click on a fix that adds a guard, and then resolved', async () => {
    // The second click lands on whatever has taken the button's place.
    await editor.button(`Apply fix: ${NO_GUARD.title}`).dblclick({ delay: 200 });
    await row(NO_GUARD, 'fix applied').waitFor();
    await card(NO_GUARD).getByText('Fix applied').waitFor();
    await editor.markers('warning').waitFor({ state: 'detached' });
    assert.equal(await editor.page.locator('.notification-toast .codicon-warning').count(), 0);
    await editor.screenshot('life-fix-applied');

    await editor.command('File: Save All');
    const guarded = CART.replace(`  ${NO_GUARD.excerpt}`, NO_GUARD.replacement) + REFUND;
    await eventually(() => assert.equal(readFileSync(repository.path('cart.js'), 'utf8'), guarded));
    repository.stage();
    editor.api.answers.verify = verifier({ mended: NO_GUARD.title, by: 'if (!rate) return amount;' });
    await editor.button('Review again').click();
    await editor.panel.getByRole('region', { name: 'Resolved' }).getByText(NO_GUARD.title).waitFor();
    await editor.status(/Review: 1 Block$/).waitFor();
    assert.equal(await editor.inPanel('Disproved by the verifier').count(), 0);
    await editor.treeRow('Review Findings', 'Resolved').click();
    await editor.inPanel('It is mended.').waitFor();
    await editor.inPanel('Run details').scrollIntoViewIfNeeded();
    await editor.screenshot('life-resolved');
  });

  it('reads "not checked" after a rename and a refused key', async () => {
    const renamed = readFileSync(repository.path('cart.js'), 'utf8').replaceAll('discount', 'rebate');
    repository.stage({ 'cart.js': renamed });
    editor.api.answers['*'] = { status: 401 };
    await editor.button('Review again').click();
    await card(WRONG_SIGN).getByText('Not checked', { exact: true }).waitFor();
    await row(WRONG_SIGN, 'not checked').waitFor();
    await editor.markers('error').waitFor();
    assert.equal(await editor.inPanel(/resolved/i).count(), 0);
    await editor.screenshot('life-not-checked');
  });
});

describe("A finding's life: what is stored", function () {
  this.timeout(180_000);
  let editor;
  useWorkbench((workbench) => (editor = workbench));

  describe('by 0.1.0', () => {
    let repository;
    const row = ({ title }) => editor.treeRow('Review Findings', title);

    it('keeps its report, dismissals and ticks', async () => {
      const used = usedBy010();
      ({ repository } = used);
      await editor.openWithState(repository.root, used.workspaceState);
      await editor.status(/Review: 2 Block/).click();
      await editor.button('Passed: M1', { pressed: true }).waitFor();
      await editor.command('Source Control: Focus on Review Findings View');
      await editor.treeRow('Review Findings', /Dismissed\s*2/).waitFor();
      await row(FINDINGS.standing).click();
      await editor.code('stock.js').waitFor();
      await editor.thread(FINDINGS.standing.title).waitFor();
      await editor.screenshot('life-upgraded');
    });

    it('follows dismissals made on the command line, and the edits of the team file', async () => {
      for (const [args, blocks] of [
        [[IDS.standing], 1],
        [[IDS.standing, '--undo'], 2],
      ]) {
        assert.equal((await runCli(repository.root, ['dismiss', ...args])).code, 0);
        await editor.status(`Review: ${blocks} Block`).waitFor();
        await editor.markers('error').waitFor({ state: blocks === 1 ? 'detached' : 'visible' });
      }
      await runCli(repository.root, ['dismiss', IDS.team, '--undo']);
      await editor.treeRow('Review Findings', /Dismissed\s*1/).waitFor();
      repository.git('restore', '.review/dismissed.json');
      await editor.reload();
      await editor.button('Passed: M1', { pressed: true }).waitFor();
      await editor.treeRow('Review Findings', /Dismissed\s*2/).waitFor();
      // Nothing shows when the new window has begun to watch the file.
      await eventually(async () => {
        repository.write({ '.review/dismissed.json': '{}' });
        await editor.treeRow('Review Findings', /Dismissed\s*1/).waitFor({ timeout: 5000 });
      }, 60_000);
    });
  });

  it('has a History for each of two repositories that share an output folder', async () => {
    const [workspace, outputDir] = [scratchFolder(), scratchFolder()];
    for (const [name, findings] of Object.entries({ shop: [WRONG_SIGN], till: [] })) {
      mkdirSync(join(workspace, name));
      const { root } = new Repository(join(workspace, name)).commit(BEFORE).stage(AFTER);
      editor.api.answers['lens:bugs'] = { findings };
      const args = ['--output-dir', outputDir, '--prompt', `Work in ${name}`, '--no-cache'];
      const { code, stderr } = await runCli(root, args, { api: editor.api });
      assert.equal(code, findings.length, stderr);
    }
    await editor.open(workspace, { 'reviewDeep.outputDir': outputDir });
    // The view is there once git has found a repository.
    await editor.status('main').first().waitFor();
    await editor.command('Source Control: Focus on Review History View');
    await editor.treeRow('Review History', /^till.*1 review/).waitFor();
    await editor.treeRow('Review History', /^shop.*1 review/).waitFor();
    await editor.treeRow('Review History', 'Work in shop').getByText('1 Block').waitFor();
    await editor.treeRow('Review History', 'Work in till').getByText('Pass').waitFor();
    await editor.treeRow('Review History', 'Work in till').getByText('staged changes').waitFor();
  });

  it('asks for the repository once, though the first change that was chosen is empty', async () => {
    await editor.command('Review Deep: Review…');
    await editor.choose('till', 'Unstaged changes', 'Start the review');
    await editor.told('There are no unstaged changes', 'Review another change…');
    await editor.giveUp('What to review in till');
  });
});
