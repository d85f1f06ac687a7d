import assert from 'node:assert/strict';
import { Progress } from '../../src/cli/progress';

function shown(isTTY, terminalType = 'xterm') {
  let text = '';
  const progress = new Progress({ isTTY, columns: 50, write: (part) => (text += part) }, terminalType);
  for (const lensId of ['bugs', 'correctness', 'security'])
    progress.show({ type: 'lens', lensId, state: 'running' });
  progress.show({ type: 'log', message: 'retrying \x1b[2J' });
  progress.show({ type: 'lens', lensId: 'bugs', state: 'answered' });
  progress.show({ type: 'verifying', done: 1, total: 2 });
  progress.clear();
  return text;
}

describe('progress', () => {
  it('on a terminal is one line that fits, and leaves only messages behind', () => {
    const rows = shown(true)
      .split('\n')
      .map((row) => row.split('\r\x1b[2K'));
    assert.deepEqual(
      rows.map((drawn) => drawn.at(-1)),
      ['review-deep: retrying \\u001b[2J', ''],
    );
    assert.ok(rows.flat().includes('review-deep: lenses 1 of 3, waiting for correctn…'));
  });

  it('is plain lines elsewhere', () => {
    const lines = ['retrying \\u001b[2J', 'bugs answered', 'verified 1 of 2'].map(
      (line) => `review-deep: ${line}\n`,
    );
    for (const text of [shown(undefined), shown(true, 'dumb')]) assert.equal(text, lines.join(''));
  });
});
