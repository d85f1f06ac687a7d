import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { readLedger, updateLedger } from '../../src/ledger/ledger';
import { record } from '../../src/ledger/record';
import { asTheyStand, briefOf, findRepository, openReport, tick, undoDismissal } from '../../src/review';
import { MARKER } from '../../src/runtime/proof/outcome';
import { auditOf, findingAt, runScripted } from '../released/scripted';
import { mendedBy, verdict } from '../support/fake-api';
import { Repository, scratchFolder, stagedChange } from '../support/repository';
import { atLine, CART, cartChange, dismissIn, reviewed } from '../support/review';
import { again, idsOf, raising, sameAsEarlier, STANDARD } from './again';

const BLOCK = atLine(6, { category: 'logic' });
const NOTES = '// 1\n// 2\n// 3\n// 4\n';
const edited = (from, to) => ({ 'cart.js': CART.replace(from, to) });
const staged = (repository, files) => repository.write(files).git('add', ...Object.keys(files));

describe('where a finding is', () => {
  it('opens in the text that was reviewed, for a commit, a range and a patch', async () => {
    const repository = cartChange();
    const text = `${repository.git('diff', '--cached')}\n`;
    const patch = await again(repository.commit(), raising(BLOCK), {
      scope: { kind: 'patch', name: 'a.patch', text },
    });
    repository.commit({ 'cart.js': NOTES });
    const commit = await again(repository, raising(BLOCK), { scope: { kind: 'commit', rev: 'HEAD~' } });
    const range = await again(repository, raising(BLOCK), {
      scope: { kind: 'range', from: 'HEAD~2', to: 'HEAD~' },
    });
    for (const { jsonPath } of [patch, commit, range]) {
      const { review, texts } = await openReport(jsonPath, { folder: repository.root });
      assert.equal(texts['cart.js'][review.findings[0].place.start - 1].trim(), BLOCK.excerpt);
    }
  });

  it('is on the import, when the imported file is deleted', async () => {
    const files = {
      'tax.js': 'export const rate = 0.2;\n',
      'cart.js': "// Cart\nimport { rate } from './tax.js';\n",
    };
    const { open } = await again(stagedChange(files, { 'tax.js': null }));
    assert.deepEqual(
      open.map(({ file_line }) => file_line),
      ['cart.js:2'],
    );
  });

  it('is on the code that breaks, once, when a lens keeps citing the deleted file', async () => {
    const files = { 'tax.js': 'globalThis.rate = 0.2;\n', 'cart.js': '// Cart\ncharge(rate);\n' };
    const repository = stagedChange(files, { 'tax.js': null });
    const evidence = [{ file: 'cart.js', start_line: 2, excerpt: 'charge(rate);' }];
    const answers = {
      ...raising(findingAt(files, 'tax.js', 1)),
      verify: (request) => sameAsEarlier(request, { evidence }),
    };
    for (const script of [answers, {}, answers]) {
      const { open } = await again(repository, script);
      assert.deepEqual(
        open.map(({ file_line }) => file_line),
        ['cart.js:2'],
      );
    }
  });

  it('follows its function to another file, though its line is edited on the way', async () => {
    const repository = cartChange();
    const first = await again(repository, raising(BLOCK));
    const [stays, moves] = CART.split('\n\n');
    repository.stage({ 'cart.js': `${stays}\n`, 'total.js': moves.replaceAll('net', 'sum') });
    const verify = (request) =>
      verdict(request, { evidence: [{ file: 'total.js', excerpt: 'const sum =' }] });
    const { open } = await again(repository, { verify });
    assert.deepEqual(
      open.map(({ id, file_line }) => [id, file_line]),
      [[first.open[0].id, 'total.js:2']],
    );
  });

  it('follows a renamed file', async () => {
    const repository = cartChange();
    const first = await again(repository, raising(BLOCK));
    const { open } = await again(repository.stage({ 'cart.js': null, 'basket.js': NOTES + CART }));
    assert.deepEqual(
      open.map(({ id, file_line }) => [id, file_line]),
      [[first.open[0].id, 'basket.js:10']],
    );
  });
});

describe('whether a finding is the same', () => {
  it('is a new Block when another problem is raised on a dismissed line, in its category', async () => {
    const repository = cartChange();
    const first = await again(repository, raising({ ...BLOCK, title: 'Price may be a string' }));
    await dismissIn(first, first.open[0]);
    for (const title of ['Quantity is ignored', 'Quantity may be a string']) {
      const { open, verdict } = await again(repository, raising({ ...BLOCK, title }));
      assert.ok(open.some((one) => one.title === title && one.id !== first.open[0].id));
      assert.equal(verdict.result, 'NEEDS-WORK');
    }
  });

  it('is one Block when a lapsed dismissal is undone after the problem was raised anew', async () => {
    const repository = cartChange();
    const first = await again(repository, raising(BLOCK));
    await dismissIn(first, first.open[0]);
    const anew = raising({
      ...BLOCK,
      excerpt: 'const sum = subtotal(items) + discount;',
      title: 'Wrong sign',
    });
    await again(repository.stage(edited(/\bnet\b/g, 'sum')), anew);
    await undoDismissal({ folder: repository.root }, first.open[0].id);
    assert.equal((await again(repository, { ...anew, verify: sameAsEarlier })).open.length, 1);
  });

  it('is one Block however it is reworded, and stays dismissed', async () => {
    const repository = cartChange();
    const first = await again(repository, raising(BLOCK));
    const reworded = (title, notes) => {
      repository.stage({ 'cart.js': NOTES.repeat(notes) + CART });
      const line = 6 + 4 * notes;
      return again(repository, {
        ...raising({ ...BLOCK, title, start_line: line, end_line: line }),
        verify: sameAsEarlier,
      });
    };
    await reworded('Wrong sign', 1);
    const third = await reworded('Customers pay more', 2);
    assert.deepEqual(idsOf(third.open), idsOf(first.open));
    await dismissIn(third, third.open[0]);
    assert.equal((await reworded('A rebate raises the total', 3)).verdict.result, 'PASS');
  });
});

describe("a finding's state", () => {
  for (const severity of ['Block', 'Nit'])
    for (const [name, answers] of Object.entries({
      repeats: raising({ ...BLOCK, severity }),
      'is silent on': {},
    }))
      it(`is as it was when a dismissal is undone after a review that ${name} the ${severity}`, async () => {
        const repository = cartChange();
        const site = { folder: repository.root };
        const first = await again(repository, raising({ ...BLOCK, severity }), STANDARD);
        await dismissIn(first, first.open[0]);
        const second = await again(repository, answers, STANDARD);
        await undoDismissal(site, first.open[0].id);
        const shown = ({ findings, verdict }) => [
          verdict.assessment,
          findings.map(({ id, status, confidence, place }) => [id, status, confidence, place]),
        ];
        assert.deepEqual(shown((await asTheyStand(site))(second.review)), shown(first.review));
      });

  it('is not checked, never resolved, when its line is edited and the key is refused', async () => {
    const repository = cartChange();
    const first = await again(repository, raising(BLOCK));
    repository.stage(edited(/\bnet\b/g, 'sum'));
    for (const answers of [null, { verify: { status: 400 } }]) {
      const { audit, open, verdict } = await again(repository, answers);
      assert.deepEqual(
        [audit.comparison.resolved, idsOf(audit.comparison.not_checked)],
        [[], idsOf(first.open)],
      );
      assert.deepEqual([idsOf(open), verdict.complete], [idsOf(first.open), false]);
    }
    const { code, stdout } = await runScripted(repository, { '*': { status: 401 } });
    assert.notEqual(code, 0);
    assert.doesNotMatch(stdout, /1 resolved/);
    assert.deepEqual((await again(repository)).audit.comparison.persisting, idsOf(first.open));
  });

  for (const severity of ['Nit', 'Block'])
    it(`is resolved when a guard above mends the ${severity}`, async () => {
      const repository = cartChange();
      const first = await again(repository, raising(atLine(7, { severity })), STANDARD);
      repository.stage(edited('  const tax', '  rate ??= 0;\n  const tax'));
      const mended = await again(repository, { verify: mendedBy('cart.js', 'rate ??= 0;') }, STANDARD);
      assert.deepEqual([idsOf(mended.audit.comparison.resolved), mended.open], [idsOf(first.open), []]);
      assert.deepEqual((await again(repository, {}, STANDARD)).all, []);
      const undone = await again(repository.stage({ 'cart.js': CART }), {}, STANDARD);
      assert.deepEqual(idsOf(undone.open), severity === 'Block' ? idsOf(first.open) : []);
    });

  it('is resolved when its code is deleted, but only once the lenses have read the change', async () => {
    const repository = cartChange();
    const first = await again(repository, raising(atLine(9)));
    repository.stage(edited(/.*const fee.*\n/, ''));
    assert.deepEqual((await again(repository, null)).audit.comparison.resolved, []);
    const { audit, api } = await again(repository);
    assert.deepEqual([idsOf(audit.comparison.resolved), api.asked('verify')], [idsOf(first.open), []]);
  });

  it('is untouched by a cancelled review', async () => {
    const repository = cartChange();
    const first = await again(repository, raising(BLOCK));
    const cancel = new AbortController();
    const run = reviewed(
      repository,
      { verify: () => cancel.abort() },
      { outputDir: undefined },
      { signal: cancel.signal },
    );
    await assert.rejects(run, { code: 'cancelled' });
    assert.deepEqual((await again(repository)).audit.comparison.persisting, idsOf(first.open));
  });

  it('comes along to a new branch with the staged change', async () => {
    const repository = cartChange();
    const first = await again(repository, raising(BLOCK));
    repository.git('checkout', '-q', '-b', 'topic');
    const { audit } = await again(repository);
    assert.deepEqual(
      [audit.scope.fingerprint, audit.comparison.persisting],
      [first.audit.scope.fingerprint, idsOf(first.open)],
    );
  });
});

describe('what people attach to a review', () => {
  it('keeps a tick while its code is unchanged', async () => {
    const repository = cartChange();
    const deferral = {
      reason: 'Rates are remote',
      needs_verification: 'Buy abroad',
      recommended_commands: [],
      file: 'cart.js',
      start_line: 7,
      end_line: 7,
    };
    const answers = { 'lens:bugs': { deferrals: [deferral] } };
    const { review } = await again(repository, answers);
    await tick({ folder: repository.root }, review, review.deferrals[0], 'passed');
    const ticks = async (script) => (await again(repository, script)).review.deferrals.map((one) => one.tick);
    assert.deepEqual(await ticks(answers), ['passed']);
    repository.stage({ 'cart.js': NOTES + CART });
    assert.deepEqual(await ticks({}), ['passed']);
    repository.stage(edited('net * rate', 'net / rate'));
    assert.deepEqual(await ticks(answers), [undefined]);
  });

  it("keeps a proof while its code is unchanged, and proves another once the first one's test is added", async () => {
    const files = { 'sum.js': 'exports.add = (a, b) => a - b;\n\n\n\n\nexports.twice = (a) => a * 3;\n' };
    const repository = stagedChange(
      { 'sum.js': 'exports.add = (a, b) => a + b;\n\n\n\n\nexports.twice = (a) => a * 2;\n' },
      files,
    );
    const first = await again(
      repository,
      raising(findingAt(files, 'sum.js', 1), findingAt(files, 'sum.js', 6, { title: 'Trebles' })),
    );
    for (const [i, call] of ['add(1, 1)', 'twice(1)'].entries()) {
      const [path, content] = [
        `sum${i}.test.js`,
        `require('node:test')('sum', () => require('node:assert').equal(require('./sum').${call}, 2, '${MARKER}'));\n`,
      ];
      const { id } = first.open.find(({ file_line }) => file_line === `sum.js:${1 + 5 * i}`);
      const args = ['--prove', id, '--test-cmd', `"${process.execPath}" --test {file}`, '--format', 'json'];
      const { stdout, stderr } = await runScripted(
        repository,
        { prove: { text: JSON.stringify({ explanation: 'Two', path, content }) } },
        args,
        { input: 'y\n' },
      );
      assert.match(stdout, /"result": "reproduced"/, stdout + stderr);
      repository.stage({ [path]: content });
    }
    const proofs = async () => (await again(repository)).open.map(({ proof }) => proof?.result).sort();
    assert.deepEqual(await proofs(), ['reproduced', 'reproduced']);
    repository.stage({ 'sum.js': files['sum.js'].replace('* 3', '* 4') });
    assert.deepEqual(await proofs(), ['reproduced', undefined]);
  });
});

describe('a standing Block', () => {
  it('stands in the staged text after a review of unstaged edits to its line', async () => {
    const repository = cartChange();
    const first = await again(repository, raising(BLOCK));
    await again(repository.write(edited(/\bnet\b/g, 'sum')), {}, { scope: { kind: 'uncommitted' } });
    assert.deepEqual(idsOf((await again(repository)).open), idsOf(first.open));
  });

  it('outlasts hundreds of reviews of other branches', async () => {
    const repository = cartChange();
    const first = await again(repository, raising(BLOCK));
    const [nit] = first.review.findings;
    const found = await findRepository(repository.root);
    await updateLedger(found, (ledger) => {
      for (let i = 0; i < 600; i++) {
        const findings = [
          { ...nit, id: `nit${i}`, severity: 'Nit', place: { ...nit.place, file: 'other.js' } },
        ];
        record(
          ledger,
          { ...first.review, findings, scope: { ...first.review.scope, branch: `b${i}` } },
          '/elsewhere',
        );
      }
    });
    assert.equal(Object.keys((await readLedger(found)).lines).length, 201);
    assert.deepEqual(idsOf((await again(repository)).open), idsOf(first.open));
  });

  const damages = {
    'cut short': (text) => text.slice(0, 200),
    'of a later version': (text) => JSON.stringify({ ...JSON.parse(text), schema_version: 99 }),
  };
  for (const [name, damage] of Object.entries(damages))
    it(`stands when its audit file is ${name}, and without the ledger that file is named`, async () => {
      const repository = cartChange();
      await again(repository, raising(BLOCK), STANDARD);
      const file = readdirSync(repository.path('.review-deep')).find((one) => one.endsWith('.json'));
      const path = repository.path(`.review-deep/${file}`);
      writeFileSync(path, damage(readFileSync(path, 'utf8')));
      const second = await again(repository);
      assert.equal(second.open.length, 1);
      for (const gone of [second.jsonPath, repository.path('.git/review-deep/ledger.json')]) rmSync(gone);
      assert.ok((await again(repository)).audit.limitations.some((one) => one.includes(path)));
    });

  it('stays in its own repository when two share an output folder', async () => {
    const [outputDir, one] = [scratchFolder(), cartChange()];
    const other = new Repository().commit({ 'README.md': 'Another\n' }).stage({ 'cart.js': CART });
    await again(one, raising(BLOCK), { outputDir });
    const { code, audit } = await auditOf(other, {}, ['--output-dir', outputDir]);
    assert.deepEqual([code, audit.comparison], [0, null]);
    assert.equal((await again(one, {}, { outputDir })).open.length, 1);
  });
});

describe('a review since the last', () => {
  const lines = (from, to, end = '\n') =>
    Array.from({ length: to - from }, (_, i) => `step${from + i}();${end}`).join('');
  const added = ({ api }) =>
    api
      .asked('lens')[0]
      .material.match(/^\s*\d*\s*\+.*$/gm)
      .map((line) => line.replace(/^.*?\+\s*/, ''));
  const since = (repository, answers) =>
    again(repository, answers, { ...STANDARD, scope: { kind: 'since-last' } });
  const unstaged = (repository, answers) =>
    again(repository, answers, { ...STANDARD, scope: { kind: 'uncommitted' } });

  for (const [name, end] of Object.entries({ LF: '\n', CRLF: '\r\n' }))
    it(`sends only the lines added since, in a file with ${name}`, async () => {
      const repository = new Repository().commit({ 'a.js': lines(0, 2, end) });
      await unstaged(repository.write({ 'a.js': lines(0, 26, end) }));
      assert.deepEqual(added(await since(repository.write({ 'a.js': lines(0, 28, end) }))), [
        'step26();',
        'step27();',
      ]);
      assert.deepEqual(added(await since(repository.write({ 'a.js': lines(0, 29, end) }))), ['step28();']);
    });

  it('starts from a file that was empty', async () => {
    const repository = new Repository().commit({ 'a.js': lines(0, 2) });
    await unstaged(repository.write({ 'a.js': '' }));
    assert.deepEqual(added(await since(repository.write({ 'a.js': lines(0, 1) }))), ['step0();']);
  });

  it('takes no committed secret for a new one, still blocks an uncommitted one, and sends neither', async () => {
    const [old, fresh] = ['q7Lm2Zp9Rt4Vb8Nc1Kd6Hs3Jf5Gw0YaEuIoP', 'PoIuEaY0wG5fJ3sH6dK1cN8bV4tR9pZ2mL7q'];
    const start = `const old = 'ghp_${old}';\n`;
    const repository = new Repository().commit({ 'a.js': start });
    await unstaged(repository.write({ 'a.js': start + lines(0, 9) }));
    const second = await since(repository.write({ 'a.js': start + lines(0, 10) }));
    assert.deepEqual([added(second), second.open], [['step9();'], []]);
    const leaked = `${start}const fresh = 'ghp_${fresh}';\n`;
    const third = await since(repository.write({ 'a.js': leaked + lines(0, 10) }));
    const fourth = await since(repository.write({ 'a.js': leaked + lines(0, 11) }));
    assert.deepEqual([third.open.length, idsOf(fourth.open)], [1, idsOf(third.open)]);
    assert.doesNotMatch(
      JSON.stringify([third, fourth].map(({ api }) => api.requests)),
      new RegExp(`${old}|${fresh}`),
    );
    assert.deepEqual((await since(repository.write({ 'a.js': start + lines(0, 11) }))).open, []);
  });

  it('exits 1 with no edit after a Block, and asks no model', async () => {
    const repository = cartChange();
    await again(repository, raising(BLOCK), STANDARD);
    const { code, api } = await runScripted(repository, {}, ['--diff', 'since-last']);
    assert.deepEqual([code, api.requests.length], [1, 0]);
  });

  it('tells an agent of a Nit that it did not check', async () => {
    const repository = cartChange();
    const [{ id, title }] = (await again(repository, raising({ ...BLOCK, severity: 'Nit' }))).open;
    const { review } = await since(repository.write({ 'b.js': 'run();\n' }));
    assert.deepEqual(briefOf(review).not_checked, [{ id, severity: 'Nit', title, file_line: 'cart.js:6' }]);
  });

  it('sends nothing of a file whose exclusion has been committed since', async () => {
    const repository = cartChange();
    await again(repository, raising(BLOCK), STANDARD);
    staged(repository, { '.review/config.json': '{ "exclude": ["cart.js"] }' });
    repository.git('commit', '-q', '-m', 'Exclude', '--', '.review');
    repository.write({ 'cart.js': `${CART}privateFormula();\n`, 'b.js': 'run();\n' });
    const { api } = await runScripted(repository, {}, ['--diff', 'since-last']);
    assert.ok(api.requests.length > 0);
    assert.doesNotMatch(JSON.stringify(api.requests), /privateFormula|subtotal/);
  });
});
