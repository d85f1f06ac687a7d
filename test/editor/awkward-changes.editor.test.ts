import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { fixes } from '../runtime/shop';
import { Repository, stagedChange } from '../support/repository';
import { useWorkbenchWithKey } from '../support/workbench';
import { BEFORE, CART, NO_GUARD, verifier, WRONG_SIGN } from './cart';

/** The lines that name the discount end in CRLF, and the others in LF. */
const mixed = (text) => text.replace(/(discount.*)\n/g, '$1\r\n');
const padding = (name) => Array.from({ length: 60 }, (_, i) => `const ${name}${i} = ${i};\n`).join('');

// The steps share one window, and each starts where the last one ended.
describe('Awkward changes, as a user', function () {
  this.timeout(180_000);
  let editor, repository;
  const cart = () => readFileSync(repository.path('cart.js'), 'utf8');

  useWorkbenchWithKey(async (workbench) => {
    editor = workbench;
    repository = stagedChange(BEFORE, { 'cart.js': mixed(CART) });
    await editor.open(repository.root, {
      'reviewDeep.cache': true,
      // Else the editor may or may not have found the submodule yet, and two repositories bring a question.
      'git.detectSubmodules': false,
      'git.autoRepositoryDetection': false,
      'workbench.quickOpen.closeOnFocusLost': true,
    });
  });

  it('keeps mixed line ends through a fix, and then finds it resolved', async () => {
    editor.api.answers['lens:bugs'] = { findings: [WRONG_SIGN, NO_GUARD] };
    await editor.review();
    await editor.status('Review: 1 Block, 1 Nit').waitFor();
    await editor.button(`Apply fix: ${WRONG_SIGN.title}`).dblclick({ delay: 200 });
    await editor.inPanel('Fix applied').waitFor();
    assert.equal(cart(), mixed(CART.replace('+', '-')));
    await editor.told('The fix is saved, but not staged yet');

    repository.stage();
    editor.api.answers['lens:bugs'] = { findings: [NO_GUARD] };
    editor.api.answers.verify = verifier({ mended: WRONG_SIGN.title, by: 'amount - discount' });
    await editor.button('Review again').click();
    await editor.panel.getByRole('region', { name: 'Resolved' }).getByText(WRONG_SIGN.title).waitFor();
    await editor.markers('warning').waitFor();
    assert.equal(await editor.markers('error').count(), 0);
  });

  it('keeps mixed line ends through "Apply all fixes"', async () => {
    const before = cart();
    const guard = ['amount * rate', 'amount * (rate ?? 0)'];
    Object.assign(editor.api.answers, {
      'lens:bugs': ({ material }) => ({ findings: material.includes(guard[1]) ? [] : [NO_GUARD] }),
      fix: fixes(guard),
    });
    await editor.command('Review Deep: Review and fix…');
    await editor.choose('Staged changes');
    await editor.button('Apply all fixes').dblclick({ delay: 300 });
    await editor.inPanel('Fixed 1 finding in 1 file').waitFor();
    await editor.inPanel('Saved, to keep mixed line ends: cart.js. Nothing is staged.').waitFor();
    await editor.screenshot('mixed-all-fixed');

    assert.equal(cart(), before.replace(...guard));
    assert.equal(await editor.page.locator('.tab.dirty').count(), 0);
  });

  it('reviews only what the author wrote in a merge', async () => {
    repository.commit({ 'fee.js': 'export const fee = 1;\n' }).git('switch', '-c', 'theirs');
    repository.commit({ 'fee.js': 'export const fee = 2;\n', 'tax.js': 'export const tax = 19;\n' });
    repository.git('switch', 'main');
    repository.commit({ 'fee.js': 'export const fee = 3;\n' });
    assert.throws(() => repository.git('merge', 'theirs'));
    repository.stage({ 'fee.js': 'export const fee = 5;\n' });
    await editor.review();
    await editor.inPanel(/Staged changes beyond the merge of/).waitFor();
    await editor.status('Review: Pass').waitFor();
    await editor.screenshot('merge');
    const [{ material }] = editor.api.asked('lens:bugs');
    assert.match(material, /fee = 5/);
    assert.doesNotMatch(material, /tax = 19/);
    repository.commit();
  });

  it('says what the spend limit will leave, and Retry reads only that', async () => {
    const budgets = { partitionTokens: 700, replyTokens: 3000, costUsd: 0.6 };
    const names = ['about', 'list', 'shop', 'zone'];
    repository.commit({ '.review/config.json': JSON.stringify({ budgets }) });
    repository.stage(Object.fromEntries(names.map((name) => [`${name}/index.js`, padding(name)])));
    editor.api.answers.lens = { outputTokens: 2500 };
    const read = () => editor.api.asked('lens:bugs').map(({ material }) => /^=== (\w+)/m.exec(material)[1]);
    await editor.review();
    await editor.told('The spend limit will probably leave');
    const gaps = editor.panel.getByRole('region', { name: 'Why the review is incomplete' });
    await gaps.getByText('Retry to go on from here').waitFor();
    await editor.screenshot('spend-limit');
    assert.ok(read().length < names.length);
    await editor.button('Retry').click();
    await editor.status('Review: Pass').waitFor();
    assert.deepEqual(read().sort(), names);
  });

  it('names a submodule that holds the only edits, and says how to review them', async () => {
    const library = new Repository().commit(BEFORE);
    repository.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'library');
    repository.commit().write({ 'library/cart.js': CART });
    await editor.command('Review Deep: Review staged changes');
    await editor.told(
      'inside library belong to a submodule: start a review from its folder',
      'Review another change…',
    );
    await editor.choose('A range of commits…');
    await editor.giveUp('Which commits');
  });

  it('does not pass the working tree without the submodule, and reviews that from one of its files', async () => {
    await editor.review('Review working tree');
    await editor.verdict('Incomplete').waitFor();
    await editor.inPanel(/library.*start a review from its folder/).waitFor();
    await editor.screenshot('submodule-working');

    editor.api.answers['lens:bugs'] = { findings: [WRONG_SIGN] };
    await editor.page.getByRole('treeitem', { name: 'library' }).click();
    await editor.page
      .locator('.explorer-folders-view .monaco-list-row[aria-level="2"]', { hasText: 'cart.js' })
      .click();
    await editor.code('library/cart.js').waitFor();
    await editor.review('Review working tree');
    await editor.inPanel('library on main').waitFor();
    await editor.markers('error').waitFor();
  });
});
