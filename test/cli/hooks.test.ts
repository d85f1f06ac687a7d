import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packagePath } from '../../src/base/locations';
import { DISCOUNT, FIXED, modelThatFinds } from '../forge/pull';
import { runWithCommand } from '../support/command-on-path';
import { startFakeApi } from '../support/fake-api';
import { needs } from '../support/needs';
import { Repository, scratchFolder } from '../support/repository';
import { CART, CART_BEFORE, cartChange, runCli } from '../support/review';

const SETTINGS = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'].flatMap((one) => [
  '-c',
  one,
]);

describe('hooks', () => {
  let api;
  before(async () => (api = await startFakeApi(modelThatFinds(DISCOUNT))));
  after(() => api.close());

  const git = ({ root }, args, env = api.env) => runWithCommand(root, ['git', ...SETTINGS, ...args], env);
  const commit = (repository, env) => git(repository, ['commit', '-m', 'Tax'], env);
  const install = ({ root }, ...args) => runCli(root, ['hook', 'install', ...args]);

  it('stop a commit with a Block, say how to go on, and let `git commit -a` through with the fix', async () => {
    const repository = cartChange().write({ 'cart.js': FIXED });
    assert.match((await install(repository)).stdout, /Installed \.git\/hooks\/pre-commit/);
    const { code, output } = await commit(repository);
    assert.equal(code, 1);
    assert.match(output, /Block: Discount is added[^]*review-deep dismiss \w{12}[^]*git commit --no-verify/);
    assert.equal((await git(repository, ['commit', '-am', 'Tax'])).code, 0);
    assert.equal(repository.git('status', '--short'), '');
  });

  it('keep the flags that they were installed with', async () => {
    const repository = cartChange();
    const flags = ['--fail-on', 'never', '--no-cache', '--output-dir', "Tom's \\ $audits"];
    assert.equal((await install(repository, ...flags)).code, 0);
    assert.equal((await commit(repository)).code, 0);
    assert.ok(existsSync(repository.path("Tom's \\ $audits")));
    assert.match((await install(repository, ...flags)).stdout, /already/);
    assert.match((await install(repository, '--mode', 'deep')).stderr, /Add the flags there/);
  });

  it('go where core.hooksPath says, once, and overwrite nothing', async () => {
    const repository = cartChange();
    repository.git('config', 'core.hooksPath', 'tools/hooks');
    assert.match(
      (await install(repository)).stdout,
      /Installed tools\/hooks\/pre-commit[^]*Commit that file/,
    );
    assert.ok(!readFileSync(repository.path('tools/hooks/pre-commit'), 'utf8').includes(process.execPath));
    assert.match((await install(repository)).stdout, /already/);
    assert.equal((await commit(repository)).code, 1);

    repository.write({ 'tools/hooks/pre-push': 'npm test\n' });
    const { code, stderr } = await install(repository, 'pre-push');
    assert.deepEqual(
      [code, readFileSync(repository.path('tools/hooks/pre-push'), 'utf8')],
      [2, 'npm test\n'],
    );
    assert.match(stderr, /review-deep hook run pre-push \|\| exit/);
  });

  it("are not put in every repository's folder", async () => {
    const [folder, config] = [scratchFolder(), join(scratchFolder(), 'config')];
    writeFileSync(config, `[core]\nhooksPath = ${folder}\n`);
    const { code } = await runCli(cartChange().root, ['hook', 'install'], {
      env: { GIT_CONFIG_GLOBAL: config },
    });
    assert.deepEqual([code, existsSync(join(folder, 'pre-commit'))], [2, false]);
  });

  it('run under husky, also once it has been installed again', async () => {
    const repository = cartChange();
    const husky = () =>
      runWithCommand(repository.root, [process.execPath, join(dirname(require.resolve('husky')), 'bin.js')]);
    await husky();
    assert.match((await install(repository)).stdout, /Installed \.husky\/pre-commit/);
    await husky();
    const { code, output } = await commit(repository);
    assert.equal(code, 1);
    assert.match(output, /Block: Discount is added/);
  });

  it('are made executable again', async () => {
    const repository = cartChange();
    await install(repository);
    chmodSync(repository.path('.git/hooks/pre-commit'), 0o644);
    await install(repository);
    assert.equal((await commit(repository)).code, 1);
  });

  function onFeatureBranch() {
    const [remote, repository] = [new Repository(), cartChange()];
    remote.git('config', 'receive.denyCurrentBranch', 'ignore');
    repository.git('remote', 'add', 'origin', remote.root);
    repository.git('push', '-q', 'origin', 'main', 'main:old');
    repository.git('switch', '-q', '-c', 'feature');
    return repository;
  }

  it('before a push leave out what a merge brought in', async () => {
    const repository = onFeatureBranch();
    repository.git('switch', '-q', 'main');
    repository.commit().git('switch', '-q', 'feature');
    for (const rate of [1, 2]) repository.commit({ 'rate.js': `export const rate = ${rate};\n` });
    repository.git('push', '-q', 'origin', 'main', 'feature');
    repository.git('merge', '-q', 'main', '-m', 'Merge');
    await install(repository, 'pre-push');
    const { code, output } = await git(repository, ['push', 'origin', 'feature']);
    assert.equal(code, 0, output);
  });

  it("before a push review any ref but a tag, also when the hook's input was read", async () => {
    const repository = onFeatureBranch().commit();
    await install(repository, 'pre-push');
    const push = async (ref) => (await git(repository, ['push', 'origin', ref])).code;
    const codes = [await push('HEAD:refs/for/main'), await push('HEAD@{0 seconds ago}:refs/heads/next')];
    repository.write({ '.git/hooks/pre-push': '#!/bin/sh\ncat\nreview-deep hook run pre-push\n' });
    assert.deepEqual([...codes, await push('feature')], [1, 1, 1]);
  });

  it('before a push review the commits that are pushed, whichever branch is checked out', async () => {
    const repository = onFeatureBranch();
    repository.commit().git('switch', '-q', 'main');
    await install(repository, '--pre-push');
    const { code, output } = await git(repository, ['push', 'origin', 'feature']);
    assert.equal(code, 1);
    assert.match(output, /Block: Discount is added[^]*git push --no-verify/);
    assert.equal((await git(repository, ['push', 'origin', ':old'])).code, 0);
  });

  describe('under pre-commit', () => {
    needs('pre-commit');

    it('stop a Block, and say so when they pass with no model', async () => {
      const hooks = new Repository().commit({
        '.pre-commit-hooks.yaml': readFileSync(packagePath('.pre-commit-hooks.yaml')),
      });
      const config = `repos:\n- repo: ${hooks.root}\n  rev: ${hooks.git('rev-parse', 'HEAD')}\n  hooks: [{ id: review-deep-system }]\n`;
      const repository = cartChange({ '.pre-commit-config.yaml': config });
      const home = { PRE_COMMIT_HOME: scratchFolder() };
      await runWithCommand(repository.root, ['pre-commit', 'install'], home);
      assert.match((await install(repository)).stderr, /managed by pre-commit/);

      repository.stage({ 'cart.js': CART_BEFORE, 'rate.js': 'export const rate = 1;\n' });
      const alone = await commit(repository, home);
      assert.equal(alone.code, 0, alone.output);
      assert.match(alone.output, /goes ahead without a whole review/);

      const stopped = await commit(repository.stage({ 'cart.js': CART }), { ...home, ...api.env });
      assert.equal(stopped.code, 1);
      assert.match(stopped.output, /Block: Discount is added[^]*SKIP=review-deep/);
    });
  });
});
