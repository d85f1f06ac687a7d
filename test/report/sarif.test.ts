import assert from 'node:assert/strict';
import { reviewOf } from '../../src/report/audit-codec';
import { renderEmptySarif, renderSarif } from '../../src/report/sarif';
import { richAudit, sampleAudit, sampleFinding } from '../support/sample-audit';
import { validRun } from './sarif-schema';

const sarifOf = (audit) => renderSarif(reviewOf(audit));
const resultFor = (fields) => validRun(sarifOf(sampleAudit([sampleFinding(fields)]))).results[0];

describe('SARIF', () => {
  it('holds the open findings and the dismissed ones, and no others', () => {
    const { results, tool, invocations } = validRun(sarifOf(richAudit()));
    assert.deepEqual(
      results
        .map((one) => [one.partialFingerprints['reviewDeepFinding/v1'], one.level, one.suppressions.length])
        .sort(),
      [
        ['log', 'warning', 1],
        ['name', 'note', 0],
        ['over-refund', 'error', 0],
        ['rounding', 'warning', 0],
        ['unused', 'note', 0],
      ],
    );
    for (const { ruleId, ruleIndex } of results) assert.equal(tool.driver.rules[ruleIndex].id, ruleId);
    assert.equal(results.at(-1).suppressions[0].justification, 'Required for audits.');
    assert.equal(invocations[0].executionSuccessful, true);
  });

  it('gives a finding its lines, its evidence and its fix', () => {
    const [{ locations, relatedLocations, fixes }] = validRun(sarifOf(richAudit())).results;
    const place = ({ physicalLocation: { artifactLocation, region } }) =>
      `${artifactLocation.uri} ${region.startLine}-${region.endLine}`;
    assert.deepEqual([...locations, ...relatedLocations].map(place), [
      'src/billing/refund.ts 42-44',
      'src/api/orders.ts 77-77',
      'src/billing/ledger.ts 12-12',
    ]);
    const [{ deletedRegion, insertedContent }] = fixes[0].artifactChanges[0].replacements;
    assert.deepEqual(deletedRegion, { startLine: 42, endLine: 44 });
    assert.match(insertedContent.text, /order\.total - order\.refunded\) \{\n/);
  });

  it('calls an incomplete review unsuccessful, with its gaps', () => {
    const audit = sampleAudit([], { gaps: [{ kind: 'lens', message: 'bugs did not answer.' }] });
    assert.deepEqual(validRun(sarifOf(audit)).invocations, [
      {
        executionSuccessful: false,
        toolExecutionNotifications: [{ level: 'error', message: { text: 'bugs did not answer.' } }],
      },
    ]);
  });

  it('keeps hostile text as text', () => {
    for (const [title, shown] of [
      ['[run](command:x) ![](1)', '\\[run\\](command:x) !\\[\\](1)'],
      ['\\[a\\](b)', '\\\\\\[a\\\\\\](b)'],
      ['{0} in items[0]', '{{0}} in items[0]'],
      ['\x1b[2J\u202e', '\\u001b[2J\\u202e'],
    ])
      assert.equal(resultFor({ title, rationale: '' }).message.text, shown);
  });

  it('writes any file name as a relative URI', () => {
    for (const file of ['Ávila/pay ment.py', 'a#b?c%20.js', 'c:d/"e"\t[f]\\.js', 'line\nbreak:1.js']) {
      const { uri } = resultFor({ file_line: `${file}:3` }).locations[0].physicalLocation.artifactLocation;
      assert.equal(decodeURIComponent(new URL(uri, 'file:///root/').pathname), `/root/${file}`);
    }
    assert.deepEqual(resultFor({ file_line: '' }).locations, []);
  });

  it('has a valid log for an empty change, by a schema that can refuse', () => {
    assert.deepEqual(validRun(renderEmptySarif()).results, []);
    assert.throws(() => validRun(sarifOf(richAudit()).replace('"error"', '"fatal"')), /allowed values/);
  });
});
