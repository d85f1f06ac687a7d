import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FAULTS } from './faults';
import { startFakeApi } from '../support/fake-api';
import { scratchFolder, stagedChange } from '../support/repository';
import { atLine, CART, cartChange, reviewed } from '../support/review';

const SEARCH = { tools: [{ name: 'search', input: { text: 'total' } }] };
const NIT = atLine(9, { severity: 'Nit', title: 'An unexplained fee' });

describe('a fault in the classifier, a round of look-ups or the verifier', () => {
  const repository = cartChange();
  const STOPS_REVIEW = ['auth', 'budget'];

  // providers.test.ts has every fault in a lens. Past the provider, these stand for the rest.
  const KINDS = [
    400,
    401,
    'no credit',
    'a model that is not served',
    'a huge 429',
    529,
    'a reset',
    'max_tokens',
    'refusal',
    'a prompt that is cut in silence',
    'prose',
  ];

  for (const name of KINDS) {
    const [fault, reason, remedy] = FAULTS[name];
    it(`never passes unfinished or loses a finding, and gives the remedy: ${name}`, async () => {
      const run = (answers, request?) =>
        reviewed(repository, { 'lens:correctness': { findings: [NIT] }, ...answers }, request);
      const [classifier, toolRound, verifier] = await Promise.all([
        run({ classify: fault }),
        run(
          { 'lens:bugs': (request) => (request.toolResults.length > 0 ? fault : SEARCH) },
          { mode: 'quick' },
        ),
        run({ 'lens:bugs': { findings: [atLine(6)] }, verify: fault }),
      ]);

      assert.equal(toolRound.lens('bugs').failure_reason, reason);
      for (const { verdict, audit } of [toolRound, verifier]) {
        assert.deepEqual([verdict.result, verdict.assessment], ['NEEDS-WORK', 'Unable to verify']);
        assert.match(audit.gaps.map(({ message }) => message).join(), remedy);
      }
      for (const result of [classifier, toolRound, verifier])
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
      { '*': { outputTokens: 16_000 }, lens: { outputTokens: 16_000, untilOpen: 4 } },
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
    assert.deepEqual(await tasksOf(withNotes('two\n'), {}, { ids: { haiku: 'custom-small' } }), [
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
