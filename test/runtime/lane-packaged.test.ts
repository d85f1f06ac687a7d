import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { ReviewThread } from '../../src/editor/thread/review-thread';
import { FAKE_KEY, startFakeApi } from '../support/fake-api';
import { needs } from '../support/needs';
import { projectRoot } from '../support/packaged';
import { cleanEnv } from '../support/repository';
import { requestIn } from '../support/review';
import { script, webApp } from '../support/web-app';

describe('the runtime lane, as it is shipped', () => {
  needs('browser');

  it('runs a script at a 401 from the bundled command line, keeps the key from it and the app, and survives a forgotten await', async () => {
    const cli = join(projectRoot, 'dist', 'cli.js');
    const [app, api] = [await webApp(), await startFakeApi()];
    const args = [
      '--reviewers',
      'runtime',
      '--url',
      `${app.url}/401`,
      '--start-cmd',
      app.startCommand,
      '--exercise',
      script(
        `await page.goto('${app.url}'); await screenshot(Object.keys(process.env).filter((name) => /^ANTHROPIC/.test(name)).join() || 'no key');\npage.click('#absent');`,
      ),
      '--format',
      'json',
    ];
    const env = cleanEnv({ ANTHROPIC_API_KEY: FAKE_KEY, ANTHROPIC_BASE_URL: api.url });
    const { error, stdout } = await new Promise((resolve) =>
      execFile(process.execPath, [cli, ...args], { cwd: app.repository.root, env }, (error, stdout) =>
        resolve({ error, stdout }),
      ),
    ).finally(api.close);
    const { runtime, gaps } = JSON.parse(stdout);
    assert.deepEqual([error?.code, gaps.length, runtime.screenshots[1].label], [3, 1, 'no key']);
    assert.match(
      gaps[0].message,
      /exercise\.mjs failed \(line 3: a promise that it did not await failed: page.click/,
    );
    assert.match(runtime.server_log, /^model variables: none$/m);
    assert.equal(api.asked('lens:ui')[0].images.length, 3);
  });

  it("runs a script at a wall from the extension's worker thread, and defers the wall that it leaves", async () => {
    const [{ repository, url, startCommand }, thread] = [
      await webApp(),
      new ReviewThread(join(projectRoot, 'dist', 'worker.js')),
    ];
    const runtime = { url: `${url}/drawn`, startCommand, exerciseScript: script('', 'process.exit(0);') };
    const { review: audit } = await thread
      .run('review', requestIn(repository, { reviewers: 'runtime', runtime }), {
        signal: new AbortController().signal,
        emit: () => {},
      })
      .finally(() => thread.dispose());
    assert.match(audit.runtime.screenshots[0].text, /Your PIN/);
    assert.match(
      audit.gaps.map(({ message }) => message).join(),
      /exercise\.mjs failed \(it ended its process/,
    );
    assert.deepEqual([audit.invocation.runtime_downgrade_reason, audit.deferrals.length], ['login_page', 1]);
  });
});
