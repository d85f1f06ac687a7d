import assert from 'node:assert/strict';
import { existsSync, symlinkSync } from 'node:fs';
import { connectTo } from '../../src/model/providers/list';
import { ask, tick } from '../../src/review';
import { answering, GUARD, GUARDED } from '../support/asking';
import { mendedBy, startFakeApi } from '../support/fake-api';
import { Repository } from '../support/repository';
import { atLine, CART, CART_BEFORE, cartChange, dismissIn, requestIn } from '../support/review';
import { again, BRANCH, idsOf, raising, SINCE_LAST } from './again';

const BLOCK = atLine(6, { category: 'logic' });
const REPEATED = raising({ ...BLOCK, file: 'basket.js' });
const shown = ({ open }) => open.map(({ id, file_line }) => [id, file_line]);

describe('a file that is renamed outside the reviewed diff', () => {
  let repository, first;
  const rename = (from = 'cart.js', to = 'basket.js') => repository.git('mv', from, to);
  const inBasket = () => [[first.open[0].id, 'basket.js:6']];

  /** The file is new on the branch, so no review of the branch has its old name either. */
  async function commitAnyway(answers = raising(BLOCK), { before = {}, beside = {} } = {}) {
    repository = new Repository().commit({ 'notes.md': 'Notes\n', ...before });
    repository.git('checkout', '-qb', 'feature');
    first = await again(repository.stage({ 'cart.js': CART, ...beside }), answers);
    repository.commit();
  }

  it('keeps its Block in since-last, after a review of the rename alone', async () => {
    await commitAnyway();
    rename();
    assert.equal((await again(repository)).verdict.result, 'PASS');
    assert.deepEqual(shown(await again(repository, {}, SINCE_LAST)), inBasket());
  });

  it('keeps its Block in since-last, after two renames of which one is amended away', async () => {
    await commitAnyway();
    rename('cart.js', 'bag.js');
    repository.git('commit', '-q', '--amend', '--no-edit');
    rename('bag.js');
    await again(repository.commit().stage({ 'notes.md': 'More\n' }));
    const last = await again(repository.commit(), {}, SINCE_LAST);
    assert.deepEqual([shown(last), last.verdict.complete], [inBasket(), true]);
  });

  it('keeps its dismissal, in a review of the branch and in a later one of its lines', async () => {
    await commitAnyway();
    await dismissIn(first, first.open[0]);
    rename();
    repository.write({ 'basket.js': `${CART}// The end\n` });
    assert.deepEqual((await again(repository, REPEATED, { scope: { kind: 'all', base: 'main' } })).open, []);
    assert.deepEqual((await again(repository.commit(), REPEATED, BRANCH)).open, []);
    const files = { scope: { kind: 'files', paths: ['basket.js'] } };
    assert.deepEqual((await again(repository, REPEATED, files)).open, []);
  });

  it('keeps its Block in a review of a range', async () => {
    await commitAnyway();
    rename();
    const range = { scope: { kind: 'range', from: 'main', to: 'HEAD' } };
    assert.deepEqual(shown(await again(repository.commit(), {}, range)), inBasket());
  });

  it('keeps its Block in what is staged under its old name', async () => {
    repository = cartChange().write({ 'cart.js': null, 'basket.js': CART.replaceAll('net', 'sum') });
    const block = { ...BLOCK, file: 'basket.js', excerpt: 'const sum = subtotal(items) + discount;' };
    first = await again(repository, raising(block), { scope: { kind: 'uncommitted' } });
    assert.deepEqual(idsOf((await again(repository)).open), [first.open[0].id]);
  });

  it('keeps its Block when only the case changes, on a disk that answers to both names', async () => {
    repository = new Repository().commit({ '.gitignore': '/cart.js\n' }).write({ 'cart.js': CART });
    repository.git('add', '--force', 'cart.js');
    first = await again(repository, raising(BLOCK));
    rename('cart.js', 'Cart.js');
    if (!existsSync(repository.path('cart.js'))) symlinkSync('Cart.js', repository.path('cart.js'));
    assert.deepEqual(shown(await again(repository)), [[first.open[0].id, 'Cart.js:6']]);
  });

  it('keeps the Block of its smaller part when it is split', async () => {
    const rates = (count) =>
      Array.from({ length: count }, (_, i) => `export const rate${i} = lookUp(${i});\n`).join('');
    await commitAnyway(raising(BLOCK), { beside: { 'cart.js': CART + rates(30) } });
    repository.commit({ 'cart.js': null, 'rates.js': rates(30), 'basket.js': CART });
    assert.deepEqual(
      (await again(repository.stage({ 'rates.js': rates(31) }))).review.comparison.resolved,
      [],
    );
    assert.deepEqual(idsOf((await again(repository.commit(), {}, SINCE_LAST)).open), idsOf(first.open));
  });

  it('is not taken for a like file of another branch, which its dismissal must not cover', async () => {
    await commitAnyway();
    await dismissIn(first, first.open[0]);
    repository.git('checkout', '-qb', 'other', 'main');
    const { open } = await again(repository.stage({ 'basket.js': CART.replace('0.1', '0.3') }), REPEATED);
    assert.equal(open.length, 1);
  });

  it('is told from an older file that had its new name', async () => {
    await commitAnyway();
    repository.commit({ 'basket.js': CART_BEFORE });
    for (const [from, to] of [
      ['basket.js', 'legacy.js'],
      ['cart.js', 'basket.js'],
    ]) {
      rename(from, to);
      repository.commit();
    }
    assert.deepEqual(shown(await again(repository, {}, BRANCH)), inBasket());
  });

  it('is told from an older file that had its old name', async () => {
    repository = new Repository().commit({ 'cart.js': CART_BEFORE });
    rename('cart.js', 'legacy.js');
    first = await again(repository.commit().stage({ 'cart.js': CART }), raising(BLOCK));
    rename();
    assert.deepEqual(shown(await again(repository)), inBasket());
  });

  it('is followed though a dismissal names a file outside the repository', async () => {
    const dismissals = ['../cart.js', '/cart.js', 'cart\0.js'].map((file) => ({
      ...{ id: file, file, code: 'run();', title: 'Elsewhere' },
      ...{ severity: 'Nit', category: 'logic', lens_id: 'bugs' },
    }));
    await commitAnyway(raising(BLOCK), {
      before: { '.review/dismissed.json': JSON.stringify({ dismissals }) },
    });
    rename();
    assert.deepEqual(shown(await again(repository.commit(), {}, BRANCH)), inBasket());
  });

  it('is not taken for a note that quotes its line', async () => {
    await commitAnyway();
    repository.git('reset', '-q', '--hard', 'main');
    repository.commit({ 'notes.md': `Dropped, as ${BLOCK.excerpt} was wrong.\n` });
    const { review } = await again(repository.stage(GUARDED));
    assert.deepEqual(idsOf(review.comparison.resolved), idsOf(first.open));
  });

  it('keeps its ticks', async () => {
    const deferral = { reason: 'Needs a till', needs_verification: 'Pay', file: 'cart.js', start_line: 6 };
    await commitAnyway({ 'lens:bugs': { deferrals: [deferral] } });
    await tick({ folder: repository.root }, first.review, first.review.deferrals[0], 'passed');
    rename();
    const { deferrals } = (await again(repository.commit(), {}, BRANCH)).review;
    assert.deepEqual(
      deferrals.map(({ tick, place }) => [tick, place.file]),
      [['passed', 'basket.js']],
    );
  });

  it('keeps a mended Block resolved', async () => {
    await commitAnyway();
    const guard = 'assertNegative(discount);';
    repository.commit({ 'cart.js': CART.replace('  const net', `  ${guard}\n$&`) });
    await again(repository, { verify: mendedBy('cart.js', guard) }, BRANCH);
    rename();
    assert.deepEqual((await again(repository.commit(), {}, BRANCH)).open, []);
  });

  it('can be asked about, and keeps the answer, though the quoted file is renamed too', async () => {
    await commitAnyway(raising(BLOCK), { beside: GUARDED });
    rename();
    const answer = answering('Discounts are negative.', { verdict: 'rejected', evidence: [GUARD] });
    const api = await startFakeApi({ ask: answer });
    const model = await connectTo({ provider: 'anthropic', env: api.env });
    const request = { ...requestIn(repository.commit()), review: first.review };
    await ask(
      { ...request, findingId: first.open[0].id, question: 'See discounts.js' },
      { model, signal: new AbortController().signal, emit: () => {} },
    ).finally(api.close);
    assert.match(api.asked('ask')[0].instruction, /basket\.js:6/);
    rename('discounts.js', 'rebates.js');
    assert.deepEqual((await again(repository.commit(), REPEATED, BRANCH)).open, []);
  });

  it('is not taken for an older file that it was copied from', async () => {
    await commitAnyway(raising(BLOCK), { before: { 'basket.js': CART } });
    repository.git('reset', '-q', '--hard', 'main');
    const last = await again(
      repository.write({ 'notes.md': 'More\n' }),
      {},
      { scope: { kind: 'uncommitted' } },
    );
    assert.deepEqual([last.open, idsOf(last.review.comparison.resolved)], [[], idsOf(first.open)]);
  });
});
