import assert from 'node:assert/strict';
import { join } from 'node:path';
import { startFakeApi } from '../support/fake-api';
import { packagedExtension } from '../support/packaged';
import { cartChange, runCli } from '../support/review';

// The source needs WebAssembly to be loaded at all, so these run a bundle.
(process.platform === 'linux' ? describe : describe.skip)('under a limit on virtual memory', () => {
  const { TEST_BUNDLED_CLI: given } = process.env;
  let api;
  before(async () => {
    process.env.TEST_BUNDLED_CLI = given ?? join(packagedExtension().unpacked, 'dist', 'cli.js');
    api = await startFakeApi();
  });
  after(async () => {
    if (!given) delete process.env.TEST_BUNDLED_CLI;
    await api.close();
  });
  const limited = (options) =>
    runCli(cartChange().root, ['--no-cache'], { shell: 'ulimit -v 4000000', ...options });

  it('reads definitions from the text, and says so', async () => {
    const { code, stdout, stderr } = await limited({});
    assert.equal(code, 3, stderr);
    assert.match(stdout, /No file was parsed.*ulimit -v/);
  });

  it('says why no model can be reached', async () => {
    const { code, stdout, stderr } = await limited({ api });
    assert.equal(code, 3, stderr);
    assert.match(stdout, /connection to the model failed \(WebAssembly.*ulimit -v/);
  });

  it('gives a remedy that works', async function () {
    const NODE_OPTIONS = '--disable-wasm-trap-handler';
    if (!process.allowedNodeEnvironmentFlags.has(NODE_OPTIONS)) this.skip();
    const { code, stdout, stderr } = await limited({ api, env: { NODE_OPTIONS } });
    assert.equal(code, 0, stderr);
    assert.doesNotMatch(stdout, /No file was parsed/);
  });
});
