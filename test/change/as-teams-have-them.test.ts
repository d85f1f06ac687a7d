import assert from 'node:assert/strict';
import fc from 'fast-check';
import { splitLines } from '../../src/base/text';
import { cellsOf, inCells } from '../../src/change/notebook';
import { finding, verdict } from '../support/fake-api';
import { Repository, scratchFolder, stagedChange } from '../support/repository';
import { atLine, cartChange, dismissIn, quickly, reviewed } from '../support/review';
import { blob, code, notebook, plot, printed } from './notebooks';

const TOKEN = ['ghp', 'Zk8Qw3Lm9Rt2Vb7Xc4Nd6Hj1Fs5Gy0Pa8UeI'].join('_');
const CONFLICT = `${'<'.repeat(7)} HEAD\nours\n${'='.repeat(7)}\ntheirs\n${'>'.repeat(7)} main\n`;
const rows = (count, rowOf) => Array.from({ length: count }, (_, i) => `${rowOf(i)}\n`).join('');
const sent = ({ api }) => api.asked('lens:bugs')[0].material;
const everything = ({ api, audit }) => JSON.stringify([api.requests.map(({ body }) => body), audit]);

describe('a notebook', () => {
  const [before, after] = [blob(105_000), blob(105_000)];
  const withMean = (mean, image, more = []) => [
    code('import csv'),
    code(`def mean(xs):\n    print("mean")\n    return ${mean}`, [plot(image), ...more]),
  ];
  const edited = (indent?, cells = withMean('sum(xs) / len(xs)', after)) =>
    stagedChange(
      { 'a.ipynb': notebook(withMean('sum(xs)', before), indent) },
      { 'a.ipynb': notebook(cells, indent) },
    );

  it('is read as its cells, and a finding is on its line of the file', async () => {
    const repository = edited();
    const claim = finding({
      file: 'a.ipynb',
      start_line: 1,
      excerpt: 'print("mean")\n    return sum(xs) / len(xs)',
    });
    const result = await quickly(repository, { 'lens:bugs': { findings: [claim] } });
    assert.match(sent(result), /# %% cell 2, code\n[^]*\d+ \+ {5}return sum\(xs\) \/ len\(xs\)\n/);
    assert.doesNotMatch(sent(result), /image\/png|execution_count|ELIDED/);
    const line = Number(/:(\d+)/.exec(result.open[0].file_line)[1]);
    assert.match(repository.git('show', ':a.ipynb').split('\n')[line - 1], /print\(\\"mean/);
    assert.match(result.verdict.rationale, /Read in part: a\.ipynb \(without its outputs and metadata\)/);
  });

  it('is read so when it is all on one line, and by a look-up', async () => {
    const look = { tools: [{ name: 'read_file', input: { path: 'a.ipynb' } }] };
    assert.match(sent(await quickly(edited(0))), /len\(xs\)/);
    const { api } = await quickly(edited(), { 'lens:correctness': [look, {}] });
    const [read] = api.asked('lens:correctness')[1].toolResults;
    assert.match(read, /import csv/);
    assert.ok(read.length < 400);
  });

  it('needs no model when it was only run again, and the verdict says so', async () => {
    const { api, verdict: reached } = await reviewed(edited(1, withMean('sum(xs)', after)));
    assert.equal(api.requests.length, 0);
    assert.match(reached.rationale, /No model read any of this change: a\.ipynb \(only its outputs/);
  });

  it('has a secret hidden in a cell, and found in an output', async () => {
    const cells = withMean('connect(password = "Tr0ub4dor-horse")', before, [printed(`${TOKEN}\n`)]);
    const result = await reviewed(edited(1, cells));
    assert.doesNotMatch(everything(result), new RegExp(`Tr0ub4dor|${TOKEN}`));
    assert.match(result.open.find(({ severity }) => severity === 'Block').title, /A secret is added/);
  });

  it('is read when a cell only becomes code', async () => {
    const as = (cell_type) => ({ 'a.ipynb': notebook([{ ...code('rmtree("/data")'), cell_type }]) });
    assert.match(sent(await quickly(stagedChange(as('raw'), as('code')))), /\+ # %% cell 1, code[^]*rmtree/);
  });

  it('shows a line that has lost its end, and so runs into the next', async () => {
    const as = (first) => ({ 'a.ipynb': notebook([{ ...code(''), source: [first, 'check()'] }]) });
    assert.match(
      sent(await quickly(stagedChange(as('# note\n'), as('# note')))),
      /\+ # note \[no line break\]/,
    );
  });

  it('is read as plain text when a conflict has broken it', async () => {
    const result = await quickly(stagedChange({}, { 'a.ipynb': CONFLICT + notebook(withMean('1', after)) }));
    assert.match(result.open[0].title, /merge conflict/);
    assert.ok(sent(result).includes('return 1') && sent(result).length < 5000);
  });

  it('leads from any line of any cell back to that cell, after others are added above', () => {
    const cells = fc.array(
      fc.array(fc.constantFrom('x = "é\\n"', 'f(x)', '  y'), { minLength: 1, maxLength: 3 }),
      { minLength: 1, maxLength: 4 },
    );
    const property = fc.property(
      cells,
      fc.nat(),
      fc.nat(),
      fc.constantFrom(0, 1, 2),
      (given, a, b, indent) => {
        const sources = given.map((lines, i) => lines.map((line, j) => `${line} # ${i}.${j}`));
        const [cell, row] = [a % sources.length, b % sources[a % sources.length].length];
        const text = splitLines(
          notebook(
            sources.map((lines) => code(lines.join('\n'), [printed('out')])),
            indent,
          ),
        );
        const view = cellsOf(text);
        const start = 1 + view.findIndex((line) => line.includes(sources[cell][row]));
        const found = inCells(view, { file: 'a', start, end: start }, sources[cell][row], [
          ['new'],
          ...sources,
        ]);
        assert.equal(view.length, text.length);
        assert.deepEqual(
          [found.cell, found.anchor.place.start, found.anchor.text],
          [cell + 1, row + 1, sources[cell]],
        );
      },
    );
    fc.assert(property, { seed: 14, numRuns: 300 });
  });
});

describe('code beside something long', () => {
  const numbers = (count) => Array.from({ length: count }, (_, i) => (i * 7919) % 256).join(', ');
  for (const [what, long] of Object.entries({
    'a 700 KB data URI': `const logo = 'data:image/png;base64,${blob(525_000)}';\n`,
    'a 6 MB one': `const logo = 'data:image/png;base64,${blob(4_700_000)}';\n`,
    'a blob wrapped over many lines': `const font = [\n${rows(3000, () => `  '${blob(57)}',`)}].join('');\n`,
    'a minified library': `${'var a=1;f(a);'.repeat(2000)}\n`,
    'a long list of numbers': `const table = [${numbers(20_000)}];\n`,
    'a table of numbers': `const table = [\n${rows(2000, () => `  ${numbers(16)},`)}];\n`,
  }))
    it(`is read without ${what}`, async () => {
      const result = await quickly(stagedChange({}, { 'a.js': `${long}eval(input);\n` }));
      assert.ok(sent(result).length < 2000);
      assert.match(sent(result), /\[ELIDED:\w+\][^]*\+ eval\(input\)/);
      assert.match(result.verdict.rationale, /Read in part: a\.js \(without its encoded or minified parts\)/);
    });

  for (const [what, path, text] of [
    [
      'a string of 1,500 characters',
      'a.js',
      `const terms = '${'Pay now; or {later}. '.repeat(75)}';\neval(input);\n`,
    ],
    [
      '5,000 lines of YAML',
      'deploy.yaml',
      `${rows(5000, (i) => `setting_number_${i}: some plain value`)}run: eval(input)\n`,
    ],
    [
      '5,000 lines of JSON settings',
      'stack.json',
      `{\n${rows(5000, (i) => `"setting_number_${i}": "plain value",`)}"run": "eval(input)"}\n`,
    ],
  ])
    it(`is read whole with ${what}`, async () => {
      const { api, verdict: reached } = await quickly(stagedChange({}, { [path]: text }));
      assert.ok(api.asked('lens:bugs').some(({ material }) => material.includes('eval(input)')));
      assert.equal(reached.rationale, 'No Block or Nit was found.');
    });

  for (const [what, body] of [
    ['of many lines', rows(105, () => blob(48))],
    ['on one line', `${blob(1200)}\n`],
  ])
    it(`is blocked, once, for a private key ${what}`, async () => {
      const marker = (end) => `-----${end} PRIVATE KEY-----\n`;
      const { all } = await quickly(stagedChange({}, { 'key.txt': marker('BEGIN') + body + marker('END') }));
      assert.deepEqual(
        all.map(({ severity, status }) => `${status} ${severity}`),
        ['open Block'],
      );
    });

  it('is said to be read in part when such a thing is removed, and not at all when only that changes', async () => {
    const table = (count) => `const table = [\n${rows(count, (i) => `  ${i}, ${numbers(16)},`)}];\n`;
    const verdictOn = async (text) =>
      (await quickly(stagedChange({ 'a.js': table(200) }, { 'a.js': text }))).verdict.rationale;
    assert.match(await verdictOn(`${table(199)}run();\n`), /Read in part: a\.js/);
    assert.match(await verdictOn(table(199)), /No model read any of this change: a\.js \(only encoded data/);
  });

  it('is read without a data URI or a plot that did not change, beside a one-word edit', async () => {
    const [logo, image] = [blob(525_000), blob(9000)];
    const files = (word) => ({
      'a.js': `${rows(30, (i) => `step(${i});`)}const logo = 'data:image/png;base64,${logo}';\nshow(${word});\n`,
      'a.ipynb': notebook([code(`draw(${word})`, [plot(image)])]),
    });
    const result = await reviewed(stagedChange(files('net'), files('gross')));
    assert.deepEqual(
      [logo, image].map((data) => everything(result).includes(data.slice(200, 300))),
      [false, false],
    );
    assert.match(sent(result), /draw\(gross\)[^]*show\(gross\)/);
  });

  it('keeps its finding when the blob on its line is left out', async () => {
    const claim = finding({ file: 'a.js', start_line: 1, excerpt: "run(atob('[ELIDED:data]'));" });
    const [repository, request] = [
      stagedChange({}, { 'a.js': `run(atob('${blob(3000)}'));\n` }),
      { outputDir: scratchFolder() },
    ];
    const first = await quickly(repository, { 'lens:bugs': { findings: [claim] } }, request);
    const second = await quickly(repository, {}, request);
    assert.deepEqual(second.audit.comparison.persisting, [first.open[0].id]);
  });
});

describe('a file that no model reads', () => {
  const bundle = (middle) => `${'var a=1;f(a);'.repeat(20_000)}${middle}${'g(a);'.repeat(20_000)}\n`;
  const KINDS = {
    'app.min.js': bundle,
    'dist/bundle.js': bundle,
    'package-lock.json': (middle) => `{\n${middle}\n}\n`,
    'api.gen.ts': (middle) => `${middle}\n`,
    'orders.csv': (middle) => `${rows(20_000, (i) => `${i},paid`)}${middle}\n`,
  };
  const staged = (path, middle) =>
    stagedChange({ '.gitattributes': '*.gen.ts linguist-generated\n' }, { [path]: KINDS[path](middle) });

  for (const path of Object.keys(KINDS))
    it(`is named in the verdict, and checked for secrets and conflicts: ${path}`, async () => {
      const clean = await reviewed(staged(path, 'password="not-a-real-1";'));
      assert.equal(clean.verdict.result, 'PASS');
      assert.ok(clean.verdict.rationale.includes(`No model read any of this change: ${path} (`));

      const result = await reviewed(staged(path, `t="${TOKEN}";\n${CONFLICT}`));
      assert.deepEqual(result.open.map(({ severity, title }) => `${severity} ${title.slice(0, 16)}`).sort(), [
        'Block A merge conflict',
        'Block A secret is adde',
      ]);
      assert.ok(!everything(result).includes(TOKEN) && JSON.stringify(result.audit).length < 20_000);
    });

  it('is named when git holds only a pointer to it', async () => {
    const pointer = (digit) =>
      `version https://git-lfs.github.com/spec/v1\noid sha256:${digit.repeat(64)}\nsize 9\n`;
    const result = await quickly(stagedChange({ 'm.ipynb': pointer('1') }, { 'm.ipynb': pointer('2') }));
    assert.match(
      result.verdict.rationale,
      /No model read any of this change: m\.ipynb \(stored in Git LFS\)/,
    );
  });

  it("is not what a file is in UTF-16, in a submodule's place, or among settings in `spec/`", async () => {
    const repository = new Repository().commit({ 'a.js': 'a();\n' });
    repository.git(
      'update-index',
      '--add',
      '--cacheinfo',
      `160000,${repository.git('rev-parse', 'HEAD')},lib`,
    );
    repository.git('commit', '-q', '-m', 'Add a submodule');
    repository.git('rm', '-q', '--cached', 'lib');
    const wide = Buffer.from(`-- ${TOKEN}\r\n`, 'utf16le');
    const files = {
      'be.sql': Buffer.from(wide).swap16(),
      'le.sql': wide,
      lib: TOKEN,
      'spec/prod.yml': TOKEN,
    };
    const { open } = await quickly(repository.stage(files), null);
    assert.deepEqual(
      open.map(({ severity, file_line }) => `${severity} ${file_line}`).sort(),
      Object.keys(files).map((path) => `Block ${path}:1`),
    );
  });

  it('has its Block dismissed, and resolved, like any other', async () => {
    const [repository, request] = [staged('app.min.js', `t="${TOKEN}";`), { outputDir: scratchFolder() }];
    const first = await quickly(repository, {}, request);
    const mended = await quickly(repository.stage({ 'app.min.js': bundle('t=env;') }), {}, request);
    assert.deepEqual([mended.verdict.result, mended.audit.comparison.resolved.length], ['PASS', 1]);
    await dismissIn(first, first.open[0]);
    const back = await quickly(repository.stage({ 'app.min.js': bundle(`t="${TOKEN}";`) }), {}, request);
    assert.equal(back.verdict.result, 'PASS');
  });

  it('is said to be unchecked past 20 MB of its kind', async () => {
    const files = Object.fromEntries(
      [1, 2, 3, 4].map((n) => [`${n}.min.js`, `${n}`.repeat(n === 1 ? 10 : 7_900_000 + n)]),
    );
    const { audit } = await quickly(stagedChange({}, files));
    assert.deepEqual(
      audit.coverage.files.map(({ reason }) => reason.includes('too much to check')),
      [false, false, false, true],
    );
  });

  it('is not blamed for a secret that was there before', async () => {
    const repository = stagedChange(
      { 'app.min.js': bundle(`t="${TOKEN}";`) },
      { 'app.min.js': bundle(`h();t="${TOKEN}";`) },
    );
    assert.equal((await quickly(repository)).verdict.result, 'PASS');
  });

  it('can still be quoted as evidence, on a line that did not change', async () => {
    const lock = (version) => `{\n"round": "2.0.0",\n"other": "${version}"\n}\n`;
    const evidence = [{ file: 'package-lock.json', start_line: 2, end_line: 2, excerpt: '"round": "2.0.0"' }];
    const { verdict: reached } = await quickly(
      cartChange({ 'package-lock.json': lock(1) }, { 'package-lock.json': lock(2) }),
      {
        'lens:bugs': { findings: [atLine(6)] },
        verify: (request) => verdict(request, { verdict: 'rejected', evidence }),
      },
    );
    assert.equal(reached.rationale, 'No Block or Nit was found. Not read: package-lock.json (a lockfile).');
  });
});
