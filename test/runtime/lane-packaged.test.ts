import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { ReviewThread } from '../../src/editor/thread/review-thread';
import { FAKE_KEY, startFakeApi } from '../support/fake-api';
import { needs } from '../support/needs';
import { packagedExtension } from '../support/packaged';
import { cleanEnv } from '../support/repository';
import { requestIn } from '../support/review';
import { webApp } from '../support/web-app';

describe('the runtime lane, as it is shipped', () => {
  needs('browser');

  it('runs from the bundled command line, and keeps the key from the app', async () => {
    const cli = join(packagedExtension().unpacked, 'dist', 'cli.js');
    const [app, api] = [await webApp(), await startFakeApi()];
    const args = [
      '--reviewers',
      'runtime',
      '--url',
      app.url,
      '--start-cmd',
      app.startCommand,
      '--format',
      'json',
    ];
    const env = cleanEnv({ ANTHROPIC_API_KEY: FAKE_KEY, ANTHROPIC_BASE_URL: api.url });
    const { error, stdout } = await new Promise((resolve) =>
      execFile(process.execPath, [cli, ...args], { cwd: app.repository.root, env }, (error, stdout) =>
        resolve({ error, stdout }),
      ),
    ).finally(api.close);
    assert.ifError(error);
    assert.match(JSON.parse(stdout).runtime.server_log, /^model variables: none$/m);
    assert.equal(api.asked('lens:ui')[0].images.length, 1);
  });

  it("drives the browser from the extension's worker thread", async () => {
    const { unpacked, vsix } = packagedExtension();
    const [{ repository, url, startCommand }, thread] = [
      await webApp(),
      new ReviewThread(join(unpacked, 'dist', 'worker.js')),
    ];
    const { review: audit } = await thread
      .run('review', requestIn(repository, { reviewers: 'runtime', runtime: { url, startCommand } }), {
        signal: new AbortController().signal,
        emit: () => {},
      })
      .finally(() => thread.dispose());
    assert.match(audit.runtime.screenshots[0].text, /Your cart/);
    assert(statSync(vsix).size < 8_000_000);
  });
});
