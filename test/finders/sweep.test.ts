import assert from 'node:assert/strict';
import fc from 'fast-check';
import { packEvenly, sum } from '../../src/base/collections';
import { finding } from '../support/fake-api';
import { stagedChange } from '../support/repository';
import { cartChange, reviewed } from '../support/review';

const unitsIn = ({ instruction }) => /<units id="\w+">\n([^]*)\n<\/units/.exec(instruction)?.[1];

/** Functions `step0` and up, of ten lines each. */
const steps = (count) =>
  Array.from({ length: count }, (_, n) =>
    [
      `export function step${n}(state) {`,
      ...Array.from({ length: 8 }, (_, i) => `  state.slot${n}x${i} += ${i};`),
      '}\n',
    ].join('\n'),
  ).join('');

describe('the sweep', () => {
  it('is given every changed function, and the changed lines outside any', async () => {
    const before = 'class Till {\n  open() {\n    return 1;\n  }\n  close() {\n    return 2;\n  }\n}\n';
    const after = `const LIMIT = 5;\n${before.replace('return 2', 'return LIMIT')}`;
    const { api } = await reviewed(
      stagedChange({ 'till.js': before, 'app.yml': 'a: 1\n' }, { 'till.js': after, 'app.yml': 'a: 2\n' }),
    );
    assert.equal(
      unitsIn(api.asked('lens:bugs')[0]),
      'app.yml: other lines in 1\ntill.js: other lines in 1; Till.close 7',
    );
    assert.equal(unitsIn(api.asked('lens:correctness')[0]), undefined);
  });

  it('shares a long change between requests, with each unit in exactly one', async () => {
    const { api } = await reviewed(stagedChange({}, { 'steps.js': steps(100) }));
    const sweeps = api.asked('lens:bugs');
    const named = sweeps.map((request) => unitsIn(request).match(/step\d+/g));
    assert.deepEqual(
      named.map(({ length }) => length),
      [50, 50],
    );
    assert.equal(new Set(named.flat()).size, 100);
    assert.equal(sweeps[0].material, sweeps[1].material);
  });

  it('is unfinished when one of its requests fails', async () => {
    const { verdict, lens } = await reviewed(stagedChange({}, { 'steps.js': steps(100) }), {
      'lens:bugs': (request) => (unitsIn(request).includes('step99') ? { status: 400 } : {}),
    });
    assert.equal(lens('bugs').overall_verdict, 'FAILED');
    assert.equal(verdict.complete, false);
  });

  const forty = Array.from({ length: 40 }, (_, n) =>
    finding({
      ...{ file: 'steps.js', start_line: 10 * n + 2, excerpt: `state.slot${n}x0 += 0;` },
      ...{ title: `Problem${n}`, severity: 'Nit' },
    }),
  );

  it('has all of forty claims checked, in two requests with none before them', async () => {
    const { api, open } = await reviewed(stagedChange({}, { 'steps.js': steps(40) }), {
      'lens:bugs': { findings: forty },
    });
    assert.equal(open.filter(({ confidence }) => confidence === 'verified').length, 40);
    assert.deepEqual(
      api.asked('verify').map(({ candidateIds }) => candidateIds.length),
      [20, 20],
    );
    assert.deepEqual([...new Set(api.requests.map(({ kind }) => kind))].sort(), [
      'classify',
      'lens',
      'verify',
    ]);
  });

  it('still keeps to a limit that the user sets', async () => {
    const { open } = await reviewed(
      stagedChange({}, { 'steps.js': steps(40) }),
      { 'lens:bugs': { findings: forty } },
      { budgets: { findingsPerLens: 5 } },
    );
    assert.equal(open.filter(({ severity }) => severity === 'Nit').length, 5);
  });

  it('is shared out without loss, and as evenly as the order allows', () => {
    fc.assert(
      fc.property(fc.array(fc.nat(30)), fc.integer({ min: 1, max: 60 }), (sizes, limit) => {
        const shares = packEvenly(sizes, (size) => size, limit);
        assert.deepEqual(shares.flat(), sizes);
        for (const share of shares) assert.ok(sum(share) <= limit || share.filter(Boolean).length === 1);
        for (const [i, share] of shares.slice(1).entries())
          assert.ok(sum([...shares[i], ...share]) > limit, 'two shares would have fitted one request');
      }),
      { seed: 13 },
    );
  });
});

describe('what a lens is sent', () => {
  const filler = Array.from({ length: 40 }, (_, i) => `export const filler${i} = ${i};\n`).join('');

  it('holds a small changed file whole, but for style only the lines around the change', async () => {
    const { api } = await reviewed(
      stagedChange({ 'a.js': `${filler}let last = 1;\n` }, { 'a.js': `${filler}let last = 2;\n` }),
    );
    assert.match(api.asked('lens:bugs')[0].material, /filler0 =/);
    assert.doesNotMatch(api.asked('lens:style')[0].material, /filler0 =/);
    assert.match(api.asked('lens:style')[0].material, /filler39 =/);
  });

  it('asks a narrow lens to answer at once, except in a deep review', async () => {
    const atOnce = async (mode) =>
      (await reviewed(cartChange(), {}, { mode })).api
        .asked('lens:')
        .filter(({ instruction }) => instruction.includes('without tools'))
        .map(({ task }) => task);
    const standard = await atOnce('standard');
    assert.ok(standard.includes('lens:test-quality') && !standard.includes('lens:correctness'));
    assert.deepEqual(await atOnce('deep'), []);
  });

  it("lets a team's own wording of a narrow lens look things up", async () => {
    const lens = '---\nid: test-quality\n---\nRead docs/testing.md first.\n';
    const { api } = await reviewed(cartChange({ '.review/lenses/test-quality.md': lens }));
    assert.doesNotMatch(api.asked('lens:test-quality')[0].instruction, /without tools/);
  });

  it('is paid for once, however many rounds of look-ups follow', async () => {
    const read = (path) => ({ tools: [{ name: 'read_file', input: { path } }] });
    const files = { 'one.js': filler.repeat(5), 'two.js': filler.repeat(6) };
    const { api } = await reviewed(cartChange(files), {
      'lens:correctness': [read('one.js'), read('two.js'), {}],
    });
    const [first, second, third] = api.asked('lens:correctness').map(({ usage }) => usage);
    const cached = (usage) => usage.cache_read_input_tokens + usage.cache_creation_input_tokens;
    assert.equal(second.cache_read_input_tokens, cached(first));
    assert.equal(third.cache_read_input_tokens, cached(second));
    assert.ok(cached(second) > cached(first) + 1000);
  });
});
