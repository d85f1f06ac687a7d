import assert from 'node:assert/strict';
import fc from 'fast-check';
import { auditOf, reviewOf } from '../../src/report/audit-codec';
import { RICH_ANSWERS, richChange } from '../released/rich-review';
import { dismissIn, reviewed } from '../support/review';
import { sampleAudit, sampleFinding } from '../support/sample-audit';

const plain = (value) => JSON.parse(JSON.stringify(value));
const assertKept = (audit) => assert.deepEqual(auditOf(reviewOf(plain(audit))), plain(audit));

describe('an audit file that is read and written again', () => {
  it('loses nothing of real reviews: first, with dismissals, and not checked', async () => {
    const repository = richChange();
    const first = await reviewed(repository, RICH_ANSWERS, { outputDir: undefined });
    assertKept(first.audit);
    for (const one of first.open.slice(0, 2)) await dismissIn(first, one, { reason: 'Agreed' });
    for (const answers of [RICH_ANSWERS, { '*': { status: 400 } }])
      assertKept((await reviewed(repository, answers, { outputDir: undefined })).audit);
  });

  it('loses nothing of any finding', () => {
    const text = fc.string({ unit: 'grapheme' });
    const file = fc.constantFrom('a.js', 'a b/c:d.js', 'é/1:2', 'x-1');
    const place = fc
      .tuple(file, fc.integer({ min: 1, max: 999 }), fc.nat(3))
      .map(([path, start, more]) => `${path}:${start}${more ? `-${start + more}` : ''}`);
    const evidence = fc.array(fc.record({ file_line: place, excerpt: text }), { maxLength: 2 });
    const some = fc.option(fc.array(text, { minLength: 1, maxLength: 2 }), { nil: undefined });
    const edit = fc.record({ file_line: place, original: text, replacement: text });
    const fields = fc.record({
      ...{ file_line: place, title: text, excerpt: text, code: text, rationale: text, root_cause: text },
      ...{ related: evidence, other_titles: some, also_flagged_by: some, notes: fc.array(text) },
      severity: fc.constantFrom('Block', 'Nit', 'FYI'),
      side: fc.constantFrom('new', 'old'),
      claim_check: fc.constantFrom('confirmed', 'rejected', 'inconclusive'),
      verification: fc.record({ explanation: text, evidence }),
      fix: fc.record({ description: text, edit }, { requiredKeys: ['description'] }),
    });
    const before = fc.oneof(
      fc.constant({ status: 'open' }),
      fc.record({ status: fc.constant('unverified'), reason: text }),
    );
    const state = fc.oneof(
      fc.constant({ status: 'open' }),
      fc.record({ status: fc.constantFrom('unverified', 'rejected'), reason: text }),
      fc.record({
        status: fc.constant('dismissed'),
        reason: text,
        dismissed_by: text,
        before_dismissal: before,
      }),
    );
    const property = (given) => {
      const findings = given.map(([one, status], i) =>
        plain(sampleFinding({ ...one, ...status, id: `f${i}` })),
      );
      const { lens_verdicts, set_aside } = auditOf(reviewOf(sampleAudit([], { set_aside: findings })));
      const back = [...lens_verdicts.flatMap((lens) => lens.findings), ...set_aside];
      assert.deepEqual(
        back.toSorted((a, b) => a.id.localeCompare(b.id)),
        findings,
      );
    };
    fc.assert(fc.property(fc.array(fc.tuple(fields, state), { maxLength: 4 }), property), {
      seed: 1,
      numRuns: 200,
      includeErrorInReport: true,
    });
  });
});
