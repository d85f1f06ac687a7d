// npm run bench. Every figure is simulated: the model is the fake API. See docs/measurements.md.
import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { sum } from '../../src/base/collections';
import { anthropicModel } from '../../src/model/providers/anthropic';
import { costOf } from '../../src/model/prices';
import { runInExtensionHost } from '../../test/support/extension-host';
import { FAKE_KEY, startFakeApi } from '../../test/support/fake-api';
import { packagedExtension, projectRoot } from '../../test/support/packaged';
import { scratchFolder } from '../../test/support/repository';
import { median } from '../eval/score';
import { growth } from './growth';
import { largeRepository, realChange, stageChange } from './repository';
import { answers, LATENCY, runPackaged } from './simulation';
import { report, runBench } from './table';

const { values: options } = parseArgs({
  options: {
    'no-editor': { type: 'boolean' },
    // By default a commit of this project: 870 changed lines in 19 files.
    clone: { type: 'string', default: projectRoot },
    commit: { type: 'string', default: 'e106d58' },
  },
});

const RUNS = 5;
const repository = largeRepository();

const tokensOf = (requests): number => sum(requests.map(({ usage }) => sum(Object.values(usage))));
const inputCostOf = ({ body, usage }): number =>
  costOf(body.model, {
    input: usage.input_tokens,
    cacheRead: usage.cache_read_input_tokens,
    cacheWrite: usage.cache_creation_input_tokens,
    output: 0,
  });

/** A fresh endpoint, so with a cold prompt cache, and a fresh history. */
async function withApi(replies, job, { root } = repository) {
  const api = await startFakeApi(replies);
  const outputDir = scratchFolder();
  const run = (args = [], onStart = undefined) =>
    runPackaged(root, api, ['--output-dir', outputDir, ...args], onStart);
  return job(run, api).finally(() => api.close());
}

async function againstOneCall(): Promise<void> {
  await withApi(answers({ timed: true }), async (run, api) => {
    const { requests, endedAt, audit } = await run();
    assert.equal(audit.gates.claim.sent, 12);
    const { body, material, instruction } = requests.find(({ task }) => task === 'lens:bugs');
    // The one call looks nothing up.
    const start = performance.now();
    const one = {
      task: 'lens:bugs',
      model: body.model,
      effort: 'medium',
      maxTokens: 16_000,
      system: body.system,
      material,
      instruction: `${instruction}\nAnswer without tools.`,
      rounds: [],
      tools: [],
      replySchema: body.output_config.format.schema,
    };
    await anthropicModel({ apiKey: FAKE_KEY, baseUrl: api.url }).send(
      one,
      new AbortController().signal,
      () => undefined,
    );
    report(
      'First request to verdict, against one call',
      (endedAt - requests[0].at) / (performance.now() - start),
      '×',
      2.5,
    );
    const readers = requests.filter(({ kind }) => kind === 'lens' || kind === 'verify');
    report(
      'Billed input of lenses and verifiers, against one call',
      sum(readers.map(inputCostOf)) / inputCostOf(api.requests.at(-1)),
      '×',
      2.5,
    );
    console.error(
      `One review: ${Math.round(((endedAt - requests[0].at) * LATENCY.speedUp) / 1000)} s, ${requests.length} requests, ${tokensOf(requests)} tokens, USD ${audit.usage.cost_usd}`,
    );
  });
}

async function ownTime(of = repository) {
  const runs = [];
  for (let i = 0; i < RUNS; i++)
    runs.push(await withApi(answers(), (run) => run(['--no-cache', '--max-cost', '50']), of));
  assert.ok(runs.every(({ audit }) => audit.aggregated_verdict.complete));
  return {
    before: median(runs.map(({ requests, startedAt }) => requests[0].at - startedAt)) / 1000,
    inAll: median(runs.map(({ endedAt, startedAt }) => endedAt - startedAt)) / 1000,
    megabytes: Math.max(...runs.map(({ megabytes }) => megabytes)),
  };
}

async function reruns(paths: string[]): Promise<void> {
  await withApi(answers(), async (run) => {
    const first = await run();
    report('Requests in a rerun of an unchanged change', (await run()).requests.length, '', 0);
    appendFileSync(repository.path(paths.at(-1)), '\nexport const MINIMUM = 5;\n');
    const { requests, audit } = await run(['--diff', 'since-last']);
    assert.match(audit.aggregated_verdict.rationale, /^2 Blocks/, 'The open Blocks were not kept.');
    report(
      'Tokens of since-last after editing 1 file of 20, 2 Blocks kept',
      (100 * tokensOf(requests)) / tokensOf(first.requests),
      '%',
      25,
    );
  });
}

async function cancel(): Promise<void> {
  await withApi({ '*': { until: new Promise(() => undefined) } }, async (run, api) => {
    let child;
    const ended = run(['--no-cache'], (started) => (child = started));
    while (api.open < 6) await sleep(5);
    const start = performance.now();
    child.kill('SIGINT');
    await ended;
    while (api.open > 0) await sleep(1);
    report('Cancel to the last connection and process', performance.now() - start, ' ms', 500);
  });
}

async function editor(): Promise<void> {
  await withApi(answers(), async (_, api) => {
    const result = join(scratchFolder(), 'result.json');
    const env = {
      BENCH_REPOSITORY: repository.root,
      BENCH_RESULT: result,
      ANTHROPIC_API_KEY: FAKE_KEY,
      ANTHROPIC_BASE_URL: api.url,
    };
    const [{ state, stack }] = await runInExtensionHost(__dirname, env);
    assert.equal(state, 'passed', stack);
    const { recordedLoadMs, activationMs, stallMs } = JSON.parse(readFileSync(result, 'utf8'));
    console.error(
      `The editor recorded ${recordedLoadMs} ms to load the extension, while others were starting`,
    );
    report('Activation, own time', activationMs, ' ms', 50);
    report('Longest stall of the extension host, first review', stallMs, ' ms', 100);
  });
}

async function main(): Promise<void> {
  const { vsix } = packagedExtension();
  const real = await ownTime(realChange(options.clone, options.commit));
  stageChange(repository, 5000);
  const tenTimes = await ownTime();
  const paths = stageChange(repository, 500);
  const usual = await ownTime();
  await againstOneCall();
  report('Own time before the first request', usual.before, ' s', 1);
  report('Own time in all', usual.inAll, ' s', 1.5);
  report('Own time in all, for a real change', real.inAll, ' s', 1);
  report('Time for ten times the change', tenTimes.inAll / usual.inAll, '×', 10);
  report('Peak memory for ten times the change', tenTimes.megabytes, ' MB', 400);
  // On Windows a signal kills at once, which would measure nothing.
  if (process.platform !== 'win32') await cancel();
  if (!options['no-editor']) await editor();
  await reruns(paths);
  await growth();
  report('The .vsix', statSync(vsix).size / 1024 ** 2, ' MB', 8);
}

runBench(main);
