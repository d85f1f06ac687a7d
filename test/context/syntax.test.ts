import assert from 'node:assert/strict';
import fc from 'fast-check';
import { compareLines } from '../../src/change/compare-lines';
import { withOldSyntax, withSyntax } from '../../src/context/code/syntax';
import { syntaxOutline } from '../../src/context/code/syntax-outline';

const PIECES = {
  ts: (n) => [
    [`export function f${n}(a: string, é = '😀') {`, `  return ${n};`, '}'],
    [`const c${n} = {`, `  key${n}: 1,`, '};'],
    [`class K${n} {`, '  @logged', `  m${n}(x) {}`, '}'],
    [''],
  ],
  py: (n) => [
    [`def f${n}(a, b='😀'):`, `    return ${n}`],
    [`class K${n}:`, `    x${n} = 1`],
    [`V${n} = 2`],
    [''],
  ],
};

describe('a parse that pauses', () => {
  it('gives the whole outline, also with another file under way', async () => {
    const counts = [12_000, 9_000];
    const texts = counts.map((length) =>
      Array.from({ length }, (_, n) => PIECES.py(n)[0].join('\n')).join('\n'),
    );
    const outlines = await Promise.all(texts.map((text) => withSyntax('a.py', text, syntaxOutline)));
    for (const [i, length] of counts.entries())
      assert.deepEqual(
        outlines[i].map(({ name, line }) => `${name}:${line}`),
        Array.from({ length }, (_, n) => `f${n}:${2 * n + 1}`),
      );
  });
});

describe('the old side of a file, parsed from its new side', () => {
  const pieces = fc.array(fc.tuple(fc.nat(3), fc.nat(2)), { minLength: 1, maxLength: 6 });
  let run = 0;

  for (const [ending, piecesOf] of Object.entries(PIECES)) {
    it(`has the outline that a fresh parse gives, in .${ending}`, async () => {
      const path = `a.${ending}`;
      const property = fc.asyncProperty(pieces, pieces, fc.boolean(), async (before, after, isRedacted) => {
        // No text is seen twice, so none is answered from an earlier parse.
        const linesOf = (chosen) => [`run = ${run}`, ...chosen.flatMap(([kind, n]) => piecesOf(n)[kind])];
        run++;
        const [oldLines, newLines] = [before, after].map(linesOf);
        const hunks = compareLines(oldLines, newLines);
        if (isRedacted) oldLines[0] += '000';
        await withSyntax(path, newLines.join('\n'), syntaxOutline);
        assert.deepEqual(
          await withOldSyntax({ path, oldPath: path, oldLines, newLines, hunks }, syntaxOutline),
          await withSyntax(path, `${oldLines.join('\n')}\n`, syntaxOutline),
        );
      });
      await fc.assert(property, { seed: 21, numRuns: 300 });
    });
  }
});
