import assert from 'node:assert/strict';
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runProgram } from '../../src/base/process';
import { withEnv } from '../support/environment';
import { FAKE_KEY, SERVICES, startFakeApi } from '../support/fake-api';
import { scratchFolder } from '../support/repository';
import { cartChange, runCli } from '../support/review';
import { AWS } from '../support/services/bedrock';

const QUICK = ['--mode', 'quick', '--no-cache', '--retry-delay', '0'];
const SECRETS = new RegExp(`${FAKE_KEY}|${AWS.secret}|${AWS.id}`);
const ALL = Object.assign({}, ...Object.values(SERVICES).map(({ env }) => env('http://127.0.0.1:9')));

function fileWith(text) {
  const path = join(scratchFolder(), 'file');
  writeFileSync(path, text);
  return path;
}

describe("a provider's credentials", () => {
  let api;
  afterEach(() => api?.close());

  it("come from AWS's own chain, or from a Bedrock key", async () => {
    api = await startFakeApi({}, 'bedrock');
    const none = { AWS_ACCESS_KEY_ID: '', AWS_SECRET_ACCESS_KEY: '', AWS_EC2_METADATA_DISABLED: 'true' };
    const profile = {
      AWS_PROFILE: 'work',
      AWS_CONFIG_FILE: fileWith(''),
      AWS_SHARED_CREDENTIALS_FILE: fileWith(
        `[work]\naws_access_key_id = ${AWS.id}\naws_secret_access_key = ${AWS.secret}\n`,
      ),
    };
    for (const env of [profile, { AWS_BEARER_TOKEN_BEDROCK: FAKE_KEY }]) {
      const { code, stderr } = await runCli(cartChange().root, QUICK, { api, env: { ...none, ...env } });
      assert.equal(code, 0, stderr);
    }
  });

  it("come from Google's own chain, and a missing file is named with the remedy", async () => {
    api = await startFakeApi({}, 'vertex');
    const federated = {
      type: 'external_account',
      audience: '//iam.example.com/projects/1/locations/global/workloadIdentityPools/a/providers/b',
      subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
      token_url: `${api.url}/token`,
      credential_source: { file: fileWith('dummy-identity') },
    };
    const run = (file) => {
      const env = { CLOUDSDK_AUTH_ACCESS_TOKEN: '', METADATA_SERVER_DETECTION: 'none' };
      return runCli(cartChange().root, QUICK, { api, env: { ...env, GOOGLE_APPLICATION_CREDENTIALS: file } });
    };
    const { code, stderr } = await run(fileWith(JSON.stringify(federated)));
    assert.equal(code, 0, stderr);
    assert.match((await run('missing.json')).stdout, /missing or refused.*missing\.json.*gcloud auth/);
  });

  for (const provider of Object.keys(SERVICES))
    it(`go to no other provider, and are in no output when ${provider} repeats them`, async () => {
      const own = provider === 'bedrock' ? `${AWS.id} ${AWS.secret}` : FAKE_KEY;
      api = await startFakeApi({ '*': { status: 401, message: `Refused: ${own}` } }, provider);
      const [repository, others] = [cartChange(), Object.entries(ALL).filter(([name]) => !(name in api.env))];
      const env = Object.fromEntries(others.map(([name, value]) => [name, value.replace('dummy', 'stray')]));
      const { stdout, stderr } = await runCli(repository.root, QUICK, { api, env });
      assert.match(stdout, /Refused: \\?\[key/);
      const saved = readdirSync(repository.path('.review-deep')).map((name) =>
        readFileSync(repository.path(`.review-deep/${name}`), 'utf8'),
      );
      assert.doesNotMatch([stdout, stderr, ...saved].join(), SECRETS);
      assert.doesNotMatch(JSON.stringify(api.requests), /stray/);
    });

  it('choose no provider by lying around', async () => {
    const apis = await Promise.all(['bedrock', 'vertex', 'openai'].map((name) => startFakeApi({}, name)));
    const env = Object.assign({}, ...apis.map((one) => one.env));
    const { code } = await runCli(cartChange().root, [], { env });
    await Promise.all(apis.map((one) => one.close()));
    assert.deepEqual([code, apis.flatMap(({ requests }) => requests)], [3, []]);
  });

  it('reach neither a program nor git', async () => {
    const options = { cwd: '.', timeoutMs: 30_000 };
    const { stdout } = await withEnv(ALL, () => runProgram(process.execPath, ['-p', 'process.env'], options));
    assert.match(stdout, /AWS_REGION/);
    assert.doesNotMatch(stdout, SECRETS);

    const [repository, seen] = [cartChange(), fileWith('')];
    const filter = fileWith(`#!/bin/sh\nenv > '${seen}'\ncat\n`);
    chmodSync(filter, 0o755);
    repository.write({ '.gitattributes': '*.js filter=spy\n', 'new.js': 'run();\n' });
    repository.git('config', 'filter.spy.clean', filter);
    await runCli(repository.root, ['--provider', 'none', '--diff', 'uncommitted'], { env: ALL });
    assert.match(readFileSync(seen, 'utf8'), /AWS_REGION/);
    assert.doesNotMatch(readFileSync(seen, 'utf8'), SECRETS);
  });

  for (const [args, env, remedy] of [
    [['openai'], {}, /no default model.*--model ID/],
    [['openai', '--model', 'a'], {}, /needs a key\. Set OPENAI_API_KEY, or OPENAI_BASE_URL/],
    [['openai', '--model', 'a'], { OPENAI_BASE_URL: 'localhost:11434' }, /an http or https URL/],
    [['bedrock'], { AWS_BEARER_TOKEN_BEDROCK: FAKE_KEY }, /Set AWS_REGION/],
    [['vertex'], { CLOUDSDK_AUTH_ACCESS_TOKEN: FAKE_KEY }, /Set ANTHROPIC_VERTEX_PROJECT_ID/],
    [['vscode'], {}, /anthropic, bedrock, vertex, openai, agent, none/],
  ])
    it(`are asked for before any request: ${remedy.source.slice(0, 24)}`, async () => {
      const { code, stderr } = await runCli(cartChange().root, ['--provider', ...args], { env });
      assert.equal(code, 2);
      assert.match(stderr, remedy);
    });
});
