import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { findProgram } from '../../src/base/process';
import { readChange } from '../../src/change/read-change';
import { findRepository } from '../../src/change/repository';
import { withSnapshot } from '../../src/change/snapshot';
import { runLinters } from '../../src/context/linters/run-linters';
import { scratchFolder, stagedChange } from '../support/repository';

function contents({ root }) {
  return readdirSync(root)
    .filter((name) => !['.git', 'node_modules'].includes(name))
    .flatMap((name) => {
      const path = join(root, name);
      const within = statSync(path).isDirectory() ? readdirSync(path, { recursive: true }) : [''];
      return within.map((file) => join(path, file));
    })
    .map((path) => [path, statSync(path).isFile() && readFileSync(path, 'utf8')]);
}

/** Lints the staged change, and checks that nothing was written. */
async function lint(repository, options = {}) {
  const { root } = repository;
  const before = contents(repository);
  const report = await withSnapshot(await findRepository(root), { kind: 'staged' }, async (snapshot) =>
    runLinters({ root, change: await readChange(snapshot, () => false), ...options }),
  );
  assert.deepEqual(contents(repository), before);
  return {
    ...report,
    found: report.results.map((r) => `${r.file}:${r.line} ${r.rule}${r.style ? ' (style)' : ''}`),
    skips: (tool) =>
      report.toolsSkipped.flatMap((skip) => (skip.tool === tool ? skip.reason : [])).join('\n'),
  };
}

function withPackages(repository, names = ['eslint']) {
  for (const name of names) {
    const link = repository.path(`node_modules/${name}`);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(resolve('node_modules', name), link, 'junction');
  }
  return repository;
}

function needs(tool) {
  before(async function () {
    if (!(await findProgram(tool))) this.skip();
  });
}

describe('linters', () => {
  it('mentions no tool whose language is not in the change', async () => {
    const report = await lint(stagedChange({ 'old.py': 'x = 1\n' }, { 'old.py': null, 'a.md': 'Hello\n' }));
    assert.deepEqual([report.toolsRun, report.toolsSkipped, report.results], [[], [], []]);
  });

  it('records a missing config and a missing install', async () => {
    const report = await lint(stagedChange({ 'eslint.config.js': '' }, { 'a.js': 'a\n', 'a.py': 'a\n' }));
    assert.deepEqual(report.toolsRun, []);
    assert.match(report.skips('eslint'), /a\.js: eslint is not in node_modules\. Install/);
    assert.match(report.skips('ruff'), /a\.py: no ruff config was found\. Add one/);
    assert.match(report.skips('mypy'), /a\.py: no mypy config was found\. Add one/);
  });

  describe('eslint', () => {
    const config = (rules) => `export default [{ ignores: ['out/'] }, { rules: ${JSON.stringify(rules)} }];`;
    const configuredBy = (text) =>
      withPackages(stagedChange({ 'eslint.config.mjs': text }, { 'a.js': 'a\n' }));

    it('lints the reviewed text by the nearest config', async () => {
      const bad = 'debugger;\n';
      const repository = stagedChange(
        {
          'eslint.config.mjs': config({ 'no-debugger': 2 }),
          'app/eslint.config.mjs': config({ camelcase: 1 }),
          '.eslintcache': '[]',
        },
        {
          '-é [id].js': bad,
          'edited.js': bad,
          'gone/a.js': bad,
          'clean.js': '1;\n',
          'broken.js': '\n)\n',
          'out/a.js': bad,
          'app/a.js': `${bad}let a_b;\n`,
        },
      ).write({ 'edited.js': '1;\n', 'gone/a.js': null, 'clean.js': bad });
      const report = await lint(withPackages(repository));
      assert.deepEqual(report.found, [
        '-é [id].js:1 no-debugger',
        'app/a.js:2 camelcase (style)',
        'broken.js:2 syntax',
        'edited.js:1 no-debugger',
        'gone/a.js:1 no-debugger',
      ]);
      assert.deepEqual(report.toolsRun, ['eslint']);
      assert.match(report.skips('eslint'), /^Skipped out\/a\.js: ignored by its config[^\n]*$/);
    });

    it('leaves out type-aware rules that would read an edited file', async () => {
      const repository = stagedChange(
        {
          'tsconfig.json': '{ "compilerOptions": { "lib": ["es5"], "types": [] } }',
          'eslint.config.mjs': `import ts from 'typescript-eslint';
            export default [ts.configs.base, {
              files: ['*.ts'],
              languageOptions: { parserOptions: { projectService: true } },
              rules: { 'no-debugger': 2, '@typescript-eslint/no-for-in-array': 2 },
            }];`,
          'b.ts': 'export const b = {};\n',
        },
        { 'a.ts': "import { b } from './b';\nfor (const i in b) debugger;\n" },
      ).write({ 'b.ts': 'export const b = [1];\n' });
      const report = await lint(withPackages(repository, ['eslint', 'typescript-eslint']));
      assert.deepEqual(report.found, ['a.ts:2 no-debugger']);
      assert.match(report.skips('eslint'), /^Skipped type-aware rules for a\.ts: it would read b\.ts/);
    });

    it('records a crash', async () => {
      const report = await lint(configuredBy('throw new Error("No such plugin");'));
      assert.deepEqual(report.toolsRun, []);
      assert.match(report.skips('eslint'), /a\.js: it failed \(No such plugin\)/);
    });

    it('records a timeout, and passes an abort on', async () => {
      const repository = configuredBy('for (;;);');
      assert.match((await lint(repository, { timeoutMs: 200 })).skips('eslint'), /it took over 0\.2 s/);
      await assert.rejects(lint(repository, { signal: AbortSignal.timeout(500) }), { name: 'TimeoutError' });
    });
  });

  describe('ruff', () => {
    needs('ruff');

    it('lints the reviewed text by the nearest config, and fixes nothing', async () => {
      const bad = 'import os\n';
      const repository = stagedChange(
        {
          'ruff.toml':
            'fix = true\nfix-only = true\nexclude = ["out"]\n[lint]\nselect = ["F"]\nexclude = ["x.py"]',
          'app/pyproject.toml': '[tool.ruff.lint]\nselect = ["N"]\n',
          'lib/pyproject.toml': '[project]\nname = "lib"\n',
        },
        {
          '-é b.py': bad,
          'edited.py': bad,
          'gone.py': bad,
          'clean.py': 'x = 1\n',
          'out/a.py': bad,
          'x.py': bad,
          'lib/a.py': bad,
          'app/a.py': `${bad}class a: ...\n`,
        },
      ).write({ 'edited.py': 'x = 1\n', 'gone.py': null, 'clean.py': bad });
      const report = await lint(repository);
      assert.deepEqual(report.found, [
        '-é b.py:1 F401',
        'app/a.py:2 N801 (style)',
        'edited.py:1 F401',
        'gone.py:1 F401',
        'lib/a.py:1 F401',
      ]);
      assert.match(report.skips('ruff'), /^Skipped out\/a\.py, x\.py: ignored by its config[^\n]*$/);
    });

    it('records a broken config', async () => {
      const report = await lint(stagedChange({ 'ruff.toml': 'nonsense = 1\n' }, { 'a.py': 'x = 1\n' }));
      assert.deepEqual(report.toolsRun, []);
      assert.match(report.skips('ruff'), /it failed \(.*nonsense/);
    });

    it("prefers the project's environment to PATH, and records a missing tool", async () => {
      const repository = stagedChange({ 'ruff.toml': '', 'mypy.ini': '' }, { 'a.py': 'import os\n' });
      const [ruff, git, path] = [await findProgram('ruff'), await findProgram('git'), process.env.PATH];
      const programs = repository.path(process.platform === 'win32' ? '.venv/Scripts' : '.venv/bin');
      mkdirSync(programs, { recursive: true });
      symlinkSync(ruff, join(programs, basename(ruff)));
      const onlyGit = scratchFolder();
      symlinkSync(git, join(onlyGit, basename(git)));
      process.env.PATH = onlyGit;
      const report = await lint(repository).finally(() => (process.env.PATH = path));
      assert.deepEqual(report.found, ['a.py:1 F401']);
      assert.match(report.skips('mypy'), /mypy is not installed\. Install it/);
    });
  });

  describe('mypy', () => {
    needs('mypy');
    const bad = 'x: int = ""\n';

    it('checks the reviewed text of a file and of its imports, and writes no report', async () => {
      const repository = stagedChange(
        {
          'app/mypy.ini':
            '[mypy]\npretty = True\njunit_xml = junit.xml\nlinecount_report = counts\nexclude = ^out\\.py$\n',
          'app/lib/__init__.py': '',
          'app/lib/names.py': 'name = "a"\n',
        },
        {
          'app/-é b.py': bad,
          'app/edited.py': bad,
          'app/gone.py': bad,
          'app/out.py': '(\n',
          'app/user.py': 'from lib.names import name\nx: int = name\n',
        },
      ).write({ 'app/edited.py': 'x = 1\n', 'app/gone.py': null, 'app/lib/names.py': 'name = 1\n' });
      const report = await lint(repository);
      assert.deepEqual(report.found, [
        'app/-é b.py:1 assignment',
        'app/edited.py:1 assignment',
        'app/user.py:2 assignment',
      ]);
      assert.match(report.skips('mypy'), /^Skipped app\/gone\.py: .*\nSkipped app\/out\.py: ignored.*$/);
    });

    it('skips a file whose imports are not there as reviewed', async () => {
      const repository = stagedChange(
        { 'mypy.ini': '', 'lost.py': 'x = 1\n' },
        { 'a.py': 'import lost, extra\n' },
      );
      const report = await lint(repository.write({ 'lost.py': null, 'extra.py': 'x = 1\n' }));
      assert.deepEqual([report.toolsRun, report.found], [[], []]);
      assert.match(report.skips('mypy'), /a\.py: it would read extra\.py, lost\.py from the working tree/);
    });

    it('does not pass the files that bad syntax kept it from checking', async () => {
      const report = await lint(stagedChange({ 'mypy.ini': '[mypy]\n' }, { 'a.py': bad, 'b.py': ')\n' }));
      assert.deepEqual(report.found, ['b.py:1 syntax']);
      assert.match(report.skips('mypy'), /^Skipped a\.py: it failed \(.*b\.py:1/);
    });
  });
});
