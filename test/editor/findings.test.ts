import assert from 'node:assert/strict';
import { marked } from 'marked';
import { findingMarkdown } from '../../src/editor/in-code/wording';
import { plain } from '../../src/editor/plain-text';
import { trendOf } from '../../src/editor/views/trend';
import { loadFinding } from '../../src/report/audit-finding';
import { richAudit, sampleAudit, sampleFinding } from '../support/sample-audit';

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
    const tags = new Set(marked.parse(findingMarkdown(loadFinding(finding))).match(/(?<=<)\w+/g));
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
    assert.deepEqual(trendOf([richAudit(), richAudit()]), ['$0.42', '2 of 10 claims disproved']);
    assert.deepEqual(trendOf([sampleAudit(), unpriced]), ['$0.21 and 1 review of unknown cost']);
    assert.deepEqual(trendOf([unpriced]), ['cost unknown']);
  });
});
