import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { readdirSync } from 'node:fs';
import { config } from '../lenses/routing';
import { eventually } from '../support/eventually';
import { startFakeApi } from '../support/fake-api';
import { scratchFolder } from '../support/repository';
import { atLine, cartChange, reviewed } from '../support/review';

const filler = (count) =>
  Array.from({ length: count }, (_, i) => `export const value${i} = ${i};\n`).join('');
const BLOCK = { 'lens:bugs': { findings: [atLine(6)] } };
const bodyOf = ({ api }, task) => api.asked(task)[0].body;

describe('model requests', () => {
  let cart;
  before(() => (cart = cartChange()));

  it('share one prefix, written to the cache once', async () => {
    const answers = { ...BLOCK, lens: { delayMs: 30 } };
    const result = await reviewed(cartChange({}, { 'values.js': filler(300) }), answers);
    const { api, audit } = result;
    const shared = [...api.asked('lens:'), ...api.asked('verify:')].filter(
      ({ task }) => task !== 'lens:style',
    );
    const prefixes = shared.map(({ body, material }) =>
      JSON.stringify([body.system, body.tools, body.output_config.format, material]),
    );
    assert.equal(shared.length, 5);
    assert.equal(new Set(prefixes).size, 1);
    assert.match(api.asked('verify:')[0].task, /^verify:[\w-]+$/);
    // Style is alone on its model and asks once, so writing its material to the cache would only cost more.
    assert.equal(api.asked('lens:style')[0].usage.cache_creation_input_tokens, 0);
    assert.equal(shared.filter(({ usage }) => usage.cache_read_input_tokens > 0).length, 4);

    const billed = (key) => api.requests.reduce((sum, { usage }) => sum + usage[key], 0);
    assert.equal(audit.usage.requests, api.requests.length);
    assert.equal(audit.usage.cache_read_tokens, billed('cache_read_input_tokens'));
    assert.equal(audit.usage.output_tokens, billed('output_tokens'));
    const efforts = ['classify', 'lens:style', 'lens:bugs', 'verify'].map(
      (task) => bodyOf(result, task).output_config.effort,
    );
    assert.deepEqual(efforts, ['low', 'low', 'medium', 'medium']);
    assert.equal(bodyOf(result, 'lens:bugs').max_tokens, 16_000);
  });

  it("take the user's tier over the team's, and verify on the finder's when it is higher", async () => {
    const repository = cartChange(config({ lenses: { bugs: 'haiku', correctness: 'opus' } }));
    const result = await reviewed(repository, BLOCK, { modelOverrides: { bugs: 'opus', security: 'haiku' } });
    for (const task of ['lens:bugs', 'lens:correctness', 'verify'])
      assert.equal(bodyOf(result, task).model, 'claude-opus-5-6', task);
    assert.equal(result.audit.model_tiers_used.security, 'haiku');
    assert.match(result.audit.limitations.join(), /security lens ran on haiku/);
    for (const modelOverrides of [{ bugz: 'opus' }, { bugs: 'gpt' }])
      await assert.rejects(
        reviewed(cart, null, { modelOverrides }),
        /correctness, bugs.*haiku, sonnet, opus/,
      );
  });

  it('work with older model ids, with no rejected request', async () => {
    const ids = { haiku: 'claude-haiku-4-5-20251001', sonnet: 'claude-sonnet-4-6' };
    const { audit, api, verdict } = await reviewed(cart, {}, {}, { model: { ids } });
    assert.equal(verdict.result, 'PASS');
    assert.equal(api.requests.length, 6);
    assert.deepEqual(audit.usage.models, Object.values(ids));
    assert.ok(audit.usage.cost_usd > 0);
  });

  it('keep to the budgets for requests in flight and for one reply', async () => {
    const budgets = { requestsInFlight: 2, replyTokens: 900 };
    const { api } = await reviewed(
      cart,
      { '*': { writeMs: 40 }, lens: { writeMs: 40, untilOpen: 2 } },
      { budgets },
    );
    assert.equal(api.mostOpen, 2);
    assert.ok(api.requests.every(({ body }) => body.max_tokens === 900));
  });

  it('stop short of the spend limit, counting those in flight', async () => {
    const costly = { lens: { outputTokens: 16_000 } };
    const { audit, lens, verdict } = await reviewed(cart, costly, { budgets: { costUsd: 0.45 } });
    assert.ok(audit.usage.cost_usd > 0.3 && audit.usage.cost_usd <= 0.45, String(audit.usage.cost_usd));
    assert.equal(lens('test-quality').failure_reason, 'budget');
    assert.equal(verdict.complete, false);
    assert.match(audit.gaps[0].message, /USD 0\.45.*--max-cost/);
  });

  it('are limited in tokens where the price is unknown', async () => {
    const model = { ids: { haiku: 'custom-a', sonnet: 'custom-b' } };
    const costly = { lens: { outputTokens: 16_000 } };
    const { audit } = await reviewed(cart, costly, { budgets: { tokens: 50_000 } }, { model });
    assert.equal(audit.usage.cost_usd, null);
    assert.match(audit.gaps[0].message, /50000 tokens/);
  });

  it('wait for consent when the estimate passes a dollar', async () => {
    const estimates = [];
    const confirmCost = async ({ usd }) => !estimates.push(usd);
    await reviewed(cart, {}, {}, { confirmCost });
    assert.deepEqual(estimates, []);
    const api = await startFakeApi();
    const large = cartChange({}, { 'values.js': filler(1000) });
    const declined = reviewed(large, {}, { budgets: { partitionTokens: 1000 } }, { api, confirmCost });
    await assert.rejects(declined.finally(api.close), { code: 'cancelled' });
    assert.ok(estimates.length === 1 && estimates[0] > 1);
    assert.equal(api.requests.length, 0);
  });

  it('need no consent when their replies are cached', async () => {
    const [large, asked] = [cartChange({}, { 'values.js': filler(1000) }), []];
    const settings = { budgets: { partitionTokens: 1000 }, cacheDir: scratchFolder() };
    const api = await startFakeApi();
    for (const run of ['first', 'again'])
      await reviewed(large, {}, settings, { api, confirmCost: async () => asked.push(run) > 0 });
    await api.close();
    assert.deepEqual(asked, ['first']);
  });

  it('say what they are waiting for', async () => {
    const { events } = await reviewed(cart, { 'lens:bugs': [{ status: 503 }, {}] });
    const said = events.filter(({ type }) => type === 'waiting').map(({ message }) => message);
    assert.match(said[0], /overloaded/);
    assert.equal(said.at(-1), undefined);
  });

  it('say which lens hangs, and for how long', async () => {
    const said = [];
    mock.timers.enable({ apis: ['setInterval'] });
    const hanging = () => (mock.timers.tick(60_000), {});
    const emit = ({ type, message }) => type === 'waiting' && /bugs/.test(message) && said.push(message);
    await reviewed(cart, { 'lens:bugs': hanging }, {}, { emit }).finally(() => mock.timers.reset());
    assert.equal(said[0], 'waiting for bugs: the model has not begun its reply after 15 s');
  });

  it('are retried once; then the lens is FAILED and the review is no PASS', async () => {
    const { api, lens, verdict } = await reviewed(cart, {
      'lens:bugs': { status: 529 },
      'lens:security': [{ fault: 'reset' }, {}],
      'lens:style': { text: 'Looks good to me.' },
    });
    assert.deepEqual(
      ['bugs', 'security', 'style'].map((id) => [
        api.asked(`lens:${id}`).length,
        lens(id).overall_verdict,
        lens(id).failure_reason,
      ]),
      [
        [2, 'FAILED', 'model_overloaded'],
        [2, 'PASS', undefined],
        [3, 'FAILED', 'invalid_reply'],
      ],
    );
    assert.deepEqual([verdict.result, verdict.assessment], ['NEEDS-WORK', 'Unable to verify']);
  });

  for (const [moment, answer] of [
    ['a reply', { fault: 'stall' }],
    ['the wait before a retry', { status: 529 }],
  ]) {
    it(`end on a cancel during ${moment}, and nothing is written`, async () => {
      const [cancel, outputDir] = [new AbortController(), scratchFolder()];
      const api = await startFakeApi({ '*': answer });
      try {
        const running = reviewed(
          cart,
          {},
          { outputDir, retryDelaySeconds: 600 },
          { api, signal: cancel.signal },
        );
        await eventually(() => assert.equal(api.requests.length, 6));
        cancel.abort();
        await assert.rejects(running, { code: 'cancelled' });
        await eventually(() => assert.equal(api.open, 0));
        assert.deepEqual(readdirSync(outputDir), []);
      } finally {
        await api.close();
      }
    });
  }
});
