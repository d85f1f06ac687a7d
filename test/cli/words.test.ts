import assert from 'node:assert/strict';
import { scratchFolder } from '../support/repository';
import { runCli } from '../support/review';

describe('a word where a command may stand', () => {
  it('gives help for `help`, with or without a command', async () => {
    for (const [args, usage] of [
      [['help'], 'review-deep [options]'],
      [['help', 'dismiss'], 'review-deep dismiss'],
    ]) {
      const { code, stdout } = await runCli(scratchFolder(), args);
      assert.deepEqual([code, stdout.startsWith(`Usage: ${usage}`)], [0, true]);
    }
  });

  it('says what to type in place of a stray one', async () => {
    for (const [args, advice] of [
      [['--provider', 'agent', 'ask', 'abc', 'Why?'], /comes before its flags: review-deep ask/],
      [['branch'], /"branch" is not a command.*--diff/],
    ]) {
      const { code, stderr } = await runCli(scratchFolder(), args);
      assert.equal(code, 2);
      assert.match(stderr, advice);
    }
  });
});
