import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { auditSchema } from '../../src/report/audit';
import { auditOf, reviewOf } from '../../src/report/audit-codec';
import { readReview, saveReview } from '../../src/report/store';
import { STANDING } from '../lenses/routing';
import { scratchFolder } from '../support/repository';
import { atLine, cartChange, reviewed } from '../support/review';
import { sampleAudit } from '../support/sample-audit';

const V3_KEYS = [
  ...['timestamp', 'plan_step', 'skill_version', 'invocation', 'lens_verdicts', 'aggregated_verdict'],
  ...['model_tiers_used', 'deferred_uat_items'],
];

function fileWith(text) {
  const path = join(scratchFolder(), 'audit.json');
  writeFileSync(path, text);
  return path;
}

describe('the audit file', () => {
  it('is written with its report to a folder that git ignores', async () => {
    const repository = cartChange();
    const answers = { 'lens:bugs': { findings: [atLine(6)] } };
    const { jsonPath } = await reviewed(repository, answers, { outputDir: undefined, thorough: true });
    const json = JSON.parse(readFileSync(jsonPath, 'utf8'));
    assert.deepEqual(Object.keys(json).slice(0, 8), V3_KEYS);
    assert.deepEqual(auditSchema.parse(json), json);
    assert.deepEqual(
      json.lens_verdicts.map(({ lens_id }) => lens_id),
      [...STANDING, 'plan-conformance', 'adversarial'],
    );
    assert.match(json.timestamp, /^\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d$/);
    assert.deepEqual(readdirSync(repository.path('.review-deep')).sort(), [
      '.gitignore',
      `${json.timestamp}.json`,
      `${json.timestamp}.md`,
    ]);
    assert.equal(repository.git('status', '--porcelain'), 'M  cart.js');
  });

  it('takes the next free second, even when reviews end together', async () => {
    const [folder, audit] = [
      scratchFolder(),
      reviewOf(sampleAudit([], { timestamp: '2026-12-31T23-59-58' })),
    ];
    writeFileSync(join(folder, '2026-12-31T23-59-58.md'), 'Kept');
    const results = await Promise.all([saveReview(audit, folder), saveReview(audit, folder)]);
    const names = results.map(({ jsonPath }) => basename(jsonPath, '.json'));
    assert.deepEqual(names.toSorted(), ['2026-12-31T23-59-59', '2027-01-01T00-00-00']);
    assert.equal((await readReview(results[1].jsonPath)).timestamp, names[1]);
    assert.equal(readFileSync(join(folder, '2026-12-31T23-59-58.md'), 'utf8'), 'Kept');
  });

  it('leaves the review standing, with the reason, when it cannot be written', async () => {
    const { jsonPath, audit, verdict } = await reviewed(cartChange(), {}, { outputDir: fileWith('') });
    assert.equal(jsonPath, undefined);
    assert.equal(verdict.result, 'PASS');
    assert.match(audit.limitations.at(-1), /could not be written to .*audit\.json.*choose another/);
  });

  it('is read in the v3 format, where a tagged finding is a deferral', async () => {
    const found = { severity: 'Nit', file_line: 'a.js:1', excerpt: 'a', rationale: 'Wrong.' };
    const findings = [
      found,
      { ...found, rationale: 'Needs a login.', anti_pattern: 'scope-boundary-deferral' },
    ];
    const v3 = {
      timestamp: '2025-01-01T00-00-00',
      plan_step: null,
      skill_version: 'v3',
      invocation: { reviewers_flag: 'code' },
      lens_verdicts: [{ lens_id: 'bugs', model_tier: 'sonnet', findings, overall_verdict: 'NEEDS-WORK' }],
      aggregated_verdict: { result: 'NEEDS-WORK', rationale: 'One Nit.' },
      model_tiers_used: { bugs: 'sonnet' },
      deferred_uat_items: [],
    };
    const audit = auditOf(await readReview(fileWith(`\ufeff${JSON.stringify(v3)}`)));
    assert.deepEqual(Object.keys(audit).slice(0, 8), V3_KEYS);
    assert.equal(auditSchema.parse(audit).aggregated_verdict.result, 'NEEDS-WORK');
    assert.deepEqual(
      audit.lens_verdicts[0].findings.map(({ rationale }) => rationale),
      ['Wrong.'],
    );
    assert.deepEqual(
      audit.deferred_uat_items.map(({ uat_id, reason }) => [uat_id, reason]),
      [['M1', 'Needs a login.']],
    );
  });

  it('is refused, with the cause, when it is not one', async () => {
    for (const [text, message] of [
      ['{', /not valid JSON/],
      ['null', /not an audit file/],
      ['{"schema_version":1}', /not an audit file/],
      ['{"schema_version":2}', /Update Review Deep/],
    ])
      await assert.rejects(readReview(fileWith(text)), { code: 'bad_file', message });
  });
});
