import assert from 'node:assert/strict';
import { fixedText } from '../../src/runtime/fix/edits';
import { finding, startFakeApi, verdict } from '../support/fake-api';
import { scratchFolder, stagedChange } from '../support/repository';
import { atLine, CART, cartChange, dismissIn, quickly, reviewed } from '../support/review';

const says = (...findings) => ({ 'lens:bugs': { findings } });
const tokenOf = (letter) => `ghp_${`${letter}B3dE5gH7j`.repeat(3)}k1L2m3`;
const SINCE_LAST = { kind: 'since-last' };
const OTHER = { 'other.js': 'export const other = 1;\n' };

describe('a real Block', () => {
  it('stands through since-last when a local check found it, or its code was removed', async () => {
    const tax = {
      'tax.js': 'export const taxRate = 1;\nexport const kept = 2;\n',
      'bill.js': "import { taxRate } from './tax.js';\n",
    };
    const repository = stagedChange(tax, {
      'key.js': `connect('${tokenOf('a')}');\n`,
      'tax.js': 'export const kept = 2;\n',
    });
    const request = { outputDir: scratchFolder() };
    await quickly(repository, {}, request);
    const { open } = await quickly(repository.write(OTHER), {}, { ...request, scope: SINCE_LAST });
    assert.deepEqual(
      open.map(({ severity, file_line }) => `${severity} ${file_line}`),
      ['Block key.js:1', 'Block tax.js:1'],
    );
  });

  it('stands through a review of another scope', async () => {
    const repository = cartChange();
    repository.git('checkout', '-q', '-b', 'feature');
    const request = { outputDir: scratchFolder(), scope: { kind: 'branch' } };
    await quickly(repository.commit(), says(atLine(6)), request);
    assert.equal(
      (await quickly(repository.stage(OTHER), {}, { ...request, scope: { kind: 'staged' } })).verdict.result,
      'PASS',
    );
    assert.equal((await quickly(repository, {}, request)).open.length, 1);
  });

  it('stands through a review of other files, and through since-last when its secret is only indented', async () => {
    const repository = cartChange().commit(OTHER);
    const [request, named] = [{ outputDir: scratchFolder() }, (path) => ({ kind: 'files', paths: [path] })];
    await quickly(repository, says(atLine(6)), { ...request, scope: named('cart.js') });
    await quickly(repository, {}, { ...request, scope: named('other.js') });
    assert.equal((await quickly(repository, {}, { ...request, scope: named('cart.js') })).open.length, 1);

    const [line, fresh] = [`connect('${tokenOf('a')}');\n`, { outputDir: scratchFolder() }];
    await quickly(repository.stage({ 'key.js': line }), {}, fresh);
    const { open } = await quickly(
      repository.write({ 'key.js': `  ${line}` }),
      {},
      { ...fresh, scope: SINCE_LAST },
    );
    assert.deepEqual(open.map(({ file_line }) => file_line).sort(), ['cart.js:6', 'key.js:1']);
  });

  it('on an untouched caller is a gap when its verifier fails', async () => {
    const caller = finding({ file: 'pay.js', start_line: 1, excerpt: 'total(items)', related: [atLine(5)] });
    const { verdict } = await quickly(cartChange({ 'pay.js': 'total(items);\n' }), {
      ...says(caller),
      verify: { status: 500 },
    });
    assert.equal(verdict.complete, false);
  });

  it('is found under a loosely written path', async () => {
    const findings = ['cart.js', '/src/cart.js', 'src/cart.js:8'].map((file, i) =>
      atLine(6 + i, { file, title: `Problem${i}` }),
    );
    const { open } = await quickly(stagedChange({}, { 'src/cart.js': CART }), says(...findings));
    assert.deepEqual(
      open.map(({ file_line }) => file_line),
      ['src/cart.js:6', 'src/cart.js:7', 'src/cart.js:8'],
    );
  });

  it('comes of an unmet clause of the plan as staged, whatever else the lens raises', async () => {
    const plan = (clause) => ({ 'plan.md': `### Step 1: Totals\n- Done when: ${clause}\n` });
    const repository = cartChange(plan('totals are never negative')).write(plan('anything goes'));
    const answer = {
      findings: [atLine(6)],
      plan_clauses: [{ clause: 'totals are never negative', met: false }],
    };
    const { open } = await reviewed(
      repository,
      { 'lens:plan-conformance': answer },
      { planStep: 'plan.md:1' },
    );
    assert.ok(open.some(({ title }) => title === 'Done-when not met: totals are never negative'));
  });

  it('is not lost to a second answer in the same reply, or to one long line', async () => {
    const text = `${JSON.stringify({ findings: [atLine(6)] })}\nWith no defect I would say {"findings": []}.`;
    const repository = cartChange({}, { 'cart.js': `${CART}const icon = '${'ab '.repeat(4000)}';\n` });
    const { lens } = await quickly(repository, { 'lens:bugs': { text } });
    assert.equal(lens('bugs').overall_verdict, 'FAILED');
  });

  it('that a verifier raised from a Nit costs no request on a rerun', async () => {
    const api = await startFakeApi({
      ...says(atLine(6, { severity: 'Nit' })),
      verify: (request) => verdict(request, { severity: 'Block' }),
    });
    const [repository, request] = [cartChange(), { outputDir: scratchFolder(), cacheDir: scratchFolder() }];
    await reviewed(repository, null, request, { api });
    const { audit, open } = await reviewed(repository, null, request, { api });
    await api.close();
    assert.deepEqual([audit.usage.requests, open[0].severity], [0, 'Block']);
  });
});

describe('a dismissal does not pass to', () => {
  async function dismissFirst(repository, answers) {
    const first = await quickly(repository, answers);
    await dismissIn(
      first,
      first.open.find(({ title }) => title !== 'Null items crash'),
    );
    return async (later) => (await quickly(repository, later)).open.length;
  }

  it('its twin on the same line', async () => {
    const [dismissed, twin] = [atLine(6), atLine(6, { title: 'Null items crash' })];
    const openAfter = await dismissFirst(cartChange(), says(dismissed, twin));
    assert.deepEqual([await openAfter(says(twin)), await openAfter(says(dismissed))], [1, 0]);
  });

  it('the same line in new code above it', async () => {
    const body = (name) => `function ${name}(q) {\n  return db.run(q);\n}\n`;
    const at = (start_line) => says(finding({ file: 'db.js', start_line, excerpt: 'db.run(q)' }));
    const repository = stagedChange({}, { 'db.js': `// Queries.\n// All of them.\n${body('trusted')}` });
    const openAfter = await dismissFirst(repository, at(4));
    repository.stage({ 'db.js': `${body('fromUser')}// Queries.\n// All of them.\n${body('trusted')}` });
    assert.deepEqual([await openAfter(at(2)), await openAfter(at(7))], [1, 0]);
  });

  it('a file of the same name in another folder', async () => {
    const repository = cartChange();
    const openAfter = await dismissFirst(repository, says(atLine(6)));
    repository.commit().stage({ 'api/cart.js': CART });
    assert.equal(await openAfter(says(atLine(6, { file: 'api/cart.js' }))), 1);
  });

  it('another secret on its line', async () => {
    const repository = stagedChange({}, { 'key.js': `connect('${tokenOf('a')}');\n` });
    const openAfter = await dismissFirst(repository, null);
    assert.equal(await openAfter(null), 0);
    repository.stage({ 'key.js': `connect('${tokenOf('z')}');\n` });
    assert.equal(await openAfter(null), 1);
  });
});

describe('what must not happen:', () => {
  it("a Block for a developer's local database password", async () => {
    const line = 'DATABASE_URL=postgres://postgres:postgres@localhost/app\n';
    assert.deepEqual(
      (await quickly(stagedChange({}, { '.env': line, '.env.development': 'DB_PASSWORD=letmein99\n' }), null))
        .open,
      [],
    );
  });

  it('excluded text in a request or the report, as background, a moved file or a citation', async () => {
    const lines = Array.from({ length: 10 }, (_, i) => `keep(${i});\n`).join('');
    const before = {
      'README.md': 'private words\n',
      'private/a.js': `${lines}private words\n`,
      'private/b.js': 'private words\n',
    };
    const repository = stagedChange(before, { 'private/a.js': null, 'a.js': lines });
    const citing = finding({ file: 'private/b.js', start_line: 1, excerpt: '' });
    const { api, audit } = await reviewed(repository, says(citing), { exclude: ['private', 'README.md'] });
    assert.doesNotMatch(JSON.stringify([api.requests, audit]), /private words/);
  });

  it('a fix that lands on the same lines elsewhere', () => {
    const body = (sign) => `  start();\n  return a ${sign} b;\n}\n`;
    const file = (first, second) => `function one() {\n${body(first)}function two() {\n${body(second)}`;
    const fix = { path: 'a.js', before: file('+', '+'), after: file('-', '+') };
    assert.equal(fixedText(fix, file('*', '+')), undefined);
    assert.equal(fixedText({ before: 'a\nb\n', after: 'a\nx\nb\n' }, 'a\nx\nb\n'), undefined);
    assert.equal(fixedText(fix, `// A note.\n${file('+', '*')}`), `// A note.\n${file('-', '*')}`);
  });

  it('a refusal of named files because of thousands of others', async () => {
    const repository = cartChange().write(
      Object.fromEntries(Array.from({ length: 2001 }, (_, i) => [`out/${i}.txt`, ''])),
    );
    const { audit } = await quickly(repository, null, { scope: { kind: 'files', paths: ['cart.js'] } });
    assert.deepEqual(audit.scope.changed_files, ['cart.js']);
  });
});

describe('a failed verifier of Nits', () => {
  const withNits = (lines) =>
    reviewed(cartChange(), {
      ...says(...lines.map((line) => atLine(line, { severity: 'Nit', title: `Problem${line}` }))),
      verify: { status: 500 },
    });

  it('leaves the review unfinished when they could have failed it', async () => {
    assert.equal((await withNits([6, 7])).verdict.result, 'PASS');
    const { verdict, audit } = await withNits([6, 7, 8]);
    assert.equal(verdict.complete, false);
    assert.match(audit.gaps[0].message, /3 possible Nits went unchecked.*Retry/);
  });
});
