import assert from 'node:assert/strict';
import fc from 'fast-check';
import { conclude, MARKER, otherwise, outcomeOf } from '../../src/runtime/proof/outcome';
import { cargo } from '../../src/runtime/proof/runners/cargo';
import { go } from '../../src/runtime/proof/runners/go';
import { jest } from '../../src/runtime/proof/runners/jest';
import { maven } from '../../src/runtime/proof/runners/maven';
import { mocha } from '../../src/runtime/proof/runners/mocha';
import { node } from '../../src/runtime/proof/runners/node';
import { pytest } from '../../src/runtime/proof/runners/pytest';
import { vitest } from '../../src/runtime/proof/runners/vitest';

const draft = { path: 'mine.go', content: "'mine' fn mine\nassert!(a)\nb.unwrap()" };
const OUTCOMES = { pass: 'passed', skip: 'not_run', assert: 'failed_assertion', crash: 'crashed' };
const kind = ({ end }) => (end === 'assert' ? 'AssertionError' : 'TypeError');
const fails = ({ end }) => end === 'assert' || end === 'crash';
const xml = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

const asJest = (tests) =>
  JSON.stringify({
    testResults: tests.map((test) => ({
      name: `${test.name}.go`,
      status: 'failed',
      assertionResults: [
        {
          status: { pass: 'passed', skip: 'pending' }[test.end] ?? 'failed',
          failureMessages: [`${kind(test)}: ${test.message}`],
        },
      ],
    })),
  });

const asJunit = (tests) => {
  const inside = (test) =>
    fails(test)
      ? `<failure message="${kind(test)}: ${xml(test.message)}">${xml(test.message)}</failure>`
      : { skip: '<skipped/>', pass: '' }[test.end];
  const cases = tests.map(
    (one) => `<testcase classname="a.${one.name}" name="${one.name}">${inside(one)}</testcase>`,
  );
  return `<testsuites><testsuite>${cases.join('')}</testsuite></testsuites>`;
};

function asMocha(tests) {
  const those = (...ends) =>
    tests
      .filter(({ end }) => ends.includes(end))
      .map((test) => ({ file: `${test.name}.go`, err: { name: kind(test), message: test.message } }));
  return JSON.stringify({
    passes: those('pass'),
    pending: those('skip'),
    failures: those('assert', 'crash'),
  });
}

function asTap(tests) {
  const details = (test) =>
    `  location: '${test.name}.go:1:1'\n  error: |-\n${test.message.replace(/^/gm, '    ')}\n  name: '${kind(test)}'\n`;
  const point = (test) =>
    `${fails(test) ? 'not ' : ''}ok 1 - ${test.name}${test.end === 'skip' ? ' # SKIP' : ''}\n  ---\n${fails(test) ? details(test) : ''}  ...\n`;
  return `TAP version 13\n${tests.map(point).join('')}1..${tests.length}\n`;
}

const asGo = (tests) =>
  tests
    .flatMap(({ name: Test, end, message }) => [
      { Test, Action: 'run' },
      { Test, Action: 'output', Output: `    ${Test}.go:1: ${message.replaceAll('\n', '\n        ')}\n` },
      { Test, Action: 'output', Output: end === 'crash' ? 'panic: x\n' : '' },
      { Test, Action: fails({ end }) ? 'fail' : end },
    ])
    .map((event) => JSON.stringify(event))
    .join('\n');

function asCargo(tests) {
  const lines = tests.map(
    ({ name, end }) => `test ${name} ... ${{ pass: 'ok', skip: 'ignored' }[end] ?? 'FAILED'}\n`,
  );
  const panics = tests
    .filter(fails)
    .map(
      ({ name, end, message }) =>
        `thread '${name}' panicked at ${name}.go:${end === 'assert' ? 2 : 3}:1:\n${message}\n\n`,
    );
  return `${lines.join('')}\nfailures:\n${panics.join('')}test result: FAILED\n`;
}

/** Messages full of what runners print, and of what their formats must escape. */
const noise = fc
  .array(
    fc.oneof(
      fc.string({ unit: 'grapheme-ascii', maxLength: 6 }).map((text) => text.replace(/\p{Cc}/gu, '')),
      fc.constantFrom(
        '\nok 1 - mine',
        "\nname: 'AssertionError'",
        '\n...',
        '\ntest mine ... ok',
        '</failure>',
        'SyntaxError',
      ),
    ),
    { maxLength: 5 },
  )
  .map((parts) => `${MARKER} ${parts.join('')}`);
const testNamed = (name) =>
  fc.record({ name: fc.constant(name), end: fc.constantFrom(...Object.keys(OUTCOMES)), message: noise });
const others = fc.array(testNamed('other'), { maxLength: 2 });
const FAILED = { exit_code: 1, output: '' };
const OPTIONS = { seed: 18, numRuns: 60 };

describe("reading a runner's result", () => {
  it('asks for another draft only where a crash is at a name that the draft uses', () => {
    const content = 'import tax\ncart.total(apply_fee(a))';
    for (const [message, detail] of [
      ['(0 , _cart.total) is not a function', 'not_loaded'],
      ["name 'apply_fee' is not defined", 'not_loaded'],
      ["No module named 'tax'", 'not_loaded'],
      ["module 'cart' has no attribute 'total'", 'not_loaded'],
      ["'Cart' object has no attribute 'total'", 'not_loaded'],
      ["Cart.total() missing 1 required positional argument: 'b'", 'not_loaded'],
      ['items.map is not a function', 'crashed'],
      ["'NoneType' object has no attribute 'total'", 'crashed'],
      ["round() got an unexpected keyword argument 'b'", 'crashed'],
      ["Cannot find module './utils'", 'crashed'],
    ])
      assert.equal(outcomeOf([{ status: 'crashed', message }], content, FAILED).detail, detail, message);
  });

  it('asks for more of a failure where the test does not pass on the base', () => {
    const [always, ifBasePasses, never] = [
      [true, true],
      [true, false],
      [false, false],
    ];
    const caught = 'try { cart.total(1) } catch (error) {}';
    const excepted = 'try:\n    cart.total(1)\nexcept Exception as error:';
    const throwing = 'assert.throws(() => cart.total(-1), TypeError)';
    for (const [path, content, error, expected] of [
      ['a.js', "it('can catch up', () => total(1))", 'expected 8 to be 12', always],
      ['a.go', 'mean(nil)', 'got NaN', always],
      ['a.js', throwing, 'Missing expected exception (TypeError)', always],
      ['a.js', 'expect(f).toThrow()', 'Received function did not throw', always],
      ['a.js', 'expect(f).toThrow()', 'expected [Function] to throw an error', always],
      ['a.js', throwing, '', ifBasePasses],
      ['a.js', 'expect(f).not.toThrow()', "to not throw an error but 'TypeErr…' was thrown", ifBasePasses],
      ['a.js', caught, '', ifBasePasses],
      ['a.js', caught, 'cart.total is not a function', ifBasePasses],
      ['a.py', excepted, "total() missing 1 required positional argument: 'c'", ifBasePasses],
      ['a.py', 'run(a)', "AttributeError: 'dict' object has no attribute 'price'", ifBasePasses],
      ['a.ts', '10 * tax.RATE', 'expected 20 to be NaN', ifBasePasses],
      ['a.js', 'tax.RATE', 'Received: undefined', ifBasePasses],
      ['a.js', caught, "ENOENT: no such file or directory, open 'config.json'", never],
      ['a.js', caught, "Cannot find module './dist/rates'", never],
      ['a.py', excepted, "FileNotFoundError(2, 'No such file or directory')", never],
      ['a.py', excepted, "No module named 'yaml'", never],
    ]) {
      const change = outcomeOf([{ status: 'asserted', message: `${MARKER}: ${error}` }], content, FAILED);
      const counts = [{ outcome: 'passed' as const }, otherwise('not_loaded')].map(
        (base) => conclude(change, base, { path, content }).result === 'reproduced',
      );
      assert.deepEqual(counts, expected, `${content}: ${error}`);
    }
  });

  it("takes no expect in a hook of jest for the test's own", async () => {
    const content = "beforeEach(async () => {\n/a/.test(b);\n});\nit('a', () => {\n});\nafterAll(() => {";
    for (const [line, expected] of [
      [2, 'other_assertion'],
      [5, 'failed_assertion'],
      [6, 'other_assertion'],
    ]) {
      const failureMessages = [`Error: expect(received).toBe(expected)\n    at a.js:${line}:1`];
      const assertionResults = [{ status: 'failed', failureMessages }];
      const reports = [
        JSON.stringify({ testResults: [{ name: 'a.js', status: 'failed', assertionResults }] }),
      ];
      const cases = await jest.read({ reports, stdout: '', stderr: '', draft: { path: 'a.js', content } });
      const { outcome, detail } = outcomeOf(cases, content, FAILED);
      assert.equal(detail ?? outcome, expected, `line ${line}`);
    }
  });

  it("reads jest's coloured failures, and takes no misused matcher for one", async () => {
    for (const [failure, status] of [
      ['Error: \u001b[2mexpect(\u001b[22mreceived).toBe(expected)', 'asserted'],
      [
        'Error: expect(received).toHaveBeenCalled()\n\nMatcher error: received value must be a mock',
        'crashed',
      ],
    ]) {
      const assertionResults = [{ status: 'failed', failureMessages: [failure] }];
      const report = JSON.stringify({
        testResults: [{ name: draft.path, status: 'failed', assertionResults }],
      });
      assert.equal((await jest.read({ reports: [report], stdout: '', stderr: '', draft }))[0].status, status);
    }
  });

  for (const [name, runner, write] of [
    ['node', node, asTap],
    ['jest', jest, asJest],
    ['vitest', vitest, asJest],
    ['mocha', mocha, asMocha],
    ['pytest', pytest, asJunit],
    ['JUnit', maven, asJunit],
    ['go', go, asGo],
    ['cargo', cargo, asCargo],
  ]) {
    const judged = async (text) => {
      const cases = await runner.read({ reports: [text], stdout: text, stderr: '', draft });
      const { outcome, detail } = outcomeOf(cases, draft.content, FAILED);
      return detail ?? outcome;
    };

    it(`${name}: the drafted test alone decides, whatever any test says`, () =>
      fc.assert(
        fc.asyncProperty(others, testNamed('mine'), others, async (before, mine, after) => {
          assert.equal(await judged(write([...before, mine, ...after])), OUTCOMES[mine.end]);
          assert.match(await judged(write([...before, ...after])), /^(not_run|no_result)$/);
        }),
        OPTIONS,
      ));

    it(`${name}: a result that is cut short claims no more than the whole`, () =>
      fc.assert(
        fc.asyncProperty(testNamed('mine'), fc.nat(), async (mine, at) => {
          const whole = write([mine]);
          const outcome = await judged(whole.slice(0, at % whole.length));
          assert.ok(outcome === OUTCOMES[mine.end] || !/^(passed|failed_assertion)$/.test(outcome), outcome);
        }),
        OPTIONS,
      ));
  }
});
