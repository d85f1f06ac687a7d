import assert from 'node:assert/strict';
import { globMatcher } from '../../src/base/globs';

describe('globs', () => {
  const paths = ['dist/a.js', 'web/dist/b.js', 'distant.js', '.hidden/c.snap'];
  for (const [glob, matched] of [
    ['dist/ ', ['dist/a.js', 'web/dist/b.js']],
    ['/dist', ['dist/a.js']],
    ['./web/**', ['web/dist/b.js']],
    ['*.snap', ['.hidden/c.snap']],
    ['', []],
  ]) {
    it(`match "${glob}" as .gitignore would`, () =>
      assert.deepEqual(paths.filter(globMatcher([glob])), matched));
  }
});
