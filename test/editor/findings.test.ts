import assert from 'node:assert/strict';
import { marked } from 'marked';
import { findOriginal, fixStateOf } from '../../src/editor/findings/fix-state';
import { findingMarkdown } from '../../src/editor/findings/wording';
import { plain } from '../../src/editor/plain-text';
import { trendOf } from '../../src/editor/views/trend';
import { richAudit, sampleAudit, sampleFinding } from '../support/sample-audit';

describe('A fix for line 2', () => {
  const cases = [
    ['is ready where its code has moved', 'b', 'B', 'x\nx\nx\nb', 'ready'],
    ['is ready when it only removes lines', 'b\nc', 'b', 'a\nb\nc', 'ready'],
    ['is ready on its own line among twins', 'b', 'B', 'b\nb\nb', 'ready'],
    ['is refused among twins that have moved', 'b', 'B', 'b\nx\nb', 'changed'],
    ['is refused once its code has changed', 'b', 'B', 'a\nbb', 'changed'],
    ['is refused with no original', '', 'B', 'a\nb', 'changed'],
    ['is refused with a redaction', 'k=[REDACTED:x]', 'K=[REDACTED:x]', 'a\nk=1', 'changed'],
    ['is not applied twice when it only adds lines', 'b', 'guard\nb', 'a\nguard\nb', 'applied'],
    ['is not applied again to a twin', 'b', 'B', 'a\nB\nb', 'applied'],
  ];
  for (const [name, original, replacement, text, expected] of cases) {
    it(name, () => {
      const [edit, lines] = [{ file_line: 'a.js:2', original, replacement }, text.split('\n')];
      assert.equal(fixStateOf(edit, findOriginal(edit, lines), lines), expected);
    });
  }
});

describe('What a model wrote', () => {
  const hostile = '[run](command:x) ![](http://127.0.0.1/a.png) <img src=x> $(bug)\n```\n# \u001b';

  it('makes no link, image or HTML in a comment', () => {
    const edit = { file_line: 'a.js:1', original: hostile, replacement: `\`\`\`\n${hostile}` };
    const finding = sampleFinding({
      title: hostile,
      rationale: hostile,
      scenario: hostile,
      verification: { explanation: hostile, evidence: [] },
      fix: { description: hostile, edit },
    });
    const tags = new Set(marked.parse(findingMarkdown(finding)).match(/(?<=<)\w+/g));
    assert.deepEqual([...tags].sort(), ['code', 'h3', 'p', 'pre', 'strong']);
  });

  it('makes no link, icon or second line in a label', () => {
    assert.doesNotMatch(plain(hostile), /\]\(|\$\(|\p{Cc}/u);
  });
});

describe('The trend in History', () => {
  it('adds up spend and refutations, and owns up to unknown costs', () => {
    const unpriced = sampleAudit();
    unpriced.usage.cost_usd = null;
    assert.deepEqual(trendOf([richAudit(), richAudit()]), ['$0.42', '2 of 10 refuted']);
    assert.deepEqual(trendOf([sampleAudit(), unpriced]), ['$0.21 and 1 review of unknown cost']);
    assert.deepEqual(trendOf([unpriced]), ['cost unknown']);
  });
});
