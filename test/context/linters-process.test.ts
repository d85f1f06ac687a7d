import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { runProgram } from '../../src/base/process';
import { scratchFolder } from '../support/repository';

const node = (script, options = {}) =>
  runProgram(process.execPath, ['-e', script], { cwd: scratchFolder(), timeoutMs: 30_000, ...options });

/** A script that starts a grandchild, whose connection stays open for as long as it lives. */
async function family(afterwards = '') {
  const server = createServer().listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  const started = once(server, 'connection');
  const ended = started.then(([socket]) => new Promise((done) => socket.on('error', done).on('close', done)));
  const grandchild = `net.connect(${server.address().port}, '127.0.0.1', () => console.log('up'))`;
  const script = `child_process.spawn(process.execPath, ['-e', ${JSON.stringify(grandchild)}])
    .stdout.on('data', () => { ${afterwards} })`;
  return { script, started, ended: ended.finally(() => server.close()) };
}

describe('running a program', () => {
  it('passes input, and returns the output and exit code', async () => {
    const outcome = await node('process.stdin.pipe(process.stdout); process.exitCode = 3', { input: 'é' });
    assert.deepEqual(outcome, { exitCode: 3, timedOut: false, truncated: false, stdout: 'é', stderr: '' });
  });

  it('withholds keys and the index file', async () => {
    const env = { ANTHROPIC_API_KEY: 'dummy', GIT_INDEX_FILE: 'index', KEPT: '1' };
    const { stdout } = await node('console.log(Object.keys(process.env).join(" "))', { env });
    assert.deepEqual(stdout.match(/\b(ANTHROPIC_\w+|GIT_INDEX_FILE|KEPT)\b/g), ['KEPT']);
  });

  it('keeps the end of long output', async () => {
    const outcome = await node('process.stdout.write("x".repeat(1e6) + "end")', { maxOutputBytes: 5 });
    assert.deepEqual([outcome.stdout, outcome.truncated], ['xxend', true]);
  });

  it('rejects when the program cannot start', async () => {
    const options = { cwd: scratchFolder(), timeoutMs: 30_000 };
    await assert.rejects(runProgram('review-deep-absent', [], options), { code: 'ENOENT' });
  });

  it('ends the whole tree on finish', async () => {
    const { script, ended } = await family('process.exit(0)');
    assert.equal((await node(script)).exitCode, 0);
    await ended;
  });

  it('ends the whole tree on abort, and rethrows the reason', async () => {
    const { script, started, ended } = await family();
    const [controller, reason] = [new AbortController(), new Error('Enough')];
    const running = node(script, { signal: controller.signal });
    await started;
    controller.abort(reason);
    await assert.rejects(running, (error) => error === reason);
    await ended;
  });
});
