import assert from 'node:assert/strict';
import fc from 'fast-check';
import { newSideLine } from '../../src/change/change';
import { compareLines } from '../../src/change/compare-lines';
import { diffRows } from '../../src/context/diff-rows';
import { finding } from '../support/fake-api';
import { Repository, stagedChange } from '../support/repository';
import { reviewed } from '../support/review';

const filesOf = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, i) => entry(i)));
const coverageOf = ({ audit }) =>
  Object.fromEntries(audit.coverage.files.map(({ path, status, reason }) => [path, `${status}: ${reason}`]));
const LINE = `call(${'argument, '.repeat(9)});\n`;

describe('changed files', () => {
  it('puts findings on the right line whatever the name, line ends or encoding', async () => {
    const japanese = Buffer.from('82b182f182c982bf82cd90a28a4581418fa4956982cc8d878c7682c582b7', 'hex');
    const encoders = {
      'Ávila/payment.py': (text) => text,
      'a b/[id].py': (text) => text,
      ...(process.platform === 'win32' ? {} : { 'tab\t"quote".py': (text) => text }),
      'crlf.py': (text) => text.replaceAll('\n', '\r\n'),
      'utf16.py': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
      'sjis.py': (text) => Buffer.concat([Buffer.from('# '), japanese, Buffer.from(text)]),
    };
    const names = Object.keys(encoders);
    const version = (call) =>
      filesOf(names.length, (i) => [names[i], encoders[names[i]](`\na = 1\n${call}${i}()\nb = 2\n`)]);
    const findings = names.map((file, i) => finding({ file, start_line: 1, excerpt: `pay${i}()` }));
    const { open, api } = await reviewed(stagedChange(version('old'), version('pay')), {
      'lens:bugs': { findings },
    });
    assert.deepEqual(open.map(({ file_line }) => file_line).sort(), names.map((name) => `${name}:3`).sort());
    const { material } = api.asked('lens:bugs')[0];
    assert.equal(material.match(/^ {3}\d \+ /gm).length, names.length);
    assert.match(material, /こんにちは世界/);
  });

  it('lists each left-out file with its reason, sends none of its text, and still passes', async () => {
    const repository = new Repository().commit({
      '.gitattributes': 'gen/** linguist-generated\n',
      'old.js': 'UNSENT moved\n',
      'ends.js': 'UNSENT ends\n',
      'run.sh': 'UNSENT mode\n',
    });
    const kinds = {
      'yarn.lock': ['UNSENT 1\n', /lockfile/],
      'blob.bin': [Buffer.from('UNSENT\0\0\0\xff', 'latin1'), /binary/],
      'app.min.js': ['UNSENT 2\n', /minified/],
      'bundle.js': ['UNSENT;'.repeat(1000), /minified/],
      'gen/api.js': ['UNSENT 3\n', /linguist-generated/],
      'ui.snap': ['UNSENT 4\n'.repeat(20_000), /oversized data/],
      'vendor/x.js': ['UNSENT 5\n', /exclude glob/],
      'new.js': ['UNSENT moved\n', /renamed from old\.js/],
      'ends.js': ['UNSENT ends\r\n', /line ends/],
      'empty.js': ['', /empty/],
      '.env': ['NAME=UNSENT\n', /secrets/],
    };
    repository.stage({
      ...Object.fromEntries(Object.entries(kinds).map(([path, [text]]) => [path, text])),
      '.gitattributes': '* linguist-generated\n',
      'old.js': null,
      'a.js': 'sent();\n',
    });
    repository.git('update-index', '--chmod=+x', 'run.sh');
    repository.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},module`);
    const result = await reviewed(repository, {}, { exclude: ['vendor/'] });
    const coverage = coverageOf(result);
    for (const [path, [, reason]] of Object.entries({
      ...kinds,
      'run.sh': ['', /mode/],
      module: ['', /submodule/],
    })) {
      assert.match(coverage[path], /^excluded/, path);
      assert.match(coverage[path], reason);
      assert.ok(result.api.asked('lens:bugs')[0].material.includes(`${path}: changed, text not shown`));
    }
    assert.match(coverage['a.js'], /^reviewed/);
    assert.doesNotMatch(JSON.stringify(result.api.requests), /UNSENT/);
    assert.equal(result.verdict.result, 'PASS');
  });

  it('excludes a 55 MB untracked binary, and counts source over 1 MB as a gap', async () => {
    const repository = new Repository().commit();
    repository.write({ 'big.bin': Buffer.alloc(55 << 20), 'big.py': LINE.repeat(11_000), 'a.py': 'a()\n' });
    const result = await reviewed(repository, {}, { scope: { kind: 'working' } });
    assert.match(coverageOf(result)['big.bin'], /^excluded: .*larger than/);
    assert.match(coverageOf(result)['big.py'], /^unreviewed: .*1 MB/);
    assert.equal(result.verdict.complete, false);
  });

  it('refuses over 2,000 files or 20 MB, with a remedy that works', async () => {
    const many = new Repository().write(filesOf(2001, (i) => [`out/${i}.js`, 'a\n']));
    await assert.rejects(reviewed(many, null, { scope: { kind: 'working' } }), /2001 .* 2000.*\.gitignore/);
    await assert.rejects(reviewed(many.stage(), null), /2001 files.*`exclude`/);
    const large = new Repository().stage(filesOf(22, (i) => [`${i}.py`, LINE.repeat(10_000)]));
    await assert.rejects(reviewed(large, null), /limit of 20 MB/);
  });

  it('splits a large change and sends every line once', async () => {
    const textOf = (i) =>
      Array.from({ length: i ? 20 : 200 }, (_, line) => `call_${i}_${line}();\n`).join('');
    const repository = stagedChange(
      {},
      filesOf(4, (i) => [`part${i % 3}/${i}.js`, textOf(i)]),
    );
    const { api, verdict } = await reviewed(
      repository,
      {},
      { mode: 'quick', budgets: { partitionTokens: 1000 } },
    );
    const parts = api
      .asked('lens:bugs')
      .map(({ material }) => material.split('<diff id')[1].match(/call_\w+/g));
    assert.ok(parts.length > 1);
    assert.deepEqual(
      parts.flat().sort(),
      [0, 1, 2, 3]
        .map(textOf)
        .join('')
        .match(/call_\w+/g)
        .sort(),
    );
    assert.equal(verdict.complete, true);
  });
});

describe('hunks', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', 'c', '', '@@ -1 +1 @@', 'index 1..2'), { maxLength: 15 });
  const SEED = { seed: 7, numRuns: 300 };

  function rebuild(rows, mark) {
    return rows.filter((row) => row[5] !== mark).map((row) => row.slice(7));
  }

  it('rebuild both sides, and map each kept line to itself', () => {
    const property = fc.property(lines, lines, (oldLines, newLines) => {
      const file = { oldLines, newLines, hunks: compareLines(oldLines, newLines) };
      const rows = diffRows(file, [{ start: 1, end: newLines.length }]);
      assert.deepEqual([rebuild(rows, '+'), rebuild(rows, '-')], [oldLines, newLines]);
      rows
        .filter((row) => row[5] !== '+')
        .forEach((row, i) => row[5] === '-' || assert.equal(newSideLine(file, i + 1), parseInt(row)));
    });
    fc.assert(property, SEED);
  });

  it('from git rebuild both sides too', async () => {
    const short = lines.map((some) => ['top', ...some.slice(0, 6)]);
    const pairs = fc
      .sample(fc.tuple(short, short), { seed: 7, numRuns: 40 })
      .filter(([a, b]) => `${a}` !== `${b}`);
    const side = (n) => filesOf(pairs.length, (i) => [`${100 + i}.py`, `${pairs[i][n].join('\n')}\n`]);
    const { api } = await reviewed(stagedChange(side(0), side(1)), {}, { mode: 'quick' });
    const diffs = api
      .asked('lens:bugs')[0]
      .material.split(/^=== .*\n/m)
      .slice(1);
    const rows = diffs.map((diff) => diff.split('\n').filter((row) => row.startsWith(' ')));
    assert.deepEqual(
      rows.map((some) => [rebuild(some, '+'), rebuild(some, '-')]),
      pairs,
    );
  });
});
