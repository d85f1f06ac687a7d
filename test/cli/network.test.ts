import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { localStyleModel } from '../../src/model/local-style';
import { FAKE_KEY, startFakeApi } from '../support/fake-api';
import { deadUrl } from '../support/free-port';
import { cleanEnv, scratchFolder } from '../support/repository';
import { atLine, cartChange, CLI, reviewed, runCli } from '../support/review';

const STYLE_MODEL = 'custom-small';

const closers = [];
async function fakeApi(answers) {
  const api = await startFakeApi(answers);
  closers.push(api.close);
  return api;
}

/** A proxy that tunnels to loopback ports only, and lists the hosts asked for. */
async function startProxy(onRequest) {
  const hosts = new Set();
  const server = createServer(onRequest).on('connect', ({ url }, client) => {
    hosts.add(url);
    const target = connect(Number(url.split(':').at(-1)), '127.0.0.1');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    for (const [from, to] of [
      [client, target],
      [target, client],
    ])
      from.on('error', () => to.destroy()).pipe(to);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closers.push(() => server.close().closeAllConnections());
  return { hosts, host: `127.0.0.1:${server.address().port}` };
}

/** A style server that takes any key: it notes each request's headers and passes it on to a fake API. */
async function startStyleServer(answer) {
  const api = await fakeApi({ '*': answer });
  const seen = [];
  const { host } = await startProxy((incoming, response) => {
    seen.push(incoming.headers);
    const headers = { ...incoming.headers, authorization: `Bearer ${FAKE_KEY}` };
    const onward = request(api.url + incoming.url, { method: 'POST', headers }, (reply) =>
      reply.on('error', () => {}).pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(onward.on('error', () => response.destroy()));
  });
  return { api, seen, url: `http://${host}` };
}

describe("the command line's connections", () => {
  afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

  it('go through the proxy, but for the local style server, which gets no key and cannot block', async () => {
    const [api, proxy] = [await fakeApi(), await startProxy()];
    const style = await startStyleServer({ findings: [atLine(6)] });
    const args = [
      '--format',
      'json',
      '--no-cache',
      '--local-style-url',
      style.url,
      '--local-style-model',
      STYLE_MODEL,
    ];
    const { code, stdout, stderr } = await runCli(cartChange().root, args, {
      api,
      env: { http_proxy: proxy.host, ANTHROPIC_CUSTOM_HEADERS: `x-gateway-key: ${FAKE_KEY}` },
    });
    assert.deepEqual([code, [...proxy.hosts]], [0, [new URL(api.url).host]], stderr);
    assert.doesNotMatch(stderr, /Warning/);
    assert.deepEqual(
      style.api.requests.map(({ task, body }) => [task, body.model]),
      [['lens:style', STYLE_MODEL]],
    );
    assert.ok(!JSON.stringify(style.seen).includes(FAKE_KEY));
    assert.equal(api.asked('lens:style').length, 0);
    const { findings } = JSON.parse(stdout).lens_verdicts.find(({ lens_id }) => lens_id === 'style');
    assert.deepEqual(
      findings.map(({ severity }) => severity),
      ['Nit'],
    );
  });

  it('obey NO_PROXY, and by default ask the normal model for style', async () => {
    const [api, proxy] = [await fakeApi(), await startProxy()];
    const env = { HTTP_PROXY: `http://${proxy.host}`, NO_PROXY: 'example.com, 127.0.0.1' };
    const { code } = await runCli(cartChange().root, ['--no-cache'], { api, env });
    assert.deepEqual([code, proxy.hosts.size, api.asked('lens:style').length], [0, 0, 1]);
  });

  for (const [fault, answer, cause] of [
    ['is down', undefined, /style server failed.*ECONNREFUSED/],
    ['is slow', { fault: 'stall' }, /style server failed.*no answer in 0\.2 s/],
    [
      'answers in the wrong shape',
      { text: 'Looks fine!' },
      /style server failed.*not in the required format/,
    ],
  ]) {
    it(`fall back when the style server ${fault}`, async () => {
      const styleModel = localStyleModel({
        url: answer ? (await startStyleServer(answer)).url : await deadUrl(),
        modelId: STYLE_MODEL,
        timeoutMs: answer?.fault === 'stall' ? 200 : undefined,
      });
      const { api, audit, verdict } = await reviewed(cartChange(), {}, {}, { styleModel });
      assert.deepEqual([api.asked('lens:style').length, verdict.result], [1, 'PASS']);
      assert.match(audit.limitations.join('\n'), cause);
    });
  }

  it('end on Ctrl-C, with exit code 130 and nothing left behind', async () => {
    const [repository, temp] = [cartChange(), scratchFolder()];
    const api = await fakeApi({
      '*': () => {
        if (!child.killed) child.kill('SIGINT');
        return { fault: 'stall' };
      },
    });
    const [program, ...args] = [...CLI, '--no-cache'];
    const env = cleanEnv({ ANTHROPIC_API_KEY: FAKE_KEY, ANTHROPIC_BASE_URL: api.url, TMPDIR: temp });
    const child = spawn(program, args, { cwd: repository.root, env, stdio: 'ignore' });
    assert.deepEqual(await once(child, 'exit'), [130, null]);
    assert.deepEqual(
      readdirSync(temp).filter((name) => name.startsWith('review-deep')),
      [],
    );
    assert.ok(!existsSync(repository.path('.review-deep')));
  });
});
