import assert from 'node:assert/strict';
import { SERVICES, startFakeApi } from '../support/fake-api';
import { deadUrl } from '../support/free-port';
import { scratchFolder } from '../support/repository';
import { cartChange, runCli } from '../support/review';

const looksUp = ({ toolResults }) =>
  toolResults.length > 0 ? {} : { tools: [{ name: 'read_file', input: { path: 'probe.txt' } }] };

describe('review-deep doctor', () => {
  let api;
  afterEach(() => api?.close());
  const doctor = (args = [], env = {}, folder = cartChange().root) =>
    runCli(folder, ['doctor', ...args], { api, env });

  for (const provider of Object.keys(SERVICES))
    it(`asks each model of ${provider} one question, and sends no code`, async () => {
      api = await startFakeApi({ doctor: looksUp }, provider);
      const { code, stdout } = await doctor();
      assert.equal(code, 0, stdout);
      for (const name of ['git', 'config', 'key', 'model', 'schema', 'tools'])
        assert.match(stdout, new RegExp(`^ok +${name} `, 'm'));
      const questions = api.requests.filter(({ toolResults }) => toolResults.length === 0);
      assert.equal(questions.length, provider === 'openai' ? 1 : 3);
      assert.doesNotMatch(JSON.stringify(api.requests), /subtotal/);
    });

  it('says once that the key is refused, or that nothing listens', async () => {
    api = await startFakeApi();
    const refused = await doctor([], { ANTHROPIC_API_KEY: 'wrong' });
    assert.equal(refused.code, 1);
    assert.match(refused.stdout.match(/^problem.*/gm).join('\n'), /^problem +key +.*ANTHROPIC_API_KEY\.$/);
    const withLogin = await doctor([], { ANTHROPIC_BASE_URL: api.url.replace('//', '//me:hunter2@') });
    assert.deepEqual([withLogin.code, withLogin.stdout.includes('hunter2')], [1, false]);
    const down = await doctor([], { ANTHROPIC_BASE_URL: await deadUrl() });
    assert.match(down.stdout, /^problem +endpoint .*ECONNREFUSED.*ANTHROPIC_BASE_URL/m);
  });

  it('names the one model that is not served, and what the endpoint lacks', async () => {
    const message = 'output_config.format and cache_control are not supported';
    const isPlain = ({ body }) => !/cache_control|json_schema/.test(JSON.stringify(body));
    api = await startFakeApi({ doctor: (request) => (isPlain(request) ? {} : { status: 400, message }) });
    const { code, stdout } = await doctor([
      ...['--local-style-url', api.url, '--local-style-model', 'gone'],
      '--model',
      'custom-a',
      '--model-id',
      'haiku=gone',
      '--format',
      'json',
    ]);
    const states = JSON.parse(stdout).checks.map(({ name, state }) => `${name} ${state}`);
    assert.equal(code, 1);
    assert.deepEqual(states.slice(3), [
      ...['key ok', 'model problem', 'model ok', 'schema note', 'tools note', 'cache note'],
      ...['style note', 'price note', 'context note'],
    ]);
  });

  it('does not call a model working that answers in prose', async () => {
    api = await startFakeApi({ doctor: { text: 'Hello!' } }, 'openai');
    assert.match((await doctor()).stdout, /^problem +schema/m);
  });

  it('finds a broken config, no model and a missing setting, and works outside a repository', async () => {
    api = undefined;
    const broken = cartChange({ '.review/config.json': '{ "mode": "fast" }' }).root;
    const { stdout } = await doctor([], {}, broken);
    assert.match(
      stdout,
      /^problem +config +\.review\/config\.json[^]*^problem +provider .*--provider agent/m,
    );
    assert.match((await doctor(['--provider', 'openai'])).stdout, /^problem +provider .*--model ID/m);
    assert.equal((await doctor(['--provider', 'agent'], {}, scratchFolder())).code, 0);
  });
});
