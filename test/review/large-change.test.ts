import assert from 'node:assert/strict';
import { finding, startFakeApi } from '../support/fake-api';
import { scratchFolder, stagedChange } from '../support/repository';
import { atLine, cartChange, reviewed } from '../support/review';

const padding = (name) => Array.from({ length: 60 }, (_, i) => `const ${name}${i} = ${i};\n`).join('');

/** Each file is a part of its own. */
const IN_PARTS = { budgets: { partitionTokens: 700 } };
const FILES = {
  'about/page.js': padding('about'),
  'docs/guide.md': padding('guide'),
  'list/sort.js': padding('sort'),
  'list/sort.test.js': padding('check'),
  'zone/login.js': padding('password'),
};

const partOf = ({ material }) => /<diff id="\w+">\n=== (\S+)/.exec(material)[1];
const partsRead = (api) => api.asked('lens:bugs').map(partOf);

describe('a change that is read in parts', () => {
  it('starts with the riskiest code, and ends with tests and prose', async () => {
    const request = { budgets: { ...IN_PARTS.budgets, requestsInFlight: 1 } };
    const { api } = await reviewed(stagedChange({}, FILES), {}, request);
    assert.deepEqual(api.asked('lens:correctness').map(partOf), [
      'zone/login.js',
      'about/page.js',
      'list/sort.js',
      'list/sort.test.js',
      'docs/guide.md',
    ]);
  });

  it('shows each side of a contract the other, in any language', async () => {
    const { api } = await reviewed(
      stagedChange(
        {},
        {
          ...FILES,
          'server/order.py': `${padding('order')}reply["amount_cents"] = euros * 100\n`,
          'web/total.js': `${padding('total')}show(order.amountCents + " EUR");\n`,
        },
      ),
      {},
      IN_PARTS,
    );
    const sentFor = (file) => api.asked('lens:correctness').find((one) => partOf(one) === file).material;
    assert.match(sentFor('server/order.py'), /show\(order\.amountCents/);
    assert.match(sentFor('web/total.js'), /euros \* 100/);
    assert.doesNotMatch(sentFor('about/page.js'), /amount_?cents/i);
  });

  describe('and costs more than the limit', () => {
    const leak = finding({ file: 'zone/login.js', start_line: 1, excerpt: 'const password0 = 0;' });
    const answers = {
      'lens:bugs': (request) => ({
        findings: partOf(request) === leak.file ? [leak] : [],
        outputTokens: 2500,
      }),
      lens: { outputTokens: 2500 },
    };
    const budgets = { ...IN_PARTS.budgets, replyTokens: 3000, costUsd: 0.6 };

    it('says beforehand what will be left, and keeps money to check what it found', async () => {
      const { api, open, verdict, events, audit } = await reviewed(stagedChange({}, FILES), answers, {
        budgets,
      });
      const unread = Object.keys(FILES).filter((file) => !api.asked('lens').map(partOf).includes(file));
      const warning = events.findIndex(({ message = '' }) => message.includes('will probably leave'));
      assert.ok(unread.includes('docs/guide.md') && !unread.includes(leak.file));
      assert.match(events[warning].message, /docs\/guide\.md/);
      assert.ok(warning < events.findIndex(({ type }) => type === 'lens'));
      assert.deepEqual(
        open.map(({ confidence }) => confidence),
        ['verified'],
      );
      assert.equal(verdict.complete, false);
      for (const file of unread) assert.ok(audit.gaps.at(-1).message.includes(file), file);
      assert.ok(audit.usage.cost_usd <= budgets.costUsd);
    });

    it('goes on from there in the next review, and reads no part twice', async () => {
      const [repository, api] = [stagedChange({}, FILES), await startFakeApi(answers)];
      const request = { budgets, outputDir: scratchFolder(), cacheDir: scratchFolder() };
      const ends = [];
      while (ends.length < 5 && !ends.at(-1)?.verdict.complete)
        ends.push(await reviewed(repository, answers, request, { api }));
      await api.close();
      assert.match(ends[0].audit.gaps[0].message, /Retry to go on from here/);
      assert.equal(ends.at(-1).verdict.complete, true);
      assert.equal(ends.at(-1).open.length, 1);
      assert.deepEqual(
        partsRead(api).sort(),
        Object.keys(FILES).filter((file) => !file.endsWith('.md')),
      );
    });
  });
});

describe('a change in one part', () => {
  it('may use the whole of a small limit', async () => {
    const answers = { 'lens:correctness': { findings: [atLine(6, { severity: 'Nit' })] } };
    const { verdict, open } = await reviewed(cartChange(), answers, { maxCost: 0.25 });
    assert.deepEqual([verdict.complete, open[0].confidence], [true, 'verified']);
  });
});
