import assert from 'node:assert/strict';
import { find } from '../../src/finders/find';
import { claimOf } from '../../src/findings/claim';
import { recall } from '../../src/ledger/recall';
import { findingsOf } from '../../src/review/judge';
import { withPrepared } from '../../src/review/prepare';
import { CART, cartChange, requestIn } from '../support/review';

const saying = (title, line, excerpt = CART.split('\n')[line - 1]) =>
  claimOf({
    finder: { lens: 'bugs', source: 'linter', certain: true },
    ...{ title, excerpt, severity: 'Nit', place: { file: 'cart.js', start: line, end: line } },
  });

describe('a new way of finding', () => {
  const searched = (finders) =>
    withPrepared(requestIn(cartChange()), { signal: new AbortController().signal }, async (prepared) => {
      const found = await find({ ...prepared, onLens: () => undefined }, finders);
      const memory = await recall(prepared.memory.ledger, prepared, { detected: true });
      return { found, ...(await findingsOf({ prepared, memory, found, emit: () => undefined })) };
    });

  it('needs only to return claims, which go through the same quote gate as any other', async () => {
    const { findings } = await searched([
      ({ context }) => ({ claims: [saying(`Seen in ${context.change.files[0].path}`, 6)] }),
      () => ({
        claims: [{ ...saying('Invented', 7, 'nothing()'), finder: { lens: 'bugs', source: 'model' } }],
      }),
    ]);
    assert.deepEqual(
      findings.map(({ title, status }) => [title, status.is]),
      [
        ['Seen in cart.js', 'open'],
        ['Invented', 'unverified'],
      ],
    );
  });

  it('runs beside the others, and keeps its place however late it ends', async () => {
    let begin;
    const begun = new Promise((resolve) => (begin = resolve));
    const { found } = await searched([
      () => begun.then(() => ({ limitations: ['slow'], gaps: [{ kind: 'lens', message: 'Gave up.' }] })),
      () => (begin(), { limitations: ['quick'] }),
    ]);
    assert.deepEqual(found.limitations, ['slow', 'quick']);
    assert.deepEqual(found.gaps, [{ kind: 'lens', message: 'Gave up.' }]);
  });
});
