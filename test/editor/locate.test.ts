import assert from 'node:assert/strict';
import { anchorAt, follow, spanOf } from '../../src/editor/findings/locate';

const place = (code, line, text) => follow(anchorAt(code, line), text.split('\n'));
const lineOf = ({ found, line }) => (found ? line : 'gone');
const edit = (startLine, endLine, addedLines) => [{ startLine, endLine, addedLines }];

describe('Locating reviewed code', () => {
  const cases = [
    ['at its line', 'b', 1, 'a\nb\nc', 1],
    ['below its line', 'b', 1, 'x\nx\na\nb', 3],
    ['at the nearest twin', 'b', 4, 'b\nx\nx\nb\nx', 3],
    ['over several lines', 'a\nb', 0, 'a\nx\na\nb', 2],
    ['despite line ends and trailing spaces', 'a \r\nb', 0, 'a\nb  ', 0],
    ['with any text for a redaction', 'k = "[REDACTED:token]";', 0, 'k = env;\nk = "s3.*(";', 1],
    ['with several redactions', '[REDACTED:a]:[REDACTED:b]@host', 0, 'host\nme:pw@host', 1],
    ['nowhere when the ends of a redaction overlap', 'ab[REDACTED:a]bc', 0, 'abc', 'gone'],
    ['nowhere once it has changed', 'a + b', 0, 'a - b', 'gone'],
    ['nowhere as a part of a line', 'a + b', 0, '// a + b', 'gone'],
    ['within the file when there is no code', '', 9, 'a\nb', 1],
  ];
  for (const [name, code, line, text, expected] of cases) {
    it(`finds it ${name}`, () => assert.equal(lineOf(place(code, line, text)), expected));
  }

  it('stays with its own twin when lines are added above', () => {
    const anchor = place('b', 2, 'b\nx\nb');
    assert.equal(lineOf(follow(anchor, ['', '', '', 'b', 'x', 'b'], edit(0, 0, 3))), 5);
  });

  it('does not jump to a twin when its code changes, and returns on undo', () => {
    const changed = follow(place('b', 2, 'b\nx\nb'), ['b', 'x', 'c'], edit(2, 2, 0));
    assert.equal(lineOf(changed), 'gone');
    assert.equal(lineOf(follow(changed, ['b', 'x', 'b'], edit(2, 2, 0))), 2);
  });

  it('stays when a twin changes', () => {
    assert.equal(lineOf(follow(place('b', 2, 'b\nx\nb'), ['c', 'x', 'b'], edit(0, 0, 0))), 2);
  });

  it('follows code that is cut and pasted', () => {
    const cut = follow(place('b', 0, 'b\nx\ny'), ['x', 'y'], edit(0, 1, -1));
    assert.equal(lineOf(follow(cut, ['x', 'y', 'b'], edit(1, 1, 1))), 2);
  });

  it('goes when a redacted secret is replaced', () => {
    const anchor = place('KEY=[REDACTED:token]', 0, 'KEY=abc');
    assert.equal(lineOf(follow(anchor, ['KEY=$FROM_VAULT'], edit(0, 0, 0))), 'gone');
  });

  const spans = [
    ['the excerpt', '  return a + b;', 'a + b', [0, 9, 0, 14]],
    ['an excerpt over two lines', 'f(a,\n  b);', 'a,\n  b', [0, 2, 1, 3]],
    ['an excerpt with a redaction', 'k = "abc";', '"[REDACTED:token]"', [0, 4, 0, 9]],
    ['the code when the excerpt is not in it', '  return a;  ', 'removed()', [0, 2, 0, 11]],
  ];
  for (const [name, text, excerpt, expected] of spans) {
    it(`narrows to ${name}`, () => {
      assert.deepEqual(Object.values(spanOf(place(text, 0, text), text.split('\n'), excerpt)), expected);
    });
  }
});
