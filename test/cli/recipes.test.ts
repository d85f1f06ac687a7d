import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'yaml';
import { packagePath } from '../../src/base/locations';
import { validRun } from '../report/sarif-schema';
import { FAKE_KEY, mendedBy, startFakeApi } from '../support/fake-api';
import { needs } from '../support/needs';
import { cleanEnv, Repository, scratchFolder } from '../support/repository';
import { atLine, CART, CART_BEFORE } from '../support/review';

const page = readFileSync(packagePath('docs', 'hooks-and-ci.md'), 'utf8');
const block = (language) => new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 's').exec(page)[1];

describe('the recipes in hooks-and-ci.md', () => {
  needs('bash');

  const bin = scratchFolder();
  let api;
  before(async () => {
    const command = [
      process.execPath,
      '--import',
      pathToFileURL(require.resolve('tsx')),
      packagePath('src/cli/main.ts'),
    ];
    const script = `#!/bin/sh\nexec ${command.map((word) => `'${word}'`).join(' ')} "$@"\n`;
    writeFileSync(join(bin, 'review-deep'), script, { mode: 0o755 });
    api = await startFakeApi({
      'lens:bugs': ({ material }) => ({ findings: material.includes('+ discount') ? [atLine(6)] : [] }),
    });
  });
  after(() => api?.close());

  const run = (cwd, program, args, extra) =>
    new Promise((resolve) => {
      const env = cleanEnv({
        PATH: bin + delimiter + process.env.PATH,
        ANTHROPIC_BASE_URL: api.url,
        ...extra,
      });
      const child = execFile(program, args, { cwd, env }, (_, stdout, stderr) =>
        resolve({ code: child.exitCode, output: stdout + stderr }),
      );
    });

  it('the hook stops a commit with a Block, and lets `git commit -a` through with the fix', async () => {
    const repository = new Repository().commit({ 'cart.js': CART_BEFORE }).stage({ 'cart.js': CART });
    repository.write({ 'cart.js': CART.replace('+ discount', '- discount') });
    writeFileSync(repository.path('.git/hooks/pre-commit'), block('sh'), { mode: 0o755 });
    const settings = [
      'user.name=Test',
      'user.email=test@example.com',
      'commit.gpgsign=false',
      'core.hooksPath=.git/hooks',
    ];
    const commit = (flag) =>
      run(repository.root, 'git', [...settings.flatMap((one) => ['-c', one]), 'commit', flag, 'Tax'], {
        ANTHROPIC_API_KEY: FAKE_KEY,
      });

    const stopped = await commit('-m');
    assert.match(stopped.output, /### Block/);
    assert.deepEqual([stopped.code, repository.git('rev-list', '--count', 'HEAD')], [1, '1']);
    api.answers.verify = mendedBy('cart.js', '- discount');
    const passed = await commit('-am').finally(() => delete api.answers.verify);
    assert.match(passed.output, /# review-deep: PASS/);
    assert.deepEqual(
      [repository.git('rev-list', '--count', 'HEAD'), repository.git('status', '--short')],
      ['2', ''],
    );
  });

  it("the job's review step fails on a Block, and leaves SARIF and a summary", async () => {
    const origin = new Repository().commit({ 'cart.js': CART_BEFORE });
    origin.git('switch', '-q', '-c', 'feature');
    origin.commit({ 'cart.js': CART }).git('switch', '-q', 'main');
    origin.commit({ 'later.js': 'let later;\n' });
    // As actions/checkout leaves it: detached, with no local branch and no origin/HEAD.
    const clone = new Repository();
    clone.git('fetch', '-q', origin.root, '+refs/heads/*:refs/remotes/origin/*');
    clone.git('switch', '-q', '--detach', 'origin/feature');

    const step = parse(block('yaml')).jobs.review.steps.find(({ name }) => name === 'Review');
    const context = {
      'secrets.ANTHROPIC_API_KEY': FAKE_KEY,
      'github.base_ref': 'main',
      'github.event.pull_request.title': '--tax "$(echo x)"',
      'github.event.pull_request.body': 'The body.',
    };
    const temp = scratchFolder();
    const env = {
      ...Object.fromEntries(
        Object.entries(step.env).map(([name, value]) => [name, context[value.slice(4, -3)]]),
      ),
      RUNNER_TEMP: temp,
      GITHUB_STEP_SUMMARY: join(temp, 'summary'),
    };
    const { code, output } = await run(clone.root, 'bash', ['-e', '-c', step.run], env);
    assert.equal(code, 1, output);
    const { results } = validRun(readFileSync(join(temp, 'review.sarif'), 'utf8'));
    assert.deepEqual(
      results.map(({ level }) => level),
      ['error'],
    );
    assert.match(readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8'), /^# review-deep: NEEDS-WORK/);
    assert.match(output, /since origin\/main \(1 file\)/);
    assert.ok(api.asked('lens:bugs').at(-1).material.includes('$(echo x)'));
  });
});
