import assert from 'node:assert/strict';
import { renderMarkdown } from '../../src/review';
import { finding, mendedBy } from '../support/fake-api';
import { Repository, scratchFolder, stagedChange } from '../support/repository';
import { atLine, CART, CART_BEFORE, cartChange } from '../support/review';
import {
  again,
  BRANCH,
  far,
  idsOf,
  OTHER,
  raising,
  resolvedIn,
  sameAsEarlier,
  SINCE_LAST,
  STANDARD,
} from './again';

// Which review answers for an earlier Block. Null answers mean that there is no key.

const BLOCK = atLine(6, { category: 'logic' });

describe('a Block that is put aside', () => {
  const renamed = { 'cart.js': CART.replaceAll('net', 'sum') };

  it('is not resolved by unstaging it, and stands when it is staged again with an edit', async () => {
    const repository = cartChange();
    const first = await again(repository, raising(BLOCK));
    repository.git('restore', '--staged', 'cart.js');
    repository.write(OTHER).git('add', 'other.js');
    const between = await again(repository);
    assert.deepEqual([between.open, resolvedIn(between)], [[], []]);
    repository.git('commit', '-qm', 'Other');
    assert.deepEqual(idsOf((await again(repository.stage(renamed))).open), idsOf(first.open));
  });

  it('stands again when its stash comes back with an edit', async () => {
    const repository = cartChange();
    const first = await again(repository, raising(BLOCK));
    repository.git('stash');
    assert.deepEqual((await again(repository.stage(OTHER))).open, []);
    repository.commit().git('stash', 'pop');
    assert.deepEqual(idsOf((await again(repository.stage(renamed))).open), idsOf(first.open));
  });

  it('is not taken for mended by since-last while it is stashed', async () => {
    const repository = cartChange();
    const first = await again(repository, raising(BLOCK));
    repository.git('stash');
    await again(repository.commit({ 'far.js': far(1) }).stage(OTHER));
    const verify = mendedBy('cart.js', 'return subtotal(items);');
    await again(repository.write({ 'far.js': far(2) }), { verify }, SINCE_LAST);
    repository.commit().git('stash', 'pop');
    assert.deepEqual(idsOf((await again(repository.stage(renamed))).open), idsOf(first.open));
  });

  it('stays resolved once discarded, when its line is later edited in another way', async () => {
    const returning = (value) => ({
      'cart.js': CART_BEFORE.replace('return subtotal(items);', `return ${value};`),
    });
    const repository = stagedChange({ 'cart.js': CART_BEFORE }, returning('subtotal(items) + discount'));
    const block = finding({ file: 'cart.js', start_line: 6, excerpt: 'return subtotal(items) + discount;' });
    const first = await again(repository, raising(block));
    repository.git('checkout', 'HEAD', '--', 'cart.js');
    assert.deepEqual(resolvedIn(await again(repository.stage(OTHER))), idsOf(first.open));
    repository.commit().stage(returning('Math.round(subtotal(items))'));
    assert.deepEqual((await again(repository, null)).open, []);
  });

  it('stands with its line moved and edited, when a pull changes its file', async () => {
    const repository = new Repository().commit({ 'cart.js': CART + far(1) });
    repository.git('checkout', '-qb', 'upstream');
    repository.commit({ 'cart.js': CART + far(2) }).git('checkout', '-q', 'main');
    const above = (line, code) => ({ 'cart.js': CART.replace(line, `  ${code}\n$&`) + far(1) });
    const excerpt = 'audit(user.password, rate);';
    repository.stage(above('  return net +', excerpt));
    const first = await again(repository, raising(finding({ file: 'cart.js', start_line: 10, excerpt })));
    repository.stage(above('  const net', 'audit(rate, user.password);'));
    repository.git('merge', '--autostash', '--ff-only', 'upstream');
    assert.deepEqual(idsOf((await again(repository.stage(), null)).open), idsOf(first.open));
  });

  it('stands when its line is moved and edited at once', async () => {
    const repository = cartChange();
    const first = await again(repository, raising(atLine(9)));
    const without = CART.replace('  const fee = items.length * 0.1;\n', '');
    repository.stage({ 'cart.js': without.replace('  const net', '  const fee = 0.1 * items.length;\n$&') });
    assert.deepEqual(idsOf((await again(repository, null)).open), idsOf(first.open));
  });
});

describe('a Block that is committed anyway', () => {
  const guarded = CART.replace('  const tax', '  assertAllowed(rate);\n$&');
  for (const [name, before, block] of [
    ['an absence', CART_BEFORE, { ...BLOCK, kind: 'absence' }],
    ['removed code', guarded, { ...BLOCK, start_line: 7, end_line: 7, excerpt: 'assertAllowed(rate);' }],
  ])
    it(`does not stop a distant edit when it is about ${name}, and the branch review has it`, async () => {
      const repository = new Repository().commit({ 'cart.js': before + far(1) });
      repository.git('checkout', '-qb', 'feature');
      const first = await again(repository.stage({ 'cart.js': CART + far(1) }), raising(block));
      repository.stage({ 'cart.js': CART + far(2) });
      assert.deepEqual(idsOf((await again(repository, null)).open), idsOf(first.open), 'not yet committed');
      repository.commit().stage({ 'cart.js': CART + far(3) });
      assert.deepEqual((await again(repository, null)).open, []);
      assert.deepEqual(idsOf((await again(repository.commit(), {}, BRANCH)).open), idsOf(first.open));
    });

  it('is not resolved when an attempt to mend it is discarded', async () => {
    const repository = new Repository().commit({ 'cart.js': CART_BEFORE });
    repository.git('checkout', '-qb', 'feature');
    const first = await again(repository.stage({ 'cart.js': CART }), raising(BLOCK));
    await again(repository.commit().stage({ 'cart.js': CART.replace('+ discount', '+ Math.abs(discount)') }));
    repository.git('reset', '-q', '--hard');
    assert.deepEqual(resolvedIn(await again(repository.stage(OTHER))), []);
    assert.deepEqual(idsOf((await again(repository.commit(), {}, BRANCH)).open), idsOf(first.open));
  });

  it('fails since-last after a review of other work, until a verifier finds it mended there', async () => {
    const repository = cartChange({ 'AGENTS.md': 'Discounts are positive.\n' });
    const first = await again(repository, raising(BLOCK));
    await again(repository.commit().stage(OTHER));
    const second = await again(repository.commit(), {}, SINCE_LAST);
    assert.deepEqual([idsOf(second.open), second.verdict.complete], [idsOf(first.open), true]);
    assert.match(second.api.asked('verify')[0].material, /Discounts are positive/);
    await again(repository.stage({ 'sign.js': 'export const sign = -1;\n' }));
    assert.equal((await again(repository.commit(), null, SINCE_LAST)).verdict.complete, false);
    const last = await again(repository, { verify: mendedBy('sign.js', 'sign = -1') }, SINCE_LAST);
    assert.deepEqual([last.verdict.result, resolvedIn(last)], ['PASS', idsOf(first.open)]);
  });

  it('does not hold up since-last once a revert has taken its file away', async () => {
    const repository = new Repository().commit({ 'notes.md': 'Notes\n' });
    await again(repository.stage({ 'cart.js': CART }), raising({ ...BLOCK, kind: 'absence' }));
    repository.commit().git('revert', '--no-edit', 'HEAD');
    await again(repository.stage(OTHER));
    assert.equal(
      (await again(repository.write({ 'far.js': far(1) }), {}, SINCE_LAST)).verdict.result,
      'PASS',
    );
  });

  it('does not stop a rename of its file', async () => {
    const repository = cartChange();
    await again(repository, raising(BLOCK));
    repository.commit().git('mv', 'cart.js', 'basket.js');
    assert.equal((await again(repository)).verdict.result, 'PASS');
  });

  it('does not stop a distant edit once another commit has rewritten its code', async () => {
    const block = (head, line) => `export function ${head} {\n  ${line}\n  return res.json();\n}\n\n`;
    const one = block('one(res)', 'a();');
    const repository = stagedChange(
      { 'a.js': one + far(1) },
      { 'a.js': one + block('two(res)', 'b();') + far(1) },
    );
    await again(repository, raising(finding({ file: 'a.js', start_line: 8, excerpt: 'return res.json();' })));
    const rewritten = one + block('load(res,\n  options)', 'b();\n  if (!res.ok) throw new Error();');
    repository.commit().commit({ 'a.js': rewritten + far(1) });
    assert.deepEqual((await again(repository.stage({ 'a.js': rewritten + far(2) }), null)).open, []);
  });

  for (const when of ['before', 'after'])
    it(`is in the branch review when its new file is renamed ${when} another review`, async () => {
      const repository = new Repository().commit({ 'notes.md': 'Notes\n' });
      repository.git('checkout', '-qb', 'feature');
      const first = await again(repository.stage({ 'cart.js': CART }), raising(BLOCK));
      const rename = () => repository.commit().git('mv', 'cart.js', 'basket.js');
      if (when === 'before') rename();
      assert.deepEqual(resolvedIn(await again(repository.commit().stage(OTHER))), []);
      if (when === 'after') rename();
      const { open } = await again(repository.commit(), {}, BRANCH);
      assert.deepEqual([idsOf(open), open[0].file_line], [idsOf(first.open), 'basket.js:6']);
    });

  it('stays out of another project from the same template that shares its output folder', async () => {
    const template = new Repository().commit({ 'cart.js': CART_BEFORE });
    const [one, other] = [CART, CART_BEFORE.replace('subtotal(items);', 'round(subtotal(items));')].map(
      (cart) => {
        const project = new Repository();
        project.git('fetch', '-q', template.root, 'main');
        project.git('reset', '-q', '--hard', 'FETCH_HEAD');
        project.git('checkout', '-qb', 'feature');
        return project.commit({ 'cart.js': cart });
      },
    );
    const request = { ...BRANCH, outputDir: scratchFolder() };
    await again(one, raising(BLOCK), request);
    assert.deepEqual((await again(other, null, request)).open, []);
  });

  it('stands in a fresh clone that has only the output folder', async () => {
    const origin = new Repository().commit({ 'cart.js': CART_BEFORE });
    origin.git('checkout', '-qb', 'feature');
    origin.commit({ 'cart.js': CART });
    const request = { scope: { kind: 'branch', base: 'origin/main' }, outputDir: scratchFolder() };
    const inClone = (answers) => {
      const root = scratchFolder();
      origin.git('clone', '-q', origin.root, root);
      return again({ root }, answers, request);
    };
    const first = await inClone(raising(BLOCK));
    assert.deepEqual(idsOf((await inClone({})).open), idsOf(first.open));
  });
});

describe("a local check's Block", () => {
  const RATE = 'export const rate = 0.2;\n';
  const KEPT = 'export const other = 1;\n';
  const removal = (value) =>
    stagedChange(
      { 'cart.js': "import { rate } from './tax.js';\nconsole.log(rate);\n", 'tax.js': RATE + KEPT + far(1) },
      { 'tax.js': KEPT + far(value) },
    );

  it('is resolved with no model once it is mended, though its file is still changed', async () => {
    const repository = removal(2);
    const first = await again(repository, null);
    const second = await again(repository.stage({ 'tax.js': RATE + KEPT + far(2) }), null);
    assert.deepEqual([second.open, resolvedIn(second)], [[], idsOf(first.open)]);
  });

  it('is resolved by the working review that raised it, though its file has staged edits', async () => {
    const repository = removal(1).stage({ 'tax.js': RATE + KEPT + far(2) });
    const working = { scope: { kind: 'working' } };
    const first = await again(repository.write({ 'tax.js': KEPT + far(2) }), null, working);
    const second = await again(repository.write({ 'cart.js': 'console.log(0.2);\n' }), null, working);
    assert.deepEqual([first.open.length, second.open], [1, []]);
  });

  it('is not resolved by a review that cannot see its cause', async () => {
    const repository = removal(1);
    const first = await again(repository);
    repository.write({ 'tax.js': KEPT.replace('1', '2') + far(1) });
    const second = await again(repository, {}, { scope: { kind: 'working' } });
    assert.deepEqual([idsOf(second.open), resolvedIn(second)], [idsOf(first.open), []]);
  });
});

describe('a Block that is mended', () => {
  const GUARD = 'if (discount > 0) throw new RangeError();';
  const mended = async (answers) => {
    const repository = cartChange();
    const first = await again(repository, raising(BLOCK));
    return [
      first,
      await again(
        repository.stage({ 'cart.js': CART.replace('  const net', `  ${GUARD}\n$&`) }),
        answers,
        STANDARD,
      ),
      repository,
    ];
  };

  it('is reported as resolved, and not as refuted', async () => {
    const [first, second] = await mended({ verify: mendedBy('cart.js', GUARD) });
    assert.deepEqual([resolvedIn(second), second.review.gates.claim.refuted], [idsOf(first.open), 0]);
    assert.doesNotMatch(renderMarkdown(second.review), /Rejected findings/);
  });

  it('is resolved when a Nit is all that is left of it, and stands again when the fix is undone', async () => {
    const nit = { ...BLOCK, severity: 'Nit', title: 'Confusing sign', start_line: 7, end_line: 7 };
    const verify = (request) => ({
      verifications: sameAsEarlier(request).verifications.map((one, i) =>
        one.severity === 'Nit' ? one : mendedBy('cart.js', GUARD)(request).verifications[i],
      ),
    });
    const [first, second, repository] = await mended({ ...raising(nit), verify });
    assert.deepEqual([second.open.map(({ severity }) => severity), second.verdict.complete], [['Nit'], true]);
    assert.deepEqual(resolvedIn(second), idsOf(first.open));
    const third = await again(repository.stage({ 'cart.js': CART }));
    assert.ok(idsOf(third.open).includes(first.open[0].id));
  });
});
