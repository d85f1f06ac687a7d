import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { asTheyStand, undoDismissal } from '../../src/review';
import { verdict } from '../support/fake-api';
import { scratchFolder } from '../support/repository';
import { atLine, CART, cartChange, dismissIn, reviewed } from '../support/review';

const says = (...findings) => ({ 'lens:bugs': { findings } });
const NIT = { severity: 'Nit', category: 'logic' };

async function afterDismissing(fields, options) {
  const repository = cartChange();
  const first = await reviewed(repository, says(atLine(6, fields)));
  await dismissIn(first, first.all[0], options);
  return {
    repository,
    first,
    statusOf: async (answers) => (await reviewed(repository, answers)).all.map(({ status }) => status),
  };
}

describe('a dismissed finding', () => {
  it('stays away, reworded and ten lines lower, when the verifier names it', async () => {
    const { repository, first } = await afterDismissing(
      { category: 'logic' },
      { reason: 'Discounts are negative here' },
    );
    repository.stage({ 'cart.js': '// A note.\n'.repeat(10) + CART });
    const reworded = atLine(6, {
      category: 'logic',
      title: 'Wrong sign',
      start_line: 16,
      end_line: 17,
      excerpt: '+ discount;\n const tax',
    });
    const {
      audit,
      api,
      verdict: reached,
    } = await reviewed(repository, {
      'lens:correctness': { findings: [reworded] },
      verify: (request) => verdict(request, { same_as: first.all[0].id }),
    });
    assert.deepEqual(
      audit.set_aside.map(({ status, reason }) => [status, reason]),
      [['dismissed', 'Discounts are negative here']],
    );
    assert.equal(reached.result, 'PASS');
    assert.match(api.asked('verify')[0].instruction, /dismissed because: Discounts are negative here/);
  });

  it('stays away when it is an absence, placed on a line that occurs twice', async () => {
    const repository = cartChange({}, { 'cart.js': `${CART}check();\ncheck();\n` });
    const absence = says(atLine(1, { kind: 'absence', start_line: 13, excerpt: 'Apply the discount' }));
    const first = await reviewed(repository, absence);
    await dismissIn(first, first.open[0]);
    assert.deepEqual((await reviewed(repository, absence)).open, []);
  });

  it('covers no higher severity, other kind of problem, other line or changed code', async () => {
    const { repository, statusOf } = await afterDismissing(NIT);
    assert.deepEqual(await statusOf(says(atLine(6, { category: 'logic' }))), ['open']);
    assert.deepEqual(
      await statusOf(
        says(
          atLine(6, { ...NIT, category: 'security', title: 'A forged discount is trusted' }),
          atLine(6, { ...NIT, category: 'null-access', title: 'Null items' }),
          atLine(7, NIT),
        ),
      ).then((all) => all.filter((status) => status !== 'dismissed')),
      ['open', 'open', 'open'],
    );
    repository.stage({ 'cart.js': CART.replace('+ discount', '+ 2 * discount') });
    assert.deepEqual(await statusOf(says(atLine(6, { ...NIT, excerpt: 'const net' }))), ['open']);
  });

  it('covers a Block that its verifier lowers to the dismissed severity', async () => {
    const { statusOf } = await afterDismissing(NIT);
    const verify = (request) =>
      verdict(request, { severity: 'Nit', evidence: [{ file: 'cart.js', excerpt: 'item.price' }] });
    assert.deepEqual(await statusOf({ ...says(atLine(6, { category: 'logic' })), verify }), ['dismissed']);
  });

  it('counts for the team only once committed, so a change cannot dismiss its own findings', async () => {
    const { repository, statusOf } = await afterDismissing(NIT, { forTeam: true });
    rmSync(repository.path('.git/review-deep'), { recursive: true });
    repository.stage();
    assert.deepEqual(await statusOf(says(atLine(6, NIT))), ['open']);
    repository.git('commit', '-m', 'Dismiss', '--', '.review');
    assert.deepEqual(await statusOf(says(atLine(6, NIT))), ['dismissed']);
  });

  it('changes the verdict of a stored review at once, and can be undone', async () => {
    const { repository, first } = await afterDismissing({});
    const site = { folder: repository.root };
    const resultNow = async (review) => (await asTheyStand(site))(review).verdict.assessment;
    const second = await reviewed(repository, says(atLine(6)));
    assert.deepEqual([await resultNow(first.review), await resultNow(second.review)], ['Correct', 'Correct']);
    await undoDismissal(site, second.review.findings[0]);
    assert.deepEqual(
      [await resultNow(first.review), await resultNow(second.review)],
      ['Incorrect', 'Unable to verify'],
    );
    assert.ok(!existsSync(repository.path('.review')));
  });

  it('is never written over a damaged file', async () => {
    const { repository, first } = await afterDismissing({});
    const path = repository.path('.git/review-deep/dismissed.json');
    writeFileSync(path, '{\n"dismissals": [oops');
    await assert.rejects(dismissIn(first, first.all[0]), /dismissed\.json:2: not valid JSON/);
    assert.match(readFileSync(path, 'utf8'), /oops/);
  });
});

describe('a rerun', () => {
  it('marks findings new, persisting or resolved, and silence as not checked', async () => {
    const [repository, request] = [cartChange(), { outputDir: scratchFolder() }];
    const at = (line) => atLine(line, { severity: 'Nit', title: `Problem${line}` });
    const first = await reviewed(repository, says(at(6), at(7), at(8)), request);
    assert.equal(first.audit.comparison, null);
    repository.stage({ 'cart.js': CART.replace('+ discount', '- discount') });
    const gone = { verdict: 'rejected', evidence: [{ file: 'cart.js', excerpt: '- discount' }] };
    const [fixed, silent] = [first.open[0].id, first.open[2].id];
    const rulings = { [fixed]: gone, [silent]: { verdict: 'inconclusive' } };
    const verify = (asked) => ({
      verifications: verdict(asked).verifications.map((one) => ({ ...one, ...rulings[one.candidate_id] })),
    });
    const { audit, open } = await reviewed(repository, { ...says(at(7), at(9)), verify }, request);
    const { previous, new: fresh, persisting, resolved, not_checked } = audit.comparison;
    assert.deepEqual([previous, persisting, fresh], [first.audit.timestamp, [open[0].id], [open[1].id]]);
    assert.deepEqual(
      [resolved, not_checked].map((list) => list.map(({ title }) => title)),
      [['Problem6'], ['Problem8']],
    );
  });
});
