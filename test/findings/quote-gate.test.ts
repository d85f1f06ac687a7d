import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { finding, verdict } from '../support/fake-api';
import { scratchFolder, stagedChange } from '../support/repository';
import { atLine, cartChange, quickly, reviewed } from '../support/review';

const CALLER = "import { total } from './cart.js';\nexport const due = (items) => total(items);\n";
const CHANGED_LINE = { file: 'cart.js', start_line: 5, end_line: 5, excerpt: 'total(items, discount, rate)' };

describe('the quote gate', () => {
  const repository = cartChange({ 'checkout.js': CALLER });
  const gate = async (fields, verify = {}, on = repository) => {
    // A quick review would verify no Nit, whatever the gate says.
    const review = fields.severity === 'Block' ? quickly : reviewed;
    const result = await review(on, { 'lens:bugs': { findings: [fields] }, verify });
    return { ...result, one: result.all[0] };
  };

  for (const [name, fields, place, check] of [
    ['an exact quote', {}, 'cart.js:6', 'matched'],
    ['line numbers that are off', { start_line: 9, end_line: 9 }, 'cart.js:6', 'moved'],
    ['other whitespace', { excerpt: 'net=subtotal( items )\n + discount' }, 'cart.js:6', 'matched'],
    [
      'diff markers',
      { excerpt: '+  const net = subtotal(items) + discount;\n+  const tax' },
      'cart.js:6-7',
      'matched',
    ],
    [
      'numbered diff rows',
      { excerpt: '     -   return subtotal(items);\n   6 +   const net' },
      'cart.js:6',
      'matched',
    ],
    ['a path in git form', { file: 'b/cart.js' }, 'cart.js:6', 'matched'],
  ]) {
    it(`places ${name}`, async () => {
      const { one } = await gate(atLine(6, fields));
      assert.deepEqual([one.status, one.file_line, one.snippet_check], ['open', place, check]);
    });
  }

  it('places removed code where it stood', async () => {
    const { one } = await gate(atLine(6, { excerpt: '-  return subtotal(items);', replacement: 'x' }));
    assert.deepEqual(
      [one.status, one.side, one.file_line, one.fix.edit],
      ['open', 'old', 'cart.js:6', undefined],
    );
  });

  it('picks the nearer of two occurrences, and gives each its own lasting id', async () => {
    const twice = 'run(a);\nb();\nc();\nd();\ne();\nrun(a);\n';
    const idAt = async (text, line) => {
      const { one } = await gate(
        finding({ file: 'a.js', start_line: line, excerpt: 'run(a);', title: `At ${line}` }),
        {},
        stagedChange({}, { 'a.js': text }),
      );
      return [one.file_line, one.id];
    };
    const [first, second, moved] = [
      await idAt(twice, 2),
      await idAt(twice, 5),
      await idAt(`// new\n${twice}`, 7),
    ];
    assert.deepEqual([first[0], second[0], moved[0]], ['a.js:1', 'a.js:6', 'a.js:7']);
    assert.notEqual(first[1], second[1]);
    assert.equal(moved[1], second[1]);
  });

  it('sets aside an invented path, no path and a path outside the repository, and reads nothing there', async () => {
    const outside = join(scratchFolder(), 'private.txt');
    writeFileSync(outside, 'private words\n');
    const findings = ['nowhere.js', '', outside, '../private.txt'].map((file) =>
      atLine(1, { file, excerpt: 'private words', title: file }),
    );
    const { all, api, verdict } = await reviewed(repository, { 'lens:bugs': { findings } });
    assert.deepEqual(
      all.map((one) => [one.status, one.snippet_check, one.code]),
      Array(4).fill(['unverified', 'no_location', '']),
    );
    assert.deepEqual([api.asked('verify').length, verdict.result], [0, 'PASS']);
  });

  it('sets aside a Nit with an invented quote without asking a verifier', async () => {
    const { one, api, audit } = await gate(atLine(6, { severity: 'Nit', excerpt: 'invented()' }));
    assert.deepEqual(
      [one.status, one.snippet_check, api.asked('verify').length],
      ['unverified', 'not_found', 0],
    );
    assert.deepEqual(audit.gates, { snippet: { examined: 1, demoted: 1 } });
  });

  it('opens a Block with an invented quote only on a real quote from its verifier', async () => {
    const invented = atLine(9, { excerpt: 'invented()' });
    const bare = await gate(invented);
    assert.deepEqual([bare.one.status, bare.verdict.complete], ['unverified', false]);
    const quoted = await gate(invented, (request) => verdict(request, { evidence: [CHANGED_LINE] }));
    assert.deepEqual(
      [quoted.one.status, quoted.one.file_line, quoted.one.excerpt],
      ['open', 'cart.js:5', CHANGED_LINE.excerpt],
    );
  });

  it('takes a finding with no excerpt one tier down, and the verifier cannot raise it back', async () => {
    const findings = ['Block', 'Nit', 'FYI'].map((severity, i) =>
      atLine(6 + i, { severity, excerpt: '', title: severity }),
    );
    const { all } = await reviewed(repository, {
      'lens:bugs': { findings },
      verify: (request) => verdict(request, { severity: 'Block' }),
    });
    assert.deepEqual(
      all.map((one) => [one.title, one.severity, one.status]),
      [
        ['Block', 'Nit', 'open'],
        ['Nit', 'FYI', 'open'],
        ['FYI', 'FYI', 'unverified'],
      ],
    );
  });

  it('checks an absence against the intent, and places it on the nearest changed line', async () => {
    const absence = (excerpt, rationale) =>
      atLine(1, { kind: 'absence', severity: 'Nit', excerpt, rationale });
    const findings = [
      absence('the  discount', 'Nothing caps it'),
      absence('Send a receipt', 'No mail goes out'),
      absence('function subtotal', 'Untested sums'),
    ];
    const { all } = await reviewed(repository, { 'lens:correctness': { findings } });
    assert.deepEqual(
      Object.fromEntries(all.map((one) => [one.rationale, `${one.status} ${one.file_line}`])),
      {
        'Nothing caps it': 'open cart.js:5',
        'Untested sums': 'open cart.js:5',
        'No mail goes out': 'unverified cart.js:1',
      },
    );
  });

  it('does not open a complaint about an old line that the change leaves alone', async () => {
    const { one, open } = await gate(atLine(2, { severity: 'Nit' }));
    assert.deepEqual([one.status, one.snippet_check, open.length], ['unverified', 'outside_change', 0]);
  });

  it('opens a finding in an untouched caller when its cause in the change is quoted', async () => {
    const caller = finding({ file: 'checkout.js', start_line: 2, excerpt: 'total(items)' });
    const byLens = await gate({
      ...caller,
      related: [CHANGED_LINE, { ...CHANGED_LINE, excerpt: 'invented' }],
    });
    assert.deepEqual([byLens.one.status, byLens.one.file_line], ['open', 'checkout.js:2']);
    assert.deepEqual(byLens.one.related, [{ file_line: 'cart.js:5', excerpt: CHANGED_LINE.excerpt }]);
    const byVerifier = await gate(caller, (request) => verdict(request, { evidence: [CHANGED_LINE] }));
    assert.deepEqual([byVerifier.one.status, byVerifier.one.file_line], ['open', 'checkout.js:2']);
  });

  it('removes an unknown anti-pattern tag, notes it, and keeps the finding', async () => {
    const { one } = await gate(atLine(6, { anti_pattern: 'made-up' }));
    assert.deepEqual([one.status, one.anti_pattern], ['open', undefined]);
    assert.match(one.notes[0], /"made-up" was removed/);
  });

  it('moves a replacement with its quote, and drops one whose lines are in doubt', async () => {
    const replacement = '  const net = subtotal(items) - discount;';
    const moved = await gate(atLine(6, { start_line: 8, end_line: 8, replacement }));
    assert.deepEqual(moved.one.fix.edit, {
      file_line: 'cart.js:6',
      original: '  const net = subtotal(items) + discount;',
      replacement,
    });
    const doubtful = await gate(atLine(6, { start_line: 8, end_line: 10, replacement }));
    assert.equal(doubtful.one.fix.edit, undefined);
  });

  it('keeps the neighbours of a malformed finding, and accounts for it too', async () => {
    const findings = [
      atLine(6, { severity: 'nit' }),
      'nonsense',
      atLine(8, { severity: 'Critical', title: 'Free shipping' }),
    ];
    const { all } = await reviewed(repository, { 'lens:bugs': { findings } });
    assert.deepEqual(
      all.map((one) => [one.severity, one.status]),
      [
        ['Block', 'open'],
        ['Nit', 'open'],
        ['Block', 'unverified'],
      ],
    );
  });
});
