import assert from 'node:assert/strict';
import { finding, verdict } from '../support/fake-api';
import { Repository } from '../support/repository';
import { atLine, CART, cartChange } from '../support/review';
import { again, idsOf, raising } from './again';

const BLOCK = atLine(6, { category: 'logic' });
const NOTES = '// 1\n// 2\n// 3\n// 4\n';

describe('a Block beside code that looks the same', () => {
  for (const [name, copy] of Object.entries({ 'its file': CART, 'its code': CART + NOTES }))
    it(`stays in its unstaged file when a review sees only a copy of ${name}`, async () => {
      const repository = new Repository().commit({ 'notes.md': NOTES });
      repository.stage({ 'basket.js': copy }).write({ 'cart.js': CART });
      const uncommitted = { scope: { kind: 'uncommitted' } };
      const first = await again(repository, raising(BLOCK), uncommitted);
      await again(repository, raising({ ...BLOCK, file: 'basket.js' }));
      const { open } = await again(repository.write({ 'notes.md': 'More\n' }), {}, uncommitted);
      assert.deepEqual(open.map(({ id, file_line }) => [id === first.open[0].id, file_line]).sort(), [
        [false, 'basket.js:6'],
        [true, 'cart.js:6'],
      ]);
    });

  for (const kind of ['staged', 'uncommitted'])
    it(`follows its file in a review of ${kind} work, though an ignored copy stays behind`, async () => {
      const repository = new Repository().commit({ 'notes.md': NOTES }).stage({ 'cart.js': CART });
      await again(repository, raising(BLOCK), { scope: { kind } });
      repository
        .stage({ 'cart.js': null, 'cart.ts': CART, '.gitignore': '*.js\n' })
        .write({ 'cart.js': CART });
      const { open } = await again(repository, {}, { scope: { kind } });
      assert.deepEqual(
        open.map(({ file_line }) => file_line),
        ['cart.ts:6'],
      );
    });

  for (const [name, answers] of Object.entries({ 'a verifier': {}, 'no key': null }))
    it(`is the remaining file's Block when one of two copies is deleted, with ${name}`, async () => {
      for (const [gone, kept] of [
        ['cart.js', 'basket.js'],
        ['basket.js', 'cart.js'],
      ]) {
        const repository = new Repository().commit({ 'notes.md': NOTES });
        repository.stage({ 'cart.js': CART, 'basket.js': CART });
        const first = await again(repository, raising(BLOCK, { ...BLOCK, file: 'basket.js' }));
        const { open } = await again(repository.stage({ [gone]: null }), answers);
        assert.deepEqual(idsOf(open), idsOf(first.open.filter(({ file_line }) => file_line === `${kept}:6`)));
      }
    });

  for (const [name, lines] of Object.entries({ 'only the twin': [8], both: [6, 8] }))
    it(`keeps its line when that gets a twin, and a lens raises ${name}`, async () => {
      const repository = cartChange();
      const first = await again(repository, raising(BLOCK));
      repository.stage({ 'cart.js': CART.replace('  const tax', `  log();\n  ${BLOCK.excerpt}\n$&`) });
      const claims = lines.map((line) => ({ ...BLOCK, start_line: line, end_line: line }));
      const verify = (request) =>
        verdict(request, {
          evidence: [atLine(1), BLOCK].map(({ file, start_line, excerpt }) => ({
            file,
            start_line,
            excerpt,
          })),
        });
      const { open } = await again(repository, { ...raising(...claims), verify });
      assert.deepEqual(open.map(({ id, file_line }) => [id === first.open[0].id, file_line]).sort(), [
        [false, 'cart.js:8'],
        [true, 'cart.js:6'],
      ]);
    });

  it('stays apart from one with its title on the next line, when both lines are edited', async () => {
    const paying = (a, b) => ({
      'pay.js': `export function pay(${a}, ${b}) {\n  begin();\n  store.save(${a});\n  store.save(${b});\n  end();\n}\n`,
    });
    const claims = ['order', 'user'].map((what, i) =>
      finding({
        file: 'pay.js',
        start_line: 3 + i,
        excerpt: `store.save(${what});`,
        title: 'The save is not awaited',
        rationale: `A failure to save the ${what} is lost.`,
      }),
    );
    const repository = new Repository().commit({ 'notes.md': NOTES });
    await again(repository.stage(paying('order', 'user')), raising(...claims));
    assert.equal((await again(repository.stage(paying('invoice', 'customer')))).open.length, 2);
  });
});
