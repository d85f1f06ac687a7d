import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { reviewOf } from '../../src/report/audit-codec';
import { exitCodeOf } from '../../src/cli/exit-code';
import { commandLine, requestOf } from '../../src/cli/options';
import { renderForecast } from '../../src/cli/forecast';
import { scopeOf } from '../../src/cli/scope-argument';
import { validRun } from '../report/sarif-schema';
import { startFakeApi } from '../support/fake-api';
import { scratchFolder } from '../support/repository';
import { atLine, cartChange, reviewed, runCli } from '../support/review';

const optionsOf = (line) =>
  commandLine()
    .configureOutput({ writeErr: () => {} })
    .parse(line.split(' '), { from: 'user' })
    .opts();

describe('the command line', () => {
  it('prints the audit file alone on standard output, and exits 1 for a Block', async () => {
    const api = await startFakeApi({ 'lens:bugs': { findings: [atLine(6)] } });
    const output = scratchFolder();
    const args = [
      '--format',
      'json',
      '--output-dir',
      output,
      '--prompt',
      'Pay less',
      '--model-override',
      'bugs=opus',
    ];
    const { code, stdout, stderr } = await runCli(cartChange().root, args, { api }).finally(api.close);
    const audit = JSON.parse(stdout);
    assert.deepEqual([code, audit.intent, audit.model_tiers_used.bugs], [1, 'Pay less', 'opus']);
    assert.deepEqual(JSON.parse(readFileSync(join(output, `${audit.timestamp}.json`), 'utf8')), audit);
    assert.match(stderr, /reviewing staged changes \(1 file\)/);
  });

  it('with no key says so, saves a report that git ignores, and exits 3', async () => {
    const repository = cartChange();
    const { code, stdout, stderr } = await runCli(repository.root);
    assert.equal(code, 3);
    assert.match(stderr, /ANTHROPIC_API_KEY is not set/);
    assert.match(stdout, /^# review-deep: NEEDS-WORK/);
    assert.ok(readdirSync(repository.path('.review-deep')).some((name) => name.endsWith('.md')));
    assert.equal(repository.git('status', '--short'), 'M  cart.js');
  });

  for (const [line, code, message] of [
    ['--model-override bugs', 2, /haiku.*sonnet.*opus/],
    ['--mode fast', 2, /quick, standard, deep/],
  ]) {
    it(`exits ${code} for ${line}`, async () => {
      const result = await runCli(cartChange().root, line.split(' '));
      assert.deepEqual([result.code, result.stdout], [code, '']);
      assert.match(result.stderr, message);
    });
  }

  it('prints a valid, empty SARIF log for an empty change', async () => {
    const { code, stdout, stderr } = await runCli(cartChange().root, [
      '--diff',
      'working',
      '--format',
      'sarif',
    ]);
    assert.deepEqual([code, validRun(stdout).results], [0, []]);
    assert.match(stderr, /Nothing to review/);
  });

  it('forecasts a UTF-16 patch on standard input, with no key and nothing written', async () => {
    const repository = cartChange({}, { 'package-lock.json': '{}\n' });
    const input = Buffer.from(`\ufeff${repository.git('diff', '--cached')}\n`, 'utf16le');
    const args = ['--diff', '-', '--dry-run', '--format', 'json', '--provider', 'anthropic'];
    const { code, stdout } = await runCli(repository.root, args, { input });
    assert.deepEqual([code, existsSync(repository.path('.review-deep'))], [0, false]);
    const text = renderForecast(JSON.parse(stdout));
    assert.match(text, /reviewed +cart\.js\n +excluded +package-lock\.json \(a lockfile\)/);
    assert.match(text, /runs +bugs +sonnet.*Estimated cost: about \$0\.\d\d/s);
  });

  it('gates by --fail-on', async () => {
    const repository = cartChange();
    const codes = [];
    for (const answers of [{}, { 'lens:bugs': { findings: [atLine(6)] } }, null]) {
      const { audit } = await reviewed(repository, answers, { mode: 'quick' });
      codes.push(['verdict', 'block', 'never'].map((gate) => exitCodeOf(reviewOf(audit), gate)).join(''));
    }
    assert.deepEqual(codes, ['000', '110', '300']);
  });

  it('passes flags to the engine, and refuses wrong values', async () => {
    const { target, policy, environment } = await requestOf(
      optionsOf('--no-cache --max-cost 0.5 --retry-delay 0 --nit-threshold 2 --plan-step a.md:1'),
    );
    assert.deepEqual(
      [environment.cacheDir, policy.maxCost, environment.retryDelay, policy.nitThreshold, target.planStep],
      [undefined, 0.5, 0, 2, 'a.md:1'],
    );
    for (const line of [
      '--max-cost 1,5',
      '--nit-threshold 0',
      '--retry-delay -1',
      '--local-style-url localhost:1',
      '--model-id x=y',
    ])
      assert.throws(() => optionsOf(line), /is invalid\. Use /, line);
    assert.deepEqual((await requestOf(optionsOf('--format json'))).policy, {});
    assert.throws(() => optionsOf('--fix --dry-run'), /cannot be used with/);
    assert.throws(() => optionsOf('--start-timeout 5'), /need --reviewers/);
    assert.throws(() => optionsOf('--dry-run --format sarif'), /no findings/);
    assert.throws(() => optionsOf('--local-style-model small'), /needs --local-style-url/);
    for (const text of ['every', 'all:', '', '..', '...', '0', 'branch:', 'commit:', 'files:,'])
      await assert.rejects(scopeOf(text, scratchFolder()), /--diff: .* is not valid\. Use staged/, text);
    for (const text of ['12', '#12']) assert.deepEqual(await scopeOf(text, '.'), { kind: 'pr', number: 12 });
  });
});
