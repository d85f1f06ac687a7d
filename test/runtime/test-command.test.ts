import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { commandFor } from '../../src/runtime/proof/command';
import { findCommand } from '../../src/runtime/proof/project';
import { fill, isSafePath } from '../../src/runtime/proof/shell';
import { scratchFolder } from '../support/repository';

function projectOf(files, installed = []) {
  const root = scratchFolder();
  for (const file of installed) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), '');
  }
  const read = async (path) => (typeof files[path] === 'object' ? JSON.stringify(files[path]) : files[path]);
  return { root, tree: { read } };
}

const JEST = '--json --outputFile=review-deep-report.json';
const PYTEST = '--junitxml=review-deep-report.xml';
const uses = (runner) => ({ devDependencies: { [runner]: '1' } });

describe('the command of a proof', () => {
  for (const [name, files, installed, path, expected] of [
    [
      'the nearest package',
      { 'package.json': uses('vitest'), 'my web/package.json': uses('jest') },
      [],
      'my web/a.test.js',
      `cd 'my web' && npx --no --offline jest a.test.js ${JEST}`,
    ],
    [
      "the root's runner, for a package with none",
      { 'package.json': uses('jest'), 'web/package.json': {} },
      ['.pnp.cjs'],
      'web/a.test.js',
      `yarn run jest web/a.test.js ${JEST}`,
    ],
    [
      'the runner of the test script, and no word of it',
      { 'package.json': { ...uses('vitest'), scripts: { test: 'echo hello && jest --bail' } } },
      [],
      'a.test.js',
      `npx --no --offline jest a.test.js ${JEST}`,
    ],
    [
      'a virtual environment above the package',
      { 'package.json': uses('jest'), 'api/setup.py': '' },
      ['venv/bin/python'],
      'api/test_a.py',
      `cd api && ../venv/bin/python -m pytest test_a.py ${PYTEST}`,
    ],
    [
      'a script that loads something first',
      { 'package.json': { scripts: { test: 'jest --config a.js' } } },
      [],
      'a.test.js',
      `npm test -- a.test.js ${JEST}`,
    ],
    ['a Go module in a folder', { 'api/go.mod': '' }, [], 'api/x/a_test.go', 'cd api && go test -json ./x'],
    [
      'the top of a Maven build',
      { 'pom.xml': '', 'core/pom.xml': '' },
      [],
      'core/src/test/ATest.java',
      'mvn --offline -q test -Dtest=ATest -Dsurefire.failIfNoSpecifiedTests=false',
    ],
  ]) {
    it(`is found from ${name}`, async () => {
      const project = projectOf(files, installed);
      assert.equal((await commandFor(project, await findCommand(project, path), path)).line, expected);
    });
  }

  it('is not found for a runner that is not known', async () => {
    const project = projectOf({ 'package.json': { scripts: { test: 'ava' } } });
    for (const file of ['a.js', 'a.rb']) assert.equal(await findCommand(project, file), undefined);
  });

  it('names python3 where there is no python', async () => {
    const { PATH } = process.env;
    process.env.PATH = scratchFolder();
    try {
      const { line } = await commandFor(projectOf({}), '{python} -m pytest', 'test_a.py');
      assert.equal(line, `python3 -m pytest test_a.py ${PYTEST}`);
    } finally {
      process.env.PATH = PATH;
    }
  });

  for (const [template, expected] of [
    ['npx jest {file}', `npx jest t/a.js ${JEST}`],
    ['npx jest "{file}" 2>&1 | tee log', `npx jest t/a.js 2>&1 ${JEST} | tee log`],
    ['sh -c "jest {file}"', `sh -c "jest t/a.js ${JEST}"`],
    ['npm test', `npm test -- t/a.js ${JEST}`],
    ['npm run test -- {file}', `npm run test -- t/a.js ${JEST}`],
    ['pnpm test', `pnpm run test t/a.js ${JEST}`],
    ['yarn jest', `yarn jest t/a.js ${JEST}`],
    ['go test ./{dir}', 'go test -json ./t'],
    ['cargo test --test {name} -- --exact', 'cargo test --test a -- --exact --format pretty'],
    ['mvn test -Dtest={name}', 'mvn test -Dtest=a'],
    ['pytest --junitxml={report}', `pytest ${PYTEST} t/a.js`],
    ['phpunit --log-junit {report}', 'phpunit --log-junit review-deep-report.xml t/a.js'],
  ]) {
    it(`completes ${template}`, async () => {
      const project = projectOf({ 'package.json': { scripts: { test: 'tsc && jest' } } });
      assert.equal((await commandFor(project, template, 't/a.js')).line, expected);
    });
  }

  it('hands a path to the program as it is, however the placeholder is quoted', () => {
    const path = 'app/[id]/(shop)/$HOME/$(id) é/+a.test.js';
    assert.ok(isSafePath(path));
    const line = fill(`printf '%s\\n' {file} "{file}" '{file}' "./{file}" './{file}'`, { file: [path] });
    assert.deepEqual(execFileSync('sh', ['-c', line], { encoding: 'utf8' }).trimEnd().split('\n'), [
      ...[path, path, path],
      ...[`./${path}`, `./${path}`],
    ]);
    assert.throws(() => fill('sh -c "jest {file}"', { file: [path] }), { code: 'bad_file' });
    for (const bad of ["a'b", 'a"b', 'a`b', 'a;b', '%A%', 'a\nb', '-a', 'a/-b', '../a', '/a', '.git/a', 'a*'])
      assert.ok(!isSafePath(bad), bad);
  });
});
