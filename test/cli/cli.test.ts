import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { exitCodeOf } from '../../src/cli/exit-code';
import { commandLine, requestOf } from '../../src/cli/options';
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
    ['--diff working', 0, /Nothing to review/],
    ['--model-override bugs', 2, /haiku.*sonnet.*opus/],
    ['--mode fast', 2, /quick, standard, deep/],
  ]) {
    it(`exits ${code} for ${line}`, async () => {
      const result = await runCli(cartChange().root, line.split(' '));
      assert.deepEqual([result.code, result.stdout], [code, '']);
      assert.match(result.stderr, message);
    });
  }

  it('gates by --fail-on', async () => {
    const repository = cartChange();
    const codes = [];
    for (const answers of [{}, { 'lens:bugs': { findings: [atLine(6)] } }, null]) {
      const { audit } = await reviewed(repository, answers, { mode: 'quick' });
      codes.push(['verdict', 'block', 'never'].map((gate) => exitCodeOf(audit, gate)).join(''));
    }
    assert.deepEqual(codes, ['000', '110', '300']);
  });

  it('passes flags to the engine, and refuses wrong values', () => {
    const request = requestOf(
      optionsOf('--no-cache --max-cost 0.5 --retry-delay 0 --nit-threshold 2 --plan-step a.md:1'),
    );
    assert.deepEqual(
      [
        request.cacheDir,
        request.budgets.costUsd,
        request.retryDelaySeconds,
        request.nitThreshold,
        request.planStep,
      ],
      [undefined, 0.5, 0, 2, 'a.md:1'],
    );
    for (const line of [
      '--max-cost 1,5',
      '--nit-threshold 0',
      '--retry-delay -1',
      '--diff all',
      '--model-id x=y',
    ])
      assert.throws(() => optionsOf(line), /is invalid\. Use /, line);
  });
});
