import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { globMatcher } from '../../src/base/globs';
import { cleanEnv, Repository } from '../support/repository';

describe('globs', () => {
  const paths = ['dist/a.js', 'web/dist/b.js', 'distant.js', '.hidden/c.snap'];
  for (const [globs, matched] of [
    [['dist/ '], ['dist/a.js', 'web/dist/b.js']],
    [['/dist'], ['dist/a.js']],
    [['./web/**'], ['web/dist/b.js']],
    [['*.snap'], ['.hidden/c.snap']],
    [['', '!', '/'], []],
    [['DIST'], []],
    [['*.{snap,css}'], ['.hidden/c.snap']],
    [['+(a|b).js'], ['dist/a.js', 'web/dist/b.js']],
    [['!(a|b).js'], ['distant.js']],
    [
      ['*.js', '!./dist/a.js'],
      ['web/dist/b.js', 'distant.js'],
    ],
    [['dist/**', '!dist/a.js'], []],
    [['{dist/**,web/**}', '!a.js'], ['web/dist/b.js']],
    [['/dist', '!dist/a.js'], ['dist/a.js']],
    [['!dist/a.js', 'dist/*'], ['dist/a.js']],
  ]) {
    it(`match ${JSON.stringify(globs)}`, () => assert.deepEqual(paths.filter(globMatcher(globs)), matched));
  }

  it('agree with `git check-ignore`', () => {
    const folders = ['', 'a/', 'b/', 'a/a/', 'a/b/', 'b/.c/', 'a/b/a/'];
    const files = [
      ...folders.flatMap((folder) => ['x.js', 'Y.js', '.z'].map((name) => folder + name)),
      'b/a',
    ];
    const repository = new Repository().write(Object.fromEntries(files.map((file) => [file, ''])));
    const part = fc.constantFrom(...'a b .c x.js y.js * ** *.js ? [ab] [!a] .*'.split(' '));
    const glob = fc
      .tuple(
        fc.constantFrom('', '', '!'),
        fc.constantFrom('', '', '/'),
        fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/')),
        fc.constantFrom('', '', '/'),
      )
      .map((pieces) => pieces.join(''));
    const property = fc.property(fc.array(glob, { minLength: 1, maxLength: 5 }), (globs) => {
      repository.write({ '.gitignore': globs.join('\n') });
      const args = [
        '-c',
        'core.ignoreCase=false',
        '-c',
        'core.excludesFile=',
        'check-ignore',
        '--',
        ...files,
      ];
      const { stdout } = spawnSync('git', args, { cwd: repository.root, env: cleanEnv(), encoding: 'utf8' });
      assert.deepEqual(files.filter(globMatcher(globs)), stdout.split('\n').filter(Boolean));
    });
    fc.assert(property, { seed: 7, numRuns: 100 });
  });
});
