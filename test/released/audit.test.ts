import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { assertKeeps, pinned } from './pinned';
import { RICH_ANSWERS, RICH_FLAGS, richChange } from './rich-review';
import { auditOf, runScripted } from './scripted';

/** What differs from run to run, and prose that no program reads. */
const FREE = [
  /^(timestamp|review_id)$/,
  /^scope\.(base|fingerprint|content\.commit)$/,
  /^(usage|gaps|limitations)\./,
  /^lens_verdicts\.[\w-]+\.(authority|coverage_claim)$/,
];

describe("0.1.0's reports", () => {
  const released = pinned('audit.json');
  let audit, stem, markdown, sarif;

  before(async () => {
    const repository = richChange();
    const [json, log] = await Promise.all([
      auditOf(repository, RICH_ANSWERS, RICH_FLAGS),
      runScripted(richChange(), RICH_ANSWERS, [...RICH_FLAGS, '--format', 'sarif']),
    ]);
    audit = json.audit;
    stem = repository.path(`.review-deep/${audit.timestamp}`);
    markdown = readFileSync(`${stem}.md`, 'utf8');
    sarif = JSON.parse(log.stdout);
  });

  it('prints the audit file that it saves under its timestamp', () => {
    assert.match(audit.timestamp, /^\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d$/);
    assert.deepEqual(JSON.parse(readFileSync(`${stem}.json`, 'utf8')), audit);
  });

  it('fits the schema of 0.1.0, complete or not', async () => {
    const ajv = new Ajv({ strict: false });
    const fits = ajv.compile(pinned('audit.schema.json'));
    const withoutModel = await auditOf(richChange(), {}, ['--provider', 'none']);
    for (const one of [audit, withoutModel.audit]) assert.ok(fits(one), ajv.errorsText(fits.errors));
  });

  it('starts with the eight keys, and the six standing lenses, in order', () => {
    const lensesOf = ({ lens_verdicts }) => lens_verdicts.slice(0, 6).map(({ lens_id }) => lens_id);
    assert.deepEqual(Object.keys(audit).slice(0, 8), Object.keys(released).slice(0, 8));
    assert.deepEqual(lensesOf(audit), lensesOf(released));
  });

  it('still writes every key and value', () => {
    const withoutModelIds = { ...released, usage: { ...released.usage, models: [] } };
    assertKeeps(audit, withoutModelIds, (path) => FREE.some((pattern) => pattern.test(path)));
  });

  it("keeps the Markdown report's lines, in order", () => {
    const lines = markdown.trimEnd().split('\n');
    // Corrected since: a duplicate is no finding of its own, and a lens whose Block was merged has not passed.
    const contract = pinned('report-lines.json')
      .filter((line) => !line.includes('Demoted per rule'))
      .map((line) => line.replace('test-quality: PASS', 'test-quality: NEEDS-WORK'));
    assert.deepEqual(
      lines.filter((line) => contract.includes(line)),
      contract,
    );
    assert.equal(lines[0], contract[0]);
    assert.equal(lines.at(-1), `Audit-trail JSON: ${stem}.json`);
    assert.match(markdown, /```\w*\n *const net = gross \+ discount;\n *```/);
  });

  it("keeps SARIF's fingerprints, rules and levels", () => {
    const byFingerprint = (results) =>
      Object.fromEntries(results.map((one) => [one.partialFingerprints['reviewDeepFinding/v1'], one]));
    assert.equal(sarif.version, '2.1.0');
    assertKeeps(byFingerprint(sarif.runs[0].results), byFingerprint(pinned('sarif-results.json')));
  });
});
