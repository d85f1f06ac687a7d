import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { marked } from 'marked';
import { reviewOf } from '../../src/report/audit-codec';
import { renderMarkdown } from '../../src/report/markdown';
import { inline } from '../../src/report/markdown-text';
import { atLine, cartChange, reviewed } from '../support/review';
import { sampleAudit, sampleFinding } from '../support/sample-audit';

/** The elements of a rendered report, without those that quoted code may add. */
const structureOf = (markdown) => marked.parse(markdown).match(/<(?!\/?code>)[^>]*>/g);

function reportQuoting(text) {
  const finding = sampleFinding({
    rationale: text,
    excerpt: text,
    scenario: text,
    file_line: `a${text}.js:1`,
  });
  const item = {
    uat_id: 'M1',
    reason: text,
    covered_lenses: ['bugs'],
    needs_verification: text,
    recommended_commands: [text],
  };
  const changes = { intent: text, test_gaps: [text], limitations: [text], deferred_uat_items: [item] };
  return renderMarkdown(reviewOf(sampleAudit([finding], changes)));
}

describe('the Markdown report', () => {
  it('opens with the five that matter most when there are more, and names every finding', () => {
    const nits = ['low', 'low', 'high', 'low', 'medium', 'medium'].map((impact, i) =>
      sampleFinding({ id: `n${i}`, title: `Nit${i}`, severity: 'Nit', impact, file_line: `a.js:${i + 1}` }),
    );
    const last = { ...nits[3], folded: true };
    const block = sampleFinding({
      id: 'b',
      title: 'Crash',
      severity: 'Block',
      impact: 'low',
      file_line: 'z.js:1',
    });
    const report = renderMarkdown(reviewOf(sampleAudit([...nits.with(3, last), block])));
    assert.deepEqual(report.match(/(?<=^\d\. \w+: )\w+/gm), ['Crash', 'Nit2', 'Nit4', 'Nit5', 'Nit0']);
    assert.equal(report.match(/- Problem: /g).length, 7);
    assert.doesNotMatch(renderMarkdown(reviewOf(sampleAudit(nits.slice(1)))), /Start with/);
  });

  it('follows the published format', async () => {
    const deferral = {
      reason: 'Needs a card reader',
      needs_verification: 'Pay once',
      recommended_commands: ['npm run pay'],
      file: 'cart.js',
      start_line: 6,
      end_line: 6,
    };
    const { jsonPath } = await reviewed(cartChange(), {
      'lens:bugs': {
        findings: [
          atLine(6, { anti_pattern: 'silent-wiring' }),
          atLine(9, { severity: 'Nit', file: 'gone.js' }),
        ],
        deferrals: [deferral],
        test_gaps: ['No test has a discount.'],
      },
    });
    const report = readFileSync(jsonPath.replace(/json$/, 'md'), 'utf8');
    assert.deepEqual(
      report.match(/^#.*/gm).filter((line) => line !== '## Limitations'),
      [
        '# review-deep: NEEDS-WORK + DEFERRED-TO-UAT',
        ...['## Lens verdicts', '## Findings', '### Block', '## Unverified findings', '## Test gaps'],
        ...['## Deferred to operator UAT', '### M1: Needs a card reader', '## Execution', '## Coverage'],
      ],
    );
    for (const text of [
      '\n- bugs: NEEDS-WORK (1 findings, model: sonnet)\n',
      '\n- **cart.js:6** (bugs, anti-pattern: silent-wiring): Every discounted order is overcharged.\n\n  ```\n',
      '\n```sh\nnpm run pay\n```\n\nPlease run M1 next.\n',
    ])
      assert.ok(report.includes(text), text);
    assert.ok(report.endsWith(`\nAudit-trail JSON: ${jsonPath}\n`));
  });

  it('keeps names as they are written', () => {
    assert.equal(inline('snake_case in `a<b>`'), 'snake_case in `a<b>`');
    for (const text of ['pkg/__init__.py', '1. first', '~~a~~ *b*', 'app/[id]/page.tsx', 'C:\\a\\.b'])
      assert.equal(marked.parse(inline(text)), `<p>${text}</p>\n`);
  });

  it('lets no quoted text add a link, an image, HTML or a block', () => {
    const pieces = fc.constantFrom(
      ...[
        '`',
        '```',
        '~~~',
        '\n',
        '\r',
        '\t',
        ' ',
        '\\',
        '_',
        '__',
        '*',
        '-',
        '.',
        '1',
        '1. ',
        '# ',
        '> ',
        '|',
        '===',
        'a',
      ],
      ...[
        '[a](b)',
        '![a](b)',
        '[a]: b',
        '[ ] ',
        '<img src=x>',
        '<!--',
        '&lt;',
        'http://a.example',
        'www.a.example',
        'a@b.example',
      ],
    );
    const texts = fc.array(pieces, { minLength: 1 }).map((parts) => `${parts.join('')}z`);
    const plain = structureOf(reportQuoting('plain'));
    fc.assert(
      fc.property(texts, (text) => assert.deepEqual(structureOf(reportQuoting(text)), plain)),
      { seed: 11, numRuns: 1000 },
    );
  });
});
