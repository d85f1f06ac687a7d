import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { packagePath } from '../../src/base/locations';
import { DISCOUNT, modelThatFinds, openPull } from '../forge/pull';
import { TOKEN } from '../forge/services/fake';
import { startGitHub } from '../forge/services/github';
import { needsGitHubDescription } from '../forge/services/github-description';
import { startGitLab } from '../forge/services/gitlab';
import { validRun } from '../report/sarif-schema';
import { runWithCommand } from '../support/command-on-path';
import { FAKE_KEY, startFakeApi } from '../support/fake-api';
import { needs } from '../support/needs';
import { Repository, scratchFolder } from '../support/repository';
import { CLI } from '../support/review';

const page = readFileSync(packagePath('docs', 'hooks-and-ci.md'), 'utf8');
const recipes = [...page.matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => text);
const action = readFileSync(packagePath('action.yml'), 'utf8');

describe('the recipes for CI', () => {
  let api, forge;
  beforeEach(async () => (api = await startFakeApi(modelThatFinds(DISCOUNT))));
  afterEach(() => Promise.all([api.close(), forge?.close()]));

  describe('for GitHub', () => {
    needs('bash', 'actionlint');
    needsGitHubDescription();

    it("pass actionlint, with the action's real inputs and outputs", () => {
      const workflows = recipes.filter((text) => parse(text).jobs);
      assert.equal(workflows.length, 2);
      const files = workflows.map((text, i) => [
        `.github/workflows/${i}.yml`,
        text.replace('OWNER/review-deep@COMMIT', './'),
      ]);
      const { root } = new Repository().write({ 'action.yml': action, ...Object.fromEntries(files) });
      execFileSync('actionlint', { cwd: root, stdio: ['ignore', 2, 2] });
    });

    it('post, fail on a Block, and leave SARIF that closes no alert which was merely unchecked', async () => {
      const pull = await openPull((forge = await startGitHub()), api);
      const RUNNER_TEMP = scratchFolder();
      const built = join(RUNNER_TEMP, 'review-deep-built/package/dist');
      mkdirSync(built, { recursive: true });
      const start = `process.exit(require('child_process').spawnSync(process.execPath, [...${JSON.stringify(CLI.slice(1))}, ...process.argv.slice(2)], { stdio: 'inherit' }).status)`;
      writeFileSync(join(built, 'cli.js'), start);

      async function step(ARGS) {
        const [GITHUB_OUTPUT, GITHUB_STEP_SUMMARY] = [0, 1].map(() => join(scratchFolder(), 'file'));
        const env = { ...forge.env(pull.head()), RUNNER_TEMP, GITHUB_OUTPUT, GITHUB_STEP_SUMMARY };
        const inputs = { API_KEY: FAKE_KEY, ARGS, GITHUB_TOKEN: TOKEN, ANTHROPIC_BASE_URL: api.url };
        const { run } = parse(action).runs.steps.at(-1);
        const { code, output } = await runWithCommand(
          pull.checkout(),
          ['bash', '-eo', 'pipefail', '-c', run],
          { ...env, ...inputs },
        );
        assert.match(readFileSync(GITHUB_STEP_SUMMARY, 'utf8'), /^# review-deep: /, output);
        const log = JSON.parse(
          readFileSync(/^sarif=(.*)/.exec(readFileSync(GITHUB_OUTPUT, 'utf8'))[1], 'utf8'),
        );
        const runs = log.runs.map((one) => validRun(JSON.stringify({ ...log, runs: [one] })));
        assert.ok(runs.every(({ invocations }) => invocations[0].executionSuccessful));
        return [
          code,
          ...runs.map(({ automationDetails, results }) => `${automationDetails.id}${results.length}`),
        ];
      }

      api.answers['lens:security'] = { status: 400 };
      assert.deepEqual(await step('--mode quick\n--no-cache'), [1, 'review-deep-incomplete/1']);
      delete api.answers['lens:security'];
      assert.deepEqual(await step(''), [1, 'review-deep/1', 'review-deep-incomplete/0']);
      const { inline } = await pull.posted();
      forge.say('writer', '/dismiss It is a surcharge', inline[0]);
      assert.deepEqual(
        [inline.length, ...(await step(''))],
        [1, 0, 'review-deep/0', 'review-deep-incomplete/0'],
      );
    });
  });

  it("GitLab's job posts, and fails on a Block", async () => {
    const pull = await openPull((forge = await startGitLab()), api);
    const { script } = recipes.map((text) => parse(text).review).find(Boolean);
    const env = { ...forge.env(pull.head()), ...api.env };
    const { code, output } = await runWithCommand(pull.checkout(), ['sh', '-ec', script.join('\n')], env);
    assert.deepEqual([code, (await pull.posted()).inline.length], [1, 1], output);
  });
});
