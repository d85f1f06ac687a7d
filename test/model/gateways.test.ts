import assert from 'node:assert/strict';
import { FAKE_KEY, startFakeApi } from '../support/fake-api';
import { stagedChange } from '../support/repository';
import { atLine, cartChange, reviewed, runCli } from '../support/review';

const apis = [];
const serve = async (...args) => apis[apis.push(await startFakeApi(...args)) - 1];
const BUG = { 'lens:bugs': { findings: [atLine(6)] } };

/** Through the command line, where a flag, a variable or what is printed matters. */
async function run(api, args = [], env = {}, repository = cartChange()) {
  const all = ['--format', 'json', '--no-cache', '--retry-delay', '0', ...args];
  const result = await runCli(repository.root, all, { api, env });
  const audit = JSON.parse(result.stdout || 'null');
  return { ...result, audit, gaps: audit?.gaps.map(({ message }) => message) };
}

const QUICK = { mode: 'quick' };

/** Through the engine alone. */
async function review(api, request = {}, env = {}, repository = cartChange()) {
  const result = await reviewed(repository, null, request, { api, model: { env: { ...api.env, ...env } } });
  return { ...result, gaps: result.audit.gaps.map(({ message }) => message) };
}

describe('gateways and accounts', () => {
  afterEach(() => Promise.all(apis.splice(0).map((api) => api.close())));

  it('stop once for a key that spans workspaces, say what to set, and then work', async () => {
    const message = 'anthropic-workspace-id is required when authenticating with an identity-linked API key';
    const api = await serve({
      '*': ({ headers }) =>
        headers['anthropic-workspace-id'] === 'wrkspc_1' ? {} : { status: 400, message },
    });
    const { code, gaps } = await run(api, [], { ANTHROPIC_WORKSPACE_ID: ' ' });
    assert.deepEqual([code, gaps.length], [3, 1]);
    assert.match(gaps[0], /Set ANTHROPIC_WORKSPACE_ID/);
    assert.equal(new Set(api.requests.map(({ task }) => task)).size, api.requests.length);
    assert.equal((await run(api, [], { ANTHROPIC_WORKSPACE_ID: 'wrkspc_1' })).code, 0);
  });

  it('ask no further lens once a key is found to span workspaces', async () => {
    const api = await serve({ '*': { status: 400, message: 'anthropic-workspace-id is required' } });
    await review(api);
    // With no change map, the specialists would come next.
    assert.deepEqual([api.asked('classify').length, api.asked('lens:reliability').length], [1, 0]);
  });

  it('get a key as x-api-key too, and a token as a bearer alone and only when chosen', async () => {
    const api = await serve();
    const keysSent = () => [...new Set(api.requests.splice(0).map(({ headers }) => headers['x-api-key']))];
    await review(api);
    assert.deepEqual(keysSent(), [FAKE_KEY]);
    const env = { ANTHROPIC_API_KEY: '', ANTHROPIC_AUTH_TOKEN: FAKE_KEY };
    assert.match((await run(api, [], env)).stderr, /To use ANTHROPIC_AUTH_TOKEN, give --provider anthropic/);
    assert.deepEqual(keysSent(), []);
    assert.equal((await run(api, ['--provider', 'anthropic'], env)).code, 0);
    assert.deepEqual(keysSent(), [undefined]);
  });

  it('finish at one request a second, and say what they wait for', async () => {
    let freeAt = 0;
    const api = await serve({
      '*': ({ at, task }) => {
        if (at < freeAt) return { status: 429, headers: { 'retry-after': '1' } };
        freeAt = at + 1000;
        return BUG[task];
      },
    });
    const { code, gaps, stderr } = await run(api);
    assert.deepEqual([code, gaps], [1, []]);
    assert.match(stderr, /waiting 1 s for the rate limit; a request waits 10 min at most/);
  });

  for (const [provider, variable, path] of [
    ['anthropic', 'ANTHROPIC_BASE_URL', '/v1'],
    ['anthropic', 'ANTHROPIC_BASE_URL', '/v1/messages/'],
    ['openai', 'OPENAI_BASE_URL', ''],
    ['openai', 'OPENAI_BASE_URL', '/v1/chat/completions'],
  ])
    it(`work with a base URL of ${provider} that ends in "${path}"`, async () => {
      const api = await serve({}, provider);
      assert.equal((await review(api, QUICK, { [variable]: api.url + path })).verdict.result, 'PASS');
      assert.match(api.requests.at(-1).url, /^\/v1\/(messages|chat\/completions)$/);
    });

  it('blame the URL, not the model, for a wrong path', async () => {
    const api = await serve();
    const { gaps } = await review(api, QUICK, { ANTHROPIC_BASE_URL: `${api.url}/wrong` });
    assert.match(gaps[0], /Check its URL/);
  });

  it('go on with the other tiers when haiku alone is not served', async () => {
    const api = await serve({ 'lens:bugs': { findings: [atLine(6)], writeMs: 300 } });
    const { audit, gaps } = await run(api, ['--model-id', 'haiku=claude-gone']);
    assert.equal(audit.aggregated_verdict.assessment, 'Incorrect');
    assert.match(gaps.join('\n'), /^style did not finish: The endpoint does not serve claude-gone[^\n]*$/);
  });

  it('say the schema in words after it could not be enforced', async () => {
    const bugs = ({ body }) =>
      body.output_config.format ? { stop: 'schema_enforcement_failed' } : BUG['lens:bugs'];
    const { verdict, gaps } = await review(await serve({ 'lens:bugs': bugs }), QUICK);
    assert.deepEqual([verdict.assessment, gaps], ['Incorrect', []]);
  });

  describe('the spend limit', () => {
    it("holds for a model behind a cloud's id", async () => {
      const api = await serve({}, 'bedrock');
      const model = 'eu.anthropic.claude-haiku-4-5-20251001-v1:0';
      const { gaps, stderr } = await run(api, ['--model', model, '--max-cost', '0.01']);
      assert.deepEqual([api.requests.length, /No price/.test(stderr)], [0, false]);
      assert.match(gaps[0], /could pass USD 0\.01/);
    });

    it("holds for a cloud's id at a gateway", async () => {
      const api = await serve();
      const id = 'sonnet=us.anthropic.claude-sonnet-5-6';
      const { gaps } = await run(api, ['--mode', 'quick', '--model-id', id, '--max-cost', '0.01']);
      assert.equal(api.requests.length, 0);
      assert.match(gaps[0], /could pass USD 0\.01/);
    });

    it('says first that it cannot hold for an alias, and holds once a price is stated', async () => {
      const api = await serve();
      const args = ['--model-id', 'sonnet=custom-alias', '--max-cost', '0.01'];
      const { stderr } = await run(api, args);
      assert.match(
        stderr,
        /^review-deep: No price is known for custom-alias.*USD 0.01.*3,000,000 tokens.*--price/,
      );
      const priced = await run(api, [...args, '--price', 'custom-alias=3/15']);
      assert.doesNotMatch(priced.stderr, /No price/);
      assert.match(priced.gaps[0], /could pass USD 0\.01/);
      assert.match((await run(api, ['--price', 'custom-alias=3'])).stderr, /Use ID=IN\/OUT/);
    });
  });

  describe('a local server', () => {
    const module = (name) =>
      Array.from(
        { length: 150 },
        (_, i) => `export const ${name}${i} = (order) => order.total * ${i} + order.fee;\n`,
      ).join('');
    const large = () =>
      stagedChange({}, Object.fromEntries([...'abcdef'].map((name) => [`${name}.js`, module(name)])));
    const cutAt = (size) => ({
      '*': ({ body }) => ({
        usage: { input_tokens: Math.min(size, Math.ceil(JSON.stringify(body).length / 4)) },
      }),
    });

    it('that reads only the start of a prompt gives a gap', async () => {
      const { verdict, gaps } = await review(await serve(cutAt(2048)), QUICK, {}, large());
      assert.equal(verdict.assessment, 'Unable to verify');
      assert.match(gaps[0], /the server read 2048 tokens of about \d+/);
    });

    it('that reads a third of a small prompt gives a gap', async () => {
      const { code, gaps } = await run(await serve(cutAt(2048)), ['--mode', 'quick']);
      assert.equal(code, 3);
      assert.match(gaps[0], /the server read 2048 tokens of about [5-7]\d{3}\b/);
    });

    it('that cuts even a small prompt at its default size gives a gap', async () => {
      assert.match((await review(await serve(cutAt(4096), 'openai'))).gaps[0], /read 4096 tokens/);
    });

    for (const [how, listed, args] of [
      ['lists', { max_model_len: 16_384 }, []],
      ['is stated to have', {}, ['--context-size', '16384']],
    ])
      it(`gets parts that fit the context that it ${how}`, async () => {
        const api = await serve(cutAt(16_384), 'openai', { listed });
        assert.equal((await run(api, ['--mode', 'quick', ...args], {}, large())).code, 0);
        const sizes = api.requests.map(({ body, usage }) => usage.input_tokens + body.max_tokens);
        assert.ok(api.asked('lens:bugs').length > 3 && Math.max(...sizes) < 16_384, String(sizes));
      });

    it('needs no key, and may lack the newer fields', async () => {
      const api = await serve(BUG, 'openai', {
        isOpen: true,
        takes: 'model messages stream max_tokens tools',
      });
      const { verdict, gaps } = await review(api, {}, { OPENAI_API_KEY: '' });
      assert.deepEqual([verdict.assessment, gaps], ['Incorrect', []]);
      assert.ok(api.requests.every(({ headers }) => !headers.authorization && headers['x-review-deep-task']));
    });
  });

  it('get the newer name of the limit on a reply, where they refuse the older', async () => {
    const api = await serve({}, 'openai', { takes: 'model messages stream max_completion_tokens tools' });
    assert.equal((await review(api, QUICK)).verdict.result, 'PASS');
  });

  it("give Azure its key's header and its version", async () => {
    const api = await serve({}, 'openai');
    await review(api, QUICK, { OPENAI_BASE_URL: `${api.url}/v1?api-version=preview` });
    const [{ url, headers }] = api.requests;
    assert.deepEqual([url, headers['api-key']], ['/v1/chat/completions?api-version=preview', FAKE_KEY]);
  });
});
