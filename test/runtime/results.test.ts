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
const OPTIONS = { seed: 18, numRuns: 60 };

describe("reading a runner's result", () => {
  it("tells a caught crash of the draft's own from one in the code under test", () => {
    const content =
      "it('takes off a discount', () => cart.total(apply_fee(json.loads(a))));\nimport tax, json";
    const detailOf = (error) =>
      outcomeOf([{ status: 'asserted', message: `${MARKER}: ${error}` }], content, {
        exit_code: 1,
        output: '',
      }).detail;
    for (const own of [
      '(0 , _cart.total) is not a function',
      "name 'apply_fee' is not defined",
      "No module named 'tax'",
      "module 'cart' has no attribute 'total'",
      "'Cart' object has no attribute 'total'",
      "Cart.total() missing 1 required positional argument: 'b'",
    ])
      assert.equal(detailOf(own), 'not_loaded', own);
    for (const bug of [
      'discount is not defined',
      'items.map is not a function',
      "name 'json' is not defined",
      "'NoneType' object has no attribute 'total'",
      "round() got an unexpected keyword argument 'b'",
      "Cannot find module './utils'",
    ])
      assert.equal(detailOf(bug), undefined, bug);
  });

  it("needs a pass on the base where a caught crash may be the draft's own", () => {
    for (const [error, inNewCode] of [
      ["to not throw an error but 'TypeError: tax.…' was thrown", 'inconclusive'],
      ["Cannot read properties of undefined (reading 'get')", 'inconclusive'],
      ["Cannot read properties of undefined (reading 'price')", 'reproduced'],
    ]) {
      const cases = [{ status: 'asserted' as const, message: `${MARKER}: ${error}` }];
      const change = outcomeOf(cases, 'tax.rates.get(1)', { exit_code: 1, output: '' });
      assert.equal(conclude(change, otherwise('not_loaded')).result, inNewCode, error);
      assert.equal(conclude(change, { outcome: 'passed' }).result, 'reproduced', error);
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
      const { outcome, detail } = outcomeOf(cases, draft.content, { exit_code: 1, output: '' });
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
