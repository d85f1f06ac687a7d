// npm run eval -- --cases CASES.jsonl --clones FOLDER. See docs/measurements.md.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import pLimit from 'p-limit';
import { messageOf } from '../../src/base/errors';
import { anthropicModel } from '../../src/model/anthropic';
import type { Model } from '../../src/model/model';
import { withPrepared } from '../../src/review/prepare';
import { scratchFolder } from '../../test/support/repository';
import { cloneOf, readCases, replay, type Case } from './cases';
import { judge } from './judge';
import { metered } from './metered-model';
import { renderScores, scoreOf, type Score } from './score';
import { SYSTEMS, type SystemName } from './systems';

interface Options {
  cases: string;
  clones: string;
  systems: SystemName[];
  only?: string[];
  out: string;
  jobs: string;
  judge: boolean;
}

async function evaluate(testCase: Case, endpoint: Model, options: Options): Promise<Score[]> {
  const { root } = replay(cloneOf(testCase.repo, options.clones), testCase.base, testCase.head);
  const request = {
    target: { folder: root, scope: { kind: 'staged' as const }, intent: testCase.intent },
    policy: {},
    environment: { outputDir: scratchFolder() },
  };
  const replies = join(options.out, 'replies');
  return withPrepared(request, new AbortController().signal, async ({ context }) => {
    const runs = await Promise.all(
      options.systems.map(async (system) => {
        const { model, meter } = metered(endpoint, replies);
        return { system, meter, claims: await SYSTEMS[system]({ request, context, model }) };
      }),
    );
    if (!options.judge) return [];
    const judgementOf = await judge(
      runs.flatMap(({ claims }) => claims),
      testCase,
      context,
      metered(endpoint, replies).model,
    );
    return runs.map(({ system, meter, claims }) =>
      scoreOf(
        testCase,
        system,
        claims.map((claim) => ({ ...claim, judgement: judgementOf(claim) })),
        meter,
      ),
    );
  });
}

async function main(): Promise<void> {
  const options = new Command('npm run eval --')
    .requiredOption('--cases <file>', 'a case list, one JSON object per line')
    .requiredOption('--clones <folder>', "a folder with a clone of each case's repository")
    .addOption(
      new Option('--systems <names...>', 'what to measure')
        .choices(Object.keys(SYSTEMS))
        .default(Object.keys(SYSTEMS)),
    )
    .option('--only <ids...>', 'only these cases')
    .option('--out <folder>', 'where results and replies go', join('test-output', 'eval'))
    .option('--jobs <n>', 'cases at once', '2')
    .option('--no-judge', 'only collect the replies, for a later run to judge')
    .parse()
    .opts<Options>();
  const { ANTHROPIC_API_KEY: apiKey, ANTHROPIC_BASE_URL: baseUrl } = process.env;
  if (!apiKey) throw new Error('Set ANTHROPIC_API_KEY, and ANTHROPIC_BASE_URL for another endpoint.');
  const endpoint = anthropicModel({ apiKey, baseUrl });
  const cases = readCases(options.cases).filter(({ id }) => options.only?.includes(id) ?? true);
  if (cases.length === 0) throw new Error('No case was chosen. Check --cases and --only.');

  const failed: string[] = [];
  const perCase = await pLimit(Number(options.jobs)).map(cases, async (testCase) => {
    const scores = await evaluate(testCase, endpoint, options).catch((error) => {
      failed.push(`${testCase.id}: ${messageOf(error)}`);
      return [];
    });
    console.error(`${testCase.id} ended`);
    return scores;
  });
  if (options.judge) {
    mkdirSync(options.out, { recursive: true });
    writeFileSync(join(options.out, 'scores.json'), JSON.stringify(perCase.flat(), null, 1));
    console.log(
      `${cases.length - failed.length} of ${cases.length} cases\n\n${renderScores(perCase.flat())}`,
    );
  }
  if (failed.length > 0)
    throw new Error(`These cases did not finish, and are in no figure:\n${failed.join('\n')}`);
}

main().catch((error) => {
  console.error(messageOf(error));
  process.exitCode = 2;
});
