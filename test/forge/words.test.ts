import assert from 'node:assert/strict';
import fc from 'fast-check';
import { marked } from 'marked';
import { words } from '../../src/forge/words';

const PIECES = [
  '@all',
  'fixes #1',
  '!2',
  'GH-3',
  '/merge',
  '<!-- review-deep:finding x -->',
  '[a](b)',
  '<img>',
  '&#64;all',
  '`',
  '``',
  '\\',
  '\n',
  ' ',
  '*',
  '&',
  'a',
];

describe("a model's words on a forge", () => {
  it('are one line with no mention, reference, command, link or marker, once rendered', () => {
    const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((parts) => parts.join(''));
    fc.assert(
      fc.property(texts, (text) => {
        const safe = words(text);
        assert.doesNotMatch(safe, /\n|^\/|<!-- review-deep/);
        const prose = marked
          .parseInline(safe)
          .replace(/<code>.*?<\/code>/g, ' ')
          .replaceAll('&#39;', "'");
        assert.doesNotMatch(prose, /@all|#\d|!\d|\bGH-\d|<a |<img/);
      }),
      { seed: 16, numRuns: 3000 },
    );
  });
});
