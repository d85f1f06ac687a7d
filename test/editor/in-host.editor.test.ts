import { Suite, Test } from 'mocha';
import assert from 'node:assert/strict';
import { runInExtensionHost } from '../support/extension-host';

// HOST_GREP=text runs only the tests under host/ whose names match.
describe('The extension host', function () {
  // Each test in there has its own limit.
  this.timeout(0);

  it('runs its suite to the end', async () => {
    const results = await runInExtensionHost();
    assert.ok(results.length > 0, 'No test ran.');
    // Each result becomes a test of this run, so that it is reported and counted like any other.
    const suite = Suite.create(this, 'ran:');
    for (const { title, state, stack } of results) {
      const replay = () => {
        if (state !== 'passed') throw Object.assign(new Error(stack.split('\n')[0]), { stack });
      };
      suite.addTest(new Test(title, state === 'skipped' ? undefined : replay));
    }
  });
});
