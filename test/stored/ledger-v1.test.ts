import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readLedger } from '../../src/ledger/ledger';
import { findRepository } from '../../src/review';
import { CART, cartChange, reviewed } from '../support/review';

// ledger-v1/ is what two reviews of the cart left in git's folder. Never edit it. Of three Blocks, the one on line 6
// stands, the one on line 7 was resolved by a guard, and the one on line 8 was dismissed. A UAT item was ticked.
const SAMPLE = join(__dirname, 'ledger-v1');

function withSample(cart) {
  const repository = cartChange({}, { 'cart.js': cart });
  cpSync(SAMPLE, repository.path('.git/review-deep'), { recursive: true });
  return repository;
}

describe('a ledger of format version 1', () => {
  it('opens whole', async () => {
    assert.deepEqual(
      await readLedger(await findRepository(withSample(CART).root)),
      JSON.parse(readFileSync(join(SAMPLE, 'ledger.json'), 'utf8')),
    );
  });

  it('still gives each finding its state and its place, and keeps its tick', async () => {
    const statesIn = async (cart) => {
      const { all, review } = await reviewed(withSample(cart), {}, { outputDir: undefined });
      assert.deepEqual(
        review.deferrals.map(({ tick }) => tick),
        ['passed'],
      );
      return all.map(({ file_line, status }) => `${file_line} ${status}`).sort();
    };
    const guarded = CART.replace('  const tax', '  rate ??= 0;\n  const tax');
    assert.deepEqual(await statesIn(`// Cart\n${guarded}`), ['cart.js:10 dismissed', 'cart.js:7 open']);
    assert.deepEqual(await statesIn(CART), ['cart.js:6 open', 'cart.js:7 open', 'cart.js:8 dismissed']);
  });
});
