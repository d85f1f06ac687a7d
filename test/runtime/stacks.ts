import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { withSnapshot } from '../../src/change/snapshot';
import { findRepository } from '../../src/change/repository';
import { runOnBothSides } from '../../src/runtime/proof/both-sides';
import { commandFor } from '../../src/runtime/proof/command';
import { findCommand } from '../../src/runtime/proof/project';
import { stagedChange } from '../support/repository';

// One small project for each runner. Its change breaks `total`, and adds a wrong `fee` to that file and a wrong `tax` in a new one.

export const MARK = 'review-deep finding';
const PACKAGES = join(__dirname, '../../node_modules');

/** Runs a draft on both sides of the staged change, with no model and no review. */
export async function ran({ root }, draft, testCommand) {
  return withSnapshot(await findRepository(root), { kind: 'staged' }, async (snapshot) => {
    const project = { tree: snapshot.head, root };
    const template = testCommand ?? (await findCommand(project, draft.path));
    const command = await commandFor(project, template, draft.path);
    return runOnBothSides(snapshot, draft, command, new AbortController().signal);
  });
}

function javascript(runner, { program, check, prelude = '', isModule = false, command }) {
  const define = (name, body) => `${isModule ? 'export const ' : 'exports.'}${name} = (a, b) => ${body};\n`;
  return {
    needs: [],
    command,
    path: 'src/app/[id]/(shop)/a.test.js',
    project() {
      const manifest = JSON.stringify({ devDependencies: program && { [runner]: '*' } });
      const repository = stagedChange(
        { 'package.json': manifest, '.gitignore': 'node_modules\n', 'cart.js': define('total', 'a - b') },
        { 'cart.js': define('total', 'a + b') + define('fee', 'a - b'), 'tax.js': define('tax', 'a - b') },
      );
      if (!program) return repository;
      mkdirSync(repository.path('node_modules/.bin'), { recursive: true });
      symlinkSync(join(PACKAGES, runner), repository.path(`node_modules/${runner}`), 'junction');
      symlinkSync(join(PACKAGES, runner, program), repository.path(`node_modules/.bin/${runner}`));
      return repository;
    },
    test(module, name, args, want, body = check(`${name}(${args})`, want)) {
      const from = `'../../../../${module}.js'`;
      const load = isModule ? `import { ${name} } from ${from}` : `const { ${name} } = require(${from})`;
      return `${prelude}${load};\n\nit('gives the right sum', () => {\n  ${body};\n});\n`;
    },
    crash() {
      return this.test('tax', 'taxes', '10, 2', 12);
    },
  };
}

const byAssert = (call, want) => `require('node:assert').equal(${call}, ${want}, '${MARK}')`;

export const STACKS = {
  node: javascript('node', { check: byAssert, prelude: "const { it } = require('node:test');\n" }),
  vitest: javascript('vitest', {
    program: 'vitest.mjs',
    command: 'node_modules/.bin/vitest run --pool=threads {file}',
    isModule: true,
    prelude: "import { expect, it } from 'vitest';\n",
    check: (call, want) => `expect(${call}, '${MARK}').toBe(${want})`,
  }),
  jest: javascript('jest', {
    program: 'bin/jest.js',
    command: "node_modules/.bin/jest --transform='{}' {file}",
    check: (call, want) =>
      call.startsWith('total') ? byAssert(call, want) : `expect(${call}).toBe(${want})`,
  }),
  mocha: javascript('mocha', {
    program: 'bin/mocha.js',
    command: 'node_modules/.bin/mocha',
    check: byAssert,
  }),
  pytest: {
    needs: ['pytest'],
    command: 'pytest {file}',
    path: 'tests/[id]/test_sum.py',
    project: () =>
      stagedChange(
        { 'pyproject.toml': '', '.gitignore': '.venv\n', 'cart.py': 'def total(a, b):\n    return a - b\n' },
        {
          'cart.py': 'def total(a, b):\n    return a + b\ndef fee(a, b):\n    return a - b\n',
          'tax.py': 'def tax(a, b):\n    return a - b\n',
        },
      ),
    // A shell says ": not found" too, of a runner that is missing.
    test: (module, name, args, want) =>
      `import ${module}\n\ndef test_sum():\n    assert ${module}.${name}(${args}) == ${want}, "${MARK}: not found"\n`,
    crash() {
      return this.test('cart', 'total', '10, None', 8);
    },
  },
  go: {
    needs: ['go'],
    // With an empty cache, nearly all the time goes on compiling and vetting the standard library.
    env: { GOFLAGS: "-vet=off '-gcflags=all=-N -l -dwarf=false'" },
    path: 'cart/sum_test.go',
    project: () =>
      stagedChange(
        {
          'go.mod': 'module shop\n\ngo 1.20\n',
          'cart/cart.go': 'package cart\nfunc total(a, b int) int { return a - b }\n',
          'cart/old_test.go': `package cart\nimport "testing"\nfunc TestOld(t *testing.T) { t.Error("${MARK}") }\n`,
        },
        {
          'cart/cart.go':
            'package cart\nfunc total(a, b int) int { return a + b }\nfunc fee(a, b int) int { return a - b }\n',
          'cart/tax.go': 'package cart\nfunc tax(a, b int) int { return a - b }\n',
        },
      ),
    test: (_module, name, args, want) =>
      `package cart\nimport "testing"\nfunc TestSum(t *testing.T) {\n\tif ${name}(${args}) != ${want} {\n\t\tt.Fatal("${MARK}")\n\t}\n}\n`,
    crash() {
      return this.test('cart', 'total', `10, func() int { t.Log("${MARK}"); panic("x") }()`, 8);
    },
  },
  cargo: {
    needs: ['cargo', 'cc'],
    path: 'tests/sum.rs',
    project: () =>
      stagedChange(
        {
          'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
          'src/lib.rs': 'pub mod cart;\n',
          'src/cart.rs': 'pub fn total(a: i32, b: i32) -> i32 { a - b }\n',
        },
        {
          'src/lib.rs': 'pub mod cart;\npub mod tax;\n',
          'src/cart.rs':
            'pub fn total(a: i32, b: i32) -> i32 { a + b }\npub fn fee(a: i32, b: i32) -> i32 { a - b }\n',
          'src/tax.rs': 'pub fn tax(a: i32, b: i32) -> i32 { a - b }\n',
        },
      ),
    test: (module, name, args, want) =>
      `#[test]\nfn sum() {\n    assert_eq!(shop::${module}::${name}(${args}), ${want}, "${MARK}");\n}\n`,
    crash() {
      return this.test('cart', 'total', `10, "x".parse().expect("${MARK}")`, 8);
    },
  },
};
