import assert from 'node:assert/strict';
import { eventually } from '../support/eventually';
import { SERVICES, startFakeApi } from '../support/fake-api';
import { scratchFolder } from '../support/repository';
import { atLine, cartChange, reviewed } from '../support/review';
import { FAULTS, patienceFor } from './faults';

const SEARCHES = { tools: ['total', 'rate'].map((text) => ({ name: 'search', input: { text } })) };
const BLOCK = atLine(6, { excerpt: 'subtotal(items) + discount' });
const json = JSON.stringify({ findings: [BLOCK] });

/** Replies that hold one Block, as loosely as models and gateways give them. */
const LOOSE = {
  'a draft in <think>': { text: `<think>Maybe {"findings": []}</think>\n${json}` },
  'a raw tab and line end in a string': { text: json.replace('Every discounted', 'Every\tdiscounted\n') },
  'a trailing comma': { text: json.replace(/]}$/, ',],}') },
  'findings as a string': { text: JSON.stringify({ findings: JSON.stringify([BLOCK]) }) },
  'one finding with no list': { text: JSON.stringify({ findings: BLOCK }) },
  'no usage at the end': { text: json, fault: 'no-usage' },
  'a whole answer that fills the context': { text: json, stop: 'model_context_window_exceeded' },
  'zero usage': { text: json, usage: { input_tokens: 0 } },
  'an answer that stops for tools': { text: json, stop: 'tool_use' },
  'a whole answer that is said to be cut off': { text: json, stop: 'max_tokens' },
};

/** Those of a quick review. Each can be given an answer of its own. */
const LENSES = ['bugs', 'correctness', 'security'];

/** These faults stop or slow the other lenses too, or need a short deadline, which would hold for all. */
const NEEDS_OWN_REVIEW = /401|credit|not served|429|stall|trickle/;

/** Shares the cases out among reviews, one to a lens. */
function perReview(names, needsItsOwn) {
  const shared = names.filter((name) => !needsItsOwn(name));
  const reviews = names.filter(needsItsOwn).map((name) => [name]);
  while (shared.length > 0) reviews.push(shared.splice(0, LENSES.length));
  return reviews;
}

for (const provider of Object.keys(SERVICES)) {
  describe(`the provider ${provider}`, () => {
    const repository = cartChange();
    const run = (answers, request, model) =>
      reviewed(repository, answers, { mode: 'quick', ...request }, { provider, model });

    it('reviews through its SDK, with look-ups that claim to be the end, and a verifier', async () => {
      const bugs = ({ toolResults }) =>
        toolResults.length > 0 ? { findings: [BLOCK] } : { ...SEARCHES, stop: 'end_turn' };
      const { api, verdict, open, audit } = await run({ 'lens:bugs': bugs }, { mode: 'standard' });
      assert.deepEqual([verdict.complete, open.map(({ confidence }) => confidence)], [true, ['verified']]);
      assert.match(api.asked('lens:bugs')[1].toolResults[1], /^cart\.js:5: /);
      assert.equal(audit.usage.requests, api.requests.length);
      assert.equal(audit.usage.cost_usd === null, provider === 'openai');
    });

    const faults = Object.keys(FAULTS).filter((name) => FAULTS[name][4]?.includes(provider) ?? true);
    for (const names of perReview(faults, (name) => NEEDS_OWN_REVIEW.test(name)))
      it(`never passes, and gives the remedy: ${names.join('; ')}`, async () => {
        const answers = Object.fromEntries(names.map((name, i) => [`lens:${LENSES[i]}`, FAULTS[name][0]]));
        const { api, lens, verdict, audit } = await run(answers, {}, patienceFor(names[0]));
        assert.equal(verdict.assessment, 'Unable to verify');
        for (const [i, name] of names.entries()) {
          const [id, [, reason, remedy, tries]] = [LENSES[i], FAULTS[name]];
          const gap = audit.gaps.find(({ message }) => message.split(' did not finish')[0].includes(id));
          assert.equal(lens(id).failure_reason, reason, name);
          assert.match(gap.message, remedy);
          if (tries) assert.equal(api.asked(`lens:${id}`).length, tries, name);
        }
      });

    // Usage is counted for a whole review, so another lens would hide a reply that counts for nothing.
    for (const names of perReview(Object.keys(LOOSE), (name) => name.includes('usage')))
      it(`reads the finding at the first try: ${names.join('; ')}`, async () => {
        const answers = Object.fromEntries(names.map((name, i) => [`lens:${LENSES[i]}`, LOOSE[name]]));
        const { api, lens, verdict, open, audit } = await run(answers);
        assert.deepEqual([verdict.complete, open.length], [true, 1]);
        for (const [i, name] of names.entries())
          assert.deepEqual(
            [lens(LENSES[i]).findings.length, api.asked(`lens:${LENSES[i]}`).length],
            [1, 1],
            name,
          );
        assert.ok(audit.usage.output_tokens > 50 * names.length);
      });

    it('does not trust an empty answer that may be unfinished', async () => {
      const { lens } = await run({
        'lens:bugs': { text: '{"findings": []}', stop: 'max_tokens' },
        'lens:correctness': { text: '{"findings": []}\nWait, line 6', stop: 'out_of_resources' },
        'lens:security': { text: '<think>a</think><think>{"findings": []} but wait' },
      });
      for (const id of LENSES) assert.equal(lens(id).overall_verdict, 'FAILED', id);
    });

    it('gives a reply that was cut off more room, and then less effort', async () => {
      const { api, verdict } = await run({
        'lens:bugs': [{ stop: 'max_tokens' }, { stop: 'max_tokens' }, {}],
      });
      const asked = api
        .asked('lens:bugs')
        .map(({ body }) => [body.max_tokens, body.output_config.effort === 'low']);
      assert.deepEqual(asked, [
        [16_000, false],
        [32_000, false],
        [64_000, true],
      ]);
      assert.equal(verdict.complete, true);
    });

    it('asks for a shorter reply from a model that cannot write a long one', async () => {
      const message = 'max_tokens is too large: this model supports at most 4096';
      const { verdict } = await run({
        '*': ({ body }) => (body.max_tokens > 4096 ? { status: 400, message } : {}),
      });
      assert.equal(verdict.result, 'PASS');
    });

    it('says the schema in words when its grammar is too large, and goes without tools, saying so', async () => {
      const answer = ({ body, task }) => {
        if (body.output_config?.format) return { status: 400, message: 'The compiled grammar is too large' };
        if (body.tools) return { status: 400, message: 'This model does not support tools' };
        assert.match(body.system, /follows this schema[^]*You have no tools/);
        return task === 'lens:bugs' ? { findings: [BLOCK] } : {};
      };
      const { verdict, open, audit } = await run({ '*': answer });
      assert.deepEqual([verdict.complete, open.length], [true, 1]);
      assert.match(audit.limitations.join(), /cannot use tools/);
    });

    it('has the fallback model answer a refusal, and says so, from the cache too', async () => {
      const fallbackModel = provider === 'bedrock' ? 'us.anthropic.claude-sonnet-4-6' : 'claude-sonnet-4-6';
      const bugs = ({ body }) => (body.model === fallbackModel ? { findings: [BLOCK] } : { stop: 'refusal' });
      const api = await startFakeApi({ 'lens:bugs': bugs }, provider);
      const request = { mode: 'quick', fallbackModel, cacheDir: scratchFolder() };
      for (const isCached of [false, true]) {
        const { audit, open } = await reviewed(repository, null, request, { api });
        assert.match(
          audit.limitations.join(),
          /declined lens:bugs \(.+\), so the fallback model \S+4-6 answered/,
        );
        assert.deepEqual([open.length, audit.usage.models.includes(fallbackModel)], [1, !isCached]);
      }
      assert.equal(api.asked('lens:bugs').length, 2);
      await api.close();
    });

    it('takes back look-ups that overflow the context, and keeps the change', async () => {
      const bugs = ({ toolResults: [result] }) => {
        if (!result) return SEARCHES;
        return /does not fit/.test(result) ? { findings: [BLOCK] } : { usage: { input_tokens: 200 } };
      };
      const { verdict, open } = await run({ 'lens:bugs': bugs });
      assert.deepEqual([verdict.complete, open.length], [true, 1]);
    });

    it('leaves no request open after a cancel', async () => {
      const cancel = new AbortController();
      const api = await startFakeApi({ '*': () => cancel.abort() ?? { fault: 'pings' } }, provider);
      await assert.rejects(reviewed(repository, null, {}, { api, signal: cancel.signal }), {
        code: 'cancelled',
      });
      await eventually(() => assert.equal(api.open, 0));
      await api.close();
    });
  });
}
