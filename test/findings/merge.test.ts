import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { finding, verdict } from '../support/fake-api';
import { stagedChange } from '../support/repository';
import { atLine, cartChange, reviewed } from '../support/review';

const says = (...findings) => ({ findings });

describe('merging findings', () => {
  const repository = cartChange();

  it('makes one finding and one verifier of a problem that every lens reports', async () => {
    const { open, all, api, lens, audit } = await reviewed(repository, { lens: says(atLine(6)) });
    assert.equal(open.length, 1);
    assert.equal(all.length, 5);
    assert.equal(api.asked('verify').length, 1);
    assert.equal(api.asked('verify')[0].instruction.match(/<claim /g).length, 5);
    const [duplicate] = lens('bugs').findings;
    assert.deepEqual(
      [duplicate.severity, duplicate.status, duplicate.duplicate_of],
      ['FYI', 'duplicate', open[0].id],
    );
    assert.match(duplicate.rationale, /^Demoted per rule 2: /);
    assert.equal(lens('bugs').overall_verdict, 'PASS');
    assert.deepEqual(audit.gates.claim, { sent: 1, verdicts: 1, refuted: 0 });
  });

  it("gives the earliest lens the highest severity and that member's words", async () => {
    const { open } = await reviewed(repository, {
      'lens:correctness': says(atLine(6, { severity: 'Nit', rationale: 'Mild words.' })),
      'lens:bugs': says(
        atLine(9, { rationale: 'Strong words.', title: 'The discount is added, not subtracted' }),
      ),
    });
    assert.deepEqual(
      open.map((one) => [one.lens_id, one.severity, one.rationale, one.also_flagged_by]),
      [['correctness', 'Block', 'Strong words.', ['bugs']]],
    );
  });

  it('gains one step of confidence, once', async () => {
    const { open } = await reviewed(repository, {
      lens: says(atLine(6, { severity: 'FYI' }), atLine(10, { severity: 'FYI', title: 'Fee' })),
      'lens:style': says(atLine(5, { severity: 'FYI', title: 'Alone' })),
    });
    assert.deepEqual(
      open.map((one) => one.confidence),
      ['uncertain', 'likely', 'likely'],
    );
  });

  it("gives a shared line and anti-pattern to the pattern's owner, and a security defect to security", async () => {
    const tagged = (title) => atLine(6, { title, anti_pattern: 'producer-consumer-drift' });
    const unsafe = atLine(10, { title: 'Unchecked total', category: 'security' });
    const { open } = await reviewed(repository, {
      'lens:correctness': says(tagged('Callers break'), unsafe),
      'lens:bugs': says(tagged('Arity drifted')),
      'lens:security': says(unsafe),
    });
    assert.deepEqual(
      open.map((one) => [one.file_line, one.lens_id]),
      [
        ['cart.js:6', 'bugs'],
        ['cart.js:10', 'security'],
      ],
    );
  });

  it("marks a rename's proof on the new name, and folds a lens's finding about the same broken caller into it", async () => {
    const before = {
      'tax.js': 'export function taxRate() {}\n',
      'bill.js': "import { taxRate } from './tax.js';\n",
    };
    const renamed = stagedChange(before, { 'tax.js': 'const LOW = 1;\n\nexport function vatRate() {}\n' });
    const related = [{ file: 'bill.js', start_line: 1, excerpt: 'import { taxRate }' }];
    const claim = finding({
      file: 'tax.js',
      start_line: 3,
      excerpt: 'function vatRate',
      title: 'Billing breaks',
      related,
    });
    const { open } = await reviewed(renamed, { 'lens:correctness': says(claim) });
    assert.deepEqual(
      open.map(({ file_line, source }) => [file_line, source]),
      [['tax.js:3', 'detector']],
    );
  });

  it('keeps apart two problems on one line, and one problem four lines away', async () => {
    const { open } = await reviewed(repository, {
      'lens:correctness': says(atLine(6)),
      'lens:bugs': says(atLine(6, { title: 'Null items crash the sum' })),
      'lens:security': says(atLine(10)),
    });
    assert.equal(new Set(open.map(({ id }) => id)).size, 3);
  });

  it('folds absences on their rationale, under rule 7', async () => {
    const absence = (line, title) =>
      atLine(line, { kind: 'absence', title, rationale: 'No test covers the discount.' });
    const { open, lens } = await reviewed(repository, {
      'lens:correctness': says(absence(5, 'Untested')),
      'lens:test-quality': says(absence(10, 'Add one')),
    });
    assert.equal(open.length, 1);
    assert.match(lens('test-quality').findings[0].rationale, /^Demoted per rule 7: /);
  });

  it("lets duplicates share the survivor's fate", async () => {
    const evidence = [{ file: 'cart.js', start_line: 2, end_line: 2, excerpt: 'item.price' }];
    const { audit } = await reviewed(repository, {
      lens: says(atLine(6)),
      verify: (request) => verdict(request, { verdict: 'rejected', evidence }),
    });
    assert.deepEqual(
      audit.set_aside.map(({ status }) => status),
      Array(5).fill('rejected'),
    );
  });

  it('raises an insistent duplicate one tier, once, and never the survivor', async () => {
    const answers = {
      'lens:correctness': says(atLine(6, { severity: 'Nit' })),
      'lens:bugs': says(atLine(6, { severity: 'Nit' })),
    };
    const first = await reviewed(repository, answers);
    const second = await reviewed(repository, answers, { priorSidecar: first.jsonPath });
    const third = await reviewed(repository, answers, { priorSidecar: second.jsonPath });
    const severities = ({ lens }) => ['correctness', 'bugs'].map((id) => lens(id).findings[0].severity);
    assert.deepEqual([first, second, third].map(severities), [
      ['Nit', 'FYI'],
      ['Nit', 'Nit'],
      ['Nit', 'FYI'],
    ]);
    assert.equal(
      second.lens('bugs').findings[0].rationale,
      'Persistent disagreement: Every discounted order is overcharged.',
    );
  });

  it('credits a linter, demoting a Nit and never a Block', async () => {
    const config = "export default [{ rules: { 'no-magic-numbers': 'error' } }];\n";
    const linted = cartChange({ 'eslint.config.mjs': config, '.gitignore': 'node_modules\n' });
    symlinkSync(join(__dirname, '../../node_modules'), linted.path('node_modules'), 'junction');
    const answers = { 'lens:correctness': says(atLine(8), atLine(9, { severity: 'Nit', title: 'Odd fee' })) };
    const { lens, open, api, jsonPath } = await reviewed(linted, answers, { lint: true });

    const [block, nit] = lens('correctness').findings;
    assert.deepEqual([block.severity, block.also_flagged_by_linter], ['Block', 'eslint: no-magic-numbers']);
    assert.equal(nit.severity, 'FYI');
    assert.match(nit.rationale, /^Cited-by-linter: eslint no-magic-numbers: /);
    const flagged = open.filter(({ rationale }) =>
      rationale.startsWith('Already-flagged by eslint no-magic-numbers'),
    );
    assert.deepEqual(
      [...new Set(flagged.map((one) => `${one.severity} ${one.file_line}`))],
      ['FYI cart.js:8', 'FYI cart.js:9'],
    );
    assert.match(api.asked('lens:bugs')[0].instruction, /cart\.js:9: eslint no-magic-numbers/);
    const file = JSON.parse(await readFile(join(dirname(jsonPath), 'lint-findings.json'), 'utf8'));
    assert.deepEqual(
      [Object.keys(file), file.tools_run],
      [['timestamp', 'tools_run', 'tools_skipped', 'findings'], ['eslint']],
    );
    assert.equal((await reviewed(linted, answers)).all.length, 2, 'without consent no linter runs');
  });
});
