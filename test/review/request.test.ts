import assert from 'node:assert/strict';
import { cartChange, reviewed } from '../support/review';

describe('a request with a mistyped setting', () => {
  it('is refused, naming the setting', async () => {
    const repository = cartChange();
    for (const [setting, name] of [
      [{ mode: 'fast' }, 'mode'],
      [{ nitThreshold: '3' }, 'nitThreshold'],
      [{ budgets: { requestsInFlight: 0 } }, 'budgets.requestsInFlight'],
      [{ exclude: 'vendor' }, 'exclude'],
    ]) {
      await assert.rejects(reviewed(repository, null, setting), ({ message }) =>
        message.includes(`\`${name}\` is wrong`),
      );
    }
  });
});
