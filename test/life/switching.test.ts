import assert from 'node:assert/strict';
import { finding, mendedBy, verdict } from '../support/fake-api';
import { Repository } from '../support/repository';
import { atLine, CART, CART_BEFORE, cartChange } from '../support/review';
import { again, BRANCH, far, idsOf, OTHER, raising, resolvedIn, SINCE_LAST } from './again';

// Null answers mean that there is no key.

const BLOCK = atLine(6, { category: 'logic' });
const MENDED = CART.replace('+ discount', '- discount');
const renamed = { 'cart.js': CART.replaceAll('net', 'sum') };

describe('a Block, when the worktree switches branch', () => {
  it('does not follow the worktree to another branch when it was stashed', async () => {
    const repository = cartChange();
    repository.git('checkout', '-qb', 'feature');
    await again(repository, raising(BLOCK));
    repository.git('stash');
    repository.git('checkout', '-qb', 'hotfix', 'main');
    repository.stage({ 'cart.js': CART_BEFORE.replace('subtotal(items);', 'round(subtotal(items));') });
    assert.deepEqual((await again(repository, null)).open, []);
  });

  it('follows the worktree to another branch though there is a stash of other work', async () => {
    const repository = new Repository().commit({ 'cart.js': CART_BEFORE });
    repository.write({ 'cart.js': CART_BEFORE + far(1) }).git('stash');
    const first = await again(repository.stage({ 'cart.js': CART }), raising(BLOCK));
    repository.git('checkout', '-qb', 'feature');
    assert.deepEqual(idsOf((await again(repository.stage(renamed))).open), idsOf(first.open));
  });

  for (const [name, other] of Object.entries({
    'another file': OTHER,
    'another part of its file': { 'cart.js': CART_BEFORE + far(2) },
  }))
    it(`follows the worktree to another branch after a commit of ${name}`, async () => {
      const repository = new Repository().commit({ 'cart.js': CART_BEFORE + far(1) });
      const first = await again(repository.stage({ 'cart.js': CART + far(2) }), raising(BLOCK));
      repository.git('reset', '-q', '--hard');
      repository.commit(other).write({ 'cart.js': renamed['cart.js'] + far(2) });
      repository.git('checkout', '-qb', 'feature');
      assert.deepEqual(idsOf((await again(repository, {}, SINCE_LAST)).open), idsOf(first.open));
    });

  it('is in the review of a branch that took it along and committed it, after a commit of other work', async () => {
    const repository = cartChange();
    const first = await again(repository, raising(BLOCK));
    repository.git('reset', '-q', '--hard');
    repository.commit(OTHER).write(renamed).git('checkout', '-qb', 'feature');
    assert.deepEqual(idsOf((await again(repository.commit(renamed), {}, BRANCH)).open), idsOf(first.open));
  });

  for (const [name, committed, target, file] of [
    ['as it was, though its file is edited on a new branch', CART, ['-b', 'next'], 'cart.js'],
    ['with a fix, though its file is edited on a new branch', MENDED, ['-b', 'next'], 'cart.js'],
    ['with an edit, though its file is edited on an older branch', renamed['cart.js'], ['main'], 'cart.js'],
  ])
    it(`stays behind once it is committed ${name}`, async () => {
      const repository = new Repository().commit({ 'cart.js': CART_BEFORE + far(1), ...OTHER });
      repository.git('checkout', '-qb', 'feature');
      await again(repository.stage({ 'cart.js': CART + far(1) }), raising(BLOCK));
      repository.commit({ 'cart.js': `${committed + far(1)}\n` }).git('checkout', '-q', ...target);
      repository.stage({ [file]: `${repository.git('show', `HEAD:${file}`)}\n// The end\n` });
      const last = await again(repository, {}, target.length === 1 ? {} : SINCE_LAST);
      assert.deepEqual([last.open, resolvedIn(last)], [[], []]);
    });

  it('follows the worktree though another function has a committed line like its own', async () => {
    const like = `export function gross(items, discount) {\n  ${BLOCK.excerpt}\n  return net;\n}\n`;
    const repository = new Repository().commit({ 'cart.js': CART_BEFORE + like });
    const first = await again(repository.stage({ 'cart.js': CART + like }), raising(BLOCK));
    repository.git('reset', '-q', '--hard');
    repository.commit(OTHER).git('checkout', '-qb', 'feature');
    repository.stage({ 'cart.js': renamed['cart.js'] + like });
    assert.deepEqual(idsOf((await again(repository)).open), idsOf(first.open));
  });

  it('stays off an older branch that has its own edit of the line', async () => {
    const returning = (value) => ({
      'cart.js': CART_BEFORE.replace('return subtotal(items);', `return ${value};`),
    });
    const repository = new Repository().commit({ 'cart.js': CART_BEFORE });
    repository.git('checkout', '-qb', 'older');
    repository.commit(returning('Math.round(subtotal(items))')).git('checkout', '-q', 'main');
    const block = { ...BLOCK, excerpt: 'return subtotal(items) + discount;' };
    await again(repository.stage(returning('subtotal(items) + discount')), raising(block));
    repository.git('stash');
    repository.commit(OTHER).git('checkout', '-q', 'older');
    assert.deepEqual((await again(repository, null, BRANCH)).open, []);
  });

  for (const end of ['commit', 'stash'])
    it(`stands on its branch after a review of other work on main, and its ${end}`, async () => {
      const repository = cartChange();
      const first = await again(repository, raising(BLOCK));
      repository.git('checkout', '-qb', 'feature');
      await again(
        repository.stage({
          'cart.js': CART.replace(
            BLOCK.excerpt,
            'let net = subtotal(items ?? []) + discount.value;',
          ).replaceAll('net', 'amount'),
        }),
      );
      repository.commit().git('checkout', '-q', 'main');
      await again(repository.stage(OTHER));
      repository.git(end, '-qm', 'Other');
      repository.git('checkout', '-q', 'feature');
      assert.deepEqual(idsOf((await again(repository, {}, BRANCH)).open), idsOf(first.open));
    });

  it('follows the worktree after a commit of other work, though it is on a caller that has no edit', async () => {
    const repository = cartChange({
      'pay.js': "import { total } from './cart.js';\ncharge(total(items));\n",
    });
    const cause = [{ file: 'cart.js', start_line: 5, excerpt: 'total(items, discount, rate) {' }];
    const block = finding({
      file: 'pay.js',
      start_line: 2,
      excerpt: 'charge(total(items));',
      related: cause,
    });
    const verify = (request) => verdict(request, { evidence: cause });
    await again(repository, { ...raising(block), verify });
    repository.stage(OTHER).git('commit', '-qm', 'Other', 'other.js');
    repository.git('checkout', '-qb', 'feature');
    const { open } = await again(repository, { verify }, SINCE_LAST);
    assert.deepEqual(
      open.map(({ file_line }) => file_line),
      ['pay.js:2'],
    );
  });

  it('stays off a later branch that edits its function, once it is discarded', async () => {
    const repository = cartChange();
    await again(repository, raising(BLOCK));
    repository.git('reset', '-q', '--hard');
    repository.commit(OTHER).git('checkout', '-qb', 'later');
    repository.commit({ 'cart.js': CART_BEFORE.replace('subtotal(items);', 'Math.round(subtotal(items));') });
    assert.deepEqual((await again(repository, null, BRANCH)).open, []);
  });

  it('stays resolved when its uncommitted fix goes back to main', async () => {
    const repository = cartChange();
    await again(repository, raising(BLOCK));
    repository.git('checkout', '-qb', 'feature');
    await again(repository.stage({ 'cart.js': MENDED }), { verify: mendedBy('cart.js', '- discount') });
    repository.git('checkout', '-q', 'main');
    assert.deepEqual((await again(repository, null)).open, []);
  });

  it('stays resolved on later branches once its fix is merged', async () => {
    const repository = cartChange();
    await again(repository, raising(BLOCK));
    repository.git('checkout', '-qb', 'feature');
    await again(repository.stage({ 'cart.js': MENDED }), { verify: mendedBy('cart.js', '- discount') });
    repository.commit().git('checkout', '-q', 'main');
    repository.git('merge', '-q', 'feature');
    await again(repository.stage(OTHER));
    repository.commit().git('checkout', '-qb', 'later');
    assert.deepEqual(
      (await again(repository.stage({ 'cart.js': MENDED.replaceAll('net', 'sum') }), null)).open,
      [],
    );
  });
});
