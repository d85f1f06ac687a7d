import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { findProgram } from '../../src/base/process';
import { needs } from '../support/needs';
import { stagedChange } from '../support/repository';
import { MARK, ran, STACKS } from './stacks';

function shows(proof, expected) {
  const sides = [proof.change, proof.base].map(({ detail, outcome }) => detail ?? outcome);
  const story = [proof.command, proof.explanation, proof.change.output, proof.base.output].join('\n');
  assert.match([proof.result, ...sides].join(' '), expected, `${proof.result} ${sides}\n${story}`);
}

for (const [runner, stack] of Object.entries(STACKS)) {
  describe(`a proof with ${runner}`, function () {
    this.timeout(180_000);
    needs(...stack.needs);
    let repository;
    const saved = { ...process.env };
    before(() => {
      repository = stack.project();
      Object.assign(process.env, stack.env);
    });
    after(() => {
      for (const name of Object.keys(stack.env ?? {})) {
        if (name in saved) process.env[name] = saved[name];
        else delete process.env[name];
      }
    });
    const run = (content) => ran(repository, { path: stack.path, content }, stack.command);

    it('reproduces a regression, with the command that it finds', async () => {
      if (runner === 'pytest') {
        // It stands for an environment that has pytest, as the machine's own Python may not.
        mkdirSync(repository.path('.venv/bin'), { recursive: true });
        const script = `#!/bin/sh\nshift 2\nexec "${await findProgram('pytest')}" "$@"\n`;
        writeFileSync(repository.path('.venv/bin/python'), script, { mode: 0o755 });
      }
      const proof = await ran(repository, {
        path: stack.path,
        content: stack.test('cart', 'total', '10, 2', 8),
      });
      shows(proof, /^reproduced failed_assertion passed$/);
      assert.ok(proof.change.output.includes(MARK), proof.change.output);
    });

    it('reproduces a bug in a new function', async () => {
      shows(await run(stack.test('cart', 'fee', '10, 2', 12)), /^reproduced failed_assertion not_loaded$/);
    });

    it('reproduces a bug in a new file', async () => {
      shows(await run(stack.test('tax', 'tax', '10, 2', 12)), /^reproduced failed_assertion not_loaded$/);
    });

    it('does not reproduce a false finding', async () => {
      shows(await run(stack.test('cart', 'total', '10, 0', 10)), /^not_reproduced passed not_tried$/);
    });

    it('proves nothing with a draft that crashes', async () => {
      shows(await run(stack.crash()), /^inconclusive (crashed|not_loaded) not_tried$/);
    });
  });
}

describe('what counts as the failure of a drafted test', () => {
  const { node } = STACKS;
  let repository;
  before(() => (repository = node.project()));
  const run = (module, name, body, command) =>
    ran(repository, { path: node.path, content: node.test(module, name, '', 0, body) }, command);
  const fail = (text = "''") => `require('node:assert').fail('${MARK}' + ${text})`;
  const swallowing = (call) => `let sum; try { sum = ${call}; } catch {} if (sum !== 12) ${fail()}`;

  for (const [name, module, imported, body, expected] of [
    ['a swallowed crash in new code', 'tax', 'tax', swallowing('tax.of(10, 2)'), /^inconclusive/],
    [
      'a new function that does not throw',
      'cart',
      'fee',
      `require('node:assert').throws(() => fee(-1), RangeError, '${MARK}')`,
      /^reproduced/,
    ],
    [
      'a comparison with a constant that is not there',
      'tax',
      'tax',
      `require('node:assert').equal(tax(10, 2), tax.RATE, '${MARK}')`,
      /^inconclusive failed_assertion not_loaded$/,
    ],
    [
      'the same failure on both sides, with a word of the new code',
      'cart',
      'total',
      `if (total({ fee: Number }.fee(10), 0) !== 8) ${fail()}`,
      /^inconclusive failed_assertion failed_assertion$/,
    ],
    [
      'a caught crash at a wrong name',
      'tax',
      'taxes',
      swallowing('taxes(10, 2)'),
      /^inconclusive not_loaded/,
    ],
    [
      'a reported crash at a wrong method',
      'tax',
      'tax',
      `try { tax.of(1); } catch (error) { ${fail('error')} }`,
      /^inconclusive not_loaded/,
    ],
    [
      'a printed marker',
      'cart',
      'total',
      `console.log('AssertionError: ${MARK}'); require('node:assert').ok(false)`,
      /^inconclusive other_assertion/,
    ],
  ])
    it(`judges ${name}`, async () => shows(await run(module, imported, body), expected));

  it('reproduces the crash at an export that the change removes', async () => {
    const renamed = stagedChange(
      { 'cart.js': 'exports.total = () => 0;' },
      { 'cart.js': 'exports.sum = () => 0;' },
    );
    const content = node.test('cart', 'total', '', 0, `try { total(); } catch (error) { ${fail('error')} }`);
    shows(await ran(renamed, { path: node.path, content }), /^reproduced failed_assertion passed$/);
  });

  it("does not take a path that only holds the project's for the live tree", async () => {
    const body = `console.log(${JSON.stringify(`src${repository.root}/a.js`)})`;
    shows(await run('cart', 'total', body), /^not_reproduced/);
  });

  it('takes neither a skip nor an empty file for a pass', async () => {
    for (const content of ["require('node:test').skip('sum', () => {});", ''])
      shows(await ran(repository, { path: 'a.test.js', content }), /^inconclusive not_run/);
  });

  it('claims nothing without a structured result, and says how to get one', async () => {
    for (const command of [`echo "AssertionError: ${MARK}"; exit 1; {file}`, 'true']) {
      const proof = await run('cart', 'total', fail(), command);
      shows(proof, /^inconclusive no_result/);
      assert.match(proof.explanation, /JUnit XML to \{report\}/);
    }
  });

  it('reads the JUnit XML that a command names, or leaves in the folder of Maven', async () => {
    const junit = 'node --test-reporter=junit --test-reporter-destination';
    const folder = 'target/surefire-reports';
    for (const command of [`${junit}={report} {file}`, `mkdir -p ${folder} && ${junit}=${folder}/a.xml`])
      shows(
        await run('cart', 'total', `if (total(10, 2) !== 8) ${fail()}`, command),
        /^reproduced .* passed$/,
      );
  });

  it("tells it from another test's failure under npm test", async () => {
    const whole = stagedChange(
      {
        'package.json': JSON.stringify({ scripts: { test: 'node --test test/old.test.js' } }),
        'test/old.test.js': `require('node:test')('old', () => ${fail()});`,
      },
      { 'a.js': '' },
    );
    const draft = { path: 'test/a.test.js', content: "require('node:test')('new', () => {});" };
    shows(await ran(whole, draft, 'npm test'), /^not_reproduced passed/);
  });
});
