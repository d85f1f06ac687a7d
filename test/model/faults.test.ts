import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startFakeApi } from '../support/fake-api';
import { scratchFolder, stagedChange } from '../support/repository';
import { atLine, CART, cartChange, reviewed } from '../support/review';

const SEARCH = { tools: [{ name: 'search', input: { text: 'total' } }] };
const NIT = atLine(9, { severity: 'Nit', title: 'An unexplained fee' });

/** Each fault: the answer, the failure's reason, the remedy in its message, and how often a lens is asked. */
const FAULTS = {
  400: [{ status: 400 }, 'invalid_reply', /Check that the endpoint/, 1],
  401: [{ status: 401 }, 'auth', /Check the key.*ANTHROPIC_API_KEY/, 1],
  404: [{ status: 404 }, 'unknown_model', /(sonnet|haiku) tier.*--model-id/, 1],
  'a short 429': [{ status: 429, headers: { 'retry-after': '0' } }, 'rate_limited', /Retry later/, 4],
  'a huge 429': [{ status: 429, headers: { 'retry-after': '86400' } }, 'rate_limited', /Retry later/, 1],
  500: [{ status: 500 }, 'model_overloaded', /Retry in a few minutes/, 2],
  529: [{ status: 529 }, 'model_overloaded', /Retry in a few minutes/, 2],
  'a stall before the first token': [{ fault: 'stall' }, 'network', /Check the network/, 2],
  'a stall after it': [{ until: new Promise(() => {}) }, 'network', /Check the network/, 2],
  'a stall with pings': [{ fault: 'pings' }, 'network', /nothing more for 1.5 s.*Check the network/, 2],
  'a trickle with no end': [{ fault: 'trickle' }, 'network', /not finished in 2 s.*Retry/, 1],
  'a reset': [{ fault: 'reset' }, 'network', /Check the network/, 2],
  'a stream that ends early': [{ fault: 'cut' }, 'network', /Check the network/, 2],
  'a mid-stream error': [{ fault: 'stream-error' }, 'model_overloaded', /Retry in a few minutes/, 2],
  max_tokens: [{ stop: 'max_tokens' }, 'invalid_reply', /cut off.*fewer files/, 3],
  pause_turn: [{ stop: 'pause_turn' }, 'invalid_reply', /fewer files/, 3],
  refusal: [{ stop: 'refusal' }, 'refused', /another tier/, 2],
  model_context_window_exceeded: [
    { stop: 'model_context_window_exceeded' },
    'invalid_reply',
    /does not fit.*fewer files/,
    3,
  ],
  schema_enforcement_failed: [{ stop: 'schema_enforcement_failed' }, 'invalid_reply', /fewer files/, 3],
  'tool_use with no call': [{ stop: 'tool_use' }, 'invalid_reply', /fewer files/, 3],
  prose: [{ text: 'Looks good to me.' }, 'invalid_reply', /required format.*fewer files/, 3],
};

describe('a fault at any stage', () => {
  const repository = cartChange();
  const STOPS_REVIEW = ['auth', 'unknown_model'];

  for (const [name, [fault, reason, remedy, tries]] of Object.entries(FAULTS)) {
    it(`never passes unfinished or loses a finding, and gives the remedy: ${name}`, async () => {
      const model = name.includes('stall')
        ? { stallMs: 1500 }
        : name.includes('trickle')
          ? { replyMs: 2000 }
          : {};
      const run = (answers) =>
        reviewed(repository, { 'lens:correctness': { findings: [NIT] }, ...answers }, {}, { model });
      const [classifier, lens, toolRound, verifier] = await Promise.all([
        run({ classify: fault }),
        run({ 'lens:bugs': fault }),
        run({ 'lens:bugs': (request) => (request.toolResults.length > 0 ? fault : SEARCH) }),
        run({ 'lens:bugs': { findings: [atLine(6)] }, verify: fault }),
      ]);

      for (const result of [lens, toolRound]) {
        assert.deepEqual(
          [result.lens('bugs').overall_verdict, result.lens('bugs').failure_reason],
          ['FAILED', reason],
        );
      }
      assert.equal(lens.api.asked('lens:bugs').length, tries);
      for (const { verdict, audit } of [lens, toolRound, verifier]) {
        assert.deepEqual([verdict.result, verdict.assessment], ['NEEDS-WORK', 'Unable to verify']);
        assert.match(audit.gaps.map(({ message }) => message).join(), remedy);
      }
      for (const result of [classifier, lens, toolRound, verifier])
        assert.ok(result.all.some(({ title }) => title === NIT.title));

      // Without a change map more lenses run, so the review is whole unless no request can succeed.
      assert.match(classifier.audit.limitations.join(), remedy);
      assert.equal(classifier.verdict.complete, !STOPS_REVIEW.includes(reason));
      if (!STOPS_REVIEW.includes(reason))
        assert.equal(classifier.lens('reliability').overall_verdict, 'PASS');
    });
  }

  it('is forgotten once a retry works, and stop_sequence is an ordinary end', async () => {
    const answers = {
      'lens:bugs': [{ status: 529 }, { status: 429 }, { stop: 'max_tokens' }, { stop: 'stop_sequence' }],
    };
    assert.equal((await reviewed(repository, answers)).verdict.result, 'PASS');
  });

  it('records what a narrower retry left out as a gap', async () => {
    const two = cartChange({}, { 'fee.js': 'export const fee = 1;\n' });
    const answers = {
      'lens:bugs': ({ material }) => (material.includes('=== cart.js') ? { stop: 'max_tokens' } : {}),
    };
    const { audit, verdict } = await reviewed(two, answers);
    assert.deepEqual(
      audit.coverage.files.map(({ status }) => status),
      ['unreviewed', 'reviewed'],
    );
    assert.equal(verdict.complete, false);
  });
});

describe('an endpoint with fewer features', () => {
  const repository = cartChange();
  const hasSchemaInWords = ({ body, instruction }) =>
    `${body.system}${instruction}`.includes('follows this schema');

  it('works when it refuses structured output, effort and caching', async () => {
    const answer = (request) => {
      const { output_config: output, messages } = request.body;
      if (output?.format)
        return { status: 400, message: 'output_config.format: Extra inputs are not permitted' };
      if (output?.effort) return { status: 400, message: 'effort is not supported' };
      if (messages[0].content[0].cache_control)
        return { status: 400, message: 'cache_control is not supported' };
      assert.ok(hasSchemaInWords(request));
      return request.task === 'lens:bugs' ? { findings: [atLine(6)] } : {};
    };
    const { verdict } = await reviewed(repository, { '*': answer });
    assert.deepEqual([verdict.assessment, verdict.complete], ['Incorrect', true]);
  });

  it('works when it ignores the schema, and writes around its JSON', async () => {
    const text = `Sure {"draft": 1}:\n\`\`\`json\n${JSON.stringify({ findings: [atLine(6)] })}\n\`\`\`\nAnything else? }`;
    const answer = (request) => ({ text: hasSchemaInWords(request) ? text : 'The discount looks wrong.' });
    const { verdict } = await reviewed(repository, { 'lens:bugs': answer });
    assert.deepEqual([verdict.assessment, verdict.complete], ['Incorrect', true]);
  });

  it('is never sent half a character', async () => {
    const { api } = await reviewed(cartChange({ 'README.md': `x${'😀'.repeat(5000)}` }));
    assert.ok(api.requests.every(({ material }) => material.isWellFormed()));
  });
});

describe('the spend limit', () => {
  it('holds with four requests in flight that each use all they may', async () => {
    const { audit, api, verdict } = await reviewed(
      cartChange(),
      { '*': { outputTokens: 16_000, writeMs: 100 } },
      { specialists: true, budgets: { costUsd: 0.8 } },
    );
    assert.ok(api.mostOpen >= 4);
    assert.ok(audit.usage.cost_usd > 0.5 && audit.usage.cost_usd <= 0.8, String(audit.usage.cost_usd));
    assert.equal(verdict.complete, false);
    assert.match(audit.gaps[0].message, /spend limit.*--max-cost/);
  });
});

describe('the reply cache', () => {
  let api, cacheDir;
  beforeEach(async () => {
    [api, cacheDir] = [await startFakeApi(), scratchFolder()];
    api.answers['lens:bugs'] = (request) =>
      request.toolResults.length > 0
        ? { findings: [atLine(6)] }
        : { tools: [{ name: 'read_file', input: { path: 'notes.txt' } }] };
  });
  afterEach(() => api.close());

  const tasksOf = async (repository, request = {}, model = {}) => {
    api.requests.length = 0;
    const { verdict } = await reviewed(repository, null, { cacheDir, ...request }, { api, model });
    assert.equal(verdict.assessment, 'Incorrect');
    return [...new Set(api.requests.map(({ task }) => task.replace(/^verify.*/, 'verify')))].sort();
  };

  it('answers a rerun with no request, and repeats only what failed', async () => {
    const [repository, request] = [cartChange(), { outputDir: scratchFolder() }];
    api.answers['lens:security'] = { status: 500 };
    await tasksOf(repository, request);
    delete api.answers['lens:security'];
    assert.deepEqual(await tasksOf(repository, request), ['lens:security']);
    assert.deepEqual(await tasksOf(repository, request), []);
  });

  it('misses when a file that a tool read, the model or the intent changes', async () => {
    const withNotes = (text) => cartChange({ 'notes.txt': text });
    const everything = await tasksOf(withNotes('one\n'));
    assert.deepEqual(await tasksOf(withNotes('two\n')), ['lens:bugs']);
    assert.deepEqual(await tasksOf(withNotes('two\n'), {}, { modelIds: { haiku: 'custom-small' } }), [
      'classify',
      'lens:style',
    ]);
    assert.deepEqual(await tasksOf(withNotes('two\n'), { intent: 'Another intent' }), everything);
  });

  it('takes a corrupt entry for a miss, and works where it cannot write', async () => {
    const repository = stagedChange({}, { 'cart.js': CART });
    const everything = await tasksOf(repository);
    const folder = join(cacheDir, 'replies');
    readdirSync(folder).forEach((name, i) =>
      writeFileSync(join(folder, name), ['{"look', '', '{"lookups":[],"output":null}'][i % 3]),
    );
    assert.deepEqual(await tasksOf(repository), everything);
    assert.deepEqual(await tasksOf(repository), []);
    const blocked = join(scratchFolder(), 'cache');
    mkdirSync(blocked);
    writeFileSync(join(blocked, 'replies'), 'in the way');
    assert.deepEqual(await tasksOf(repository, { cacheDir: blocked }), everything);
  });
});
