// npm run eval -- run|judge|claims. See docs/measurements.md.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Command } from 'commander';
import pLimit from 'p-limit';
import { groupBy } from '../../src/base/collections';
import { messageOf } from '../../src/base/errors';
import type { Trial } from './ask';
import { caseSchema, cloneOf, readRows, replay, type PublicChange } from './cases';
import { claimSchema, renderClaims, verifyClaims } from './claims';
import { judge } from './judge';
import { recording, type Call } from './recorder';
import { build, loneAgent, type Claimed } from './reviewers';
import { renderScores, type Score } from './score';

const program = new Command('npm run eval --')
  .requiredOption('--cases <file>', 'a list of cases or claims, one JSON object per line')
  .requiredOption('--clones <folder>', "a folder with a clone of each case's repository")
  .option('--only <ids>', 'only these, with commas between them')
  .option('--out <folder>', 'where results and replies go', join('test-output', 'eval'))
  .option('--jobs <n>', 'cases at once', '2');

const options = (): { cases: string; clones: string; only?: string; out: string; jobs: string } =>
  program.opts();
const isChosen = ({ id }: PublicChange): boolean => options().only?.split(',').includes(id) ?? true;
const resultPath = (reviewer: string, { id }: PublicChange): string =>
  join(options().out, reviewer, `${id}.json`);

type Recorded = <T>(
  job: (trial: Trial) => Promise<T>,
  inStep?: boolean,
) => Promise<{ result: T; calls: Call[] }>;

/** Stages each change in a repository of its own. One that fails is in no figure, and fails the command. */
async function forEach<Change extends PublicChange, T>(
  changes: Change[],
  job: (change: Change, recorded: Recorded) => Promise<T[]>,
): Promise<T[]> {
  const { ANTHROPIC_API_KEY: apiKey, ANTHROPIC_BASE_URL: url = 'https://api.anthropic.com' } = process.env;
  if (!apiKey) throw new Error('Set ANTHROPIC_API_KEY, and ANTHROPIC_BASE_URL for another endpoint.');
  if (changes.length === 0) throw new Error('No case was chosen. Check --cases and --only.');
  const { clones, out, jobs } = options();
  const results = await pLimit(Number(jobs)).map(changes, async (change) => {
    try {
      const { root } = replay(cloneOf(change.repo, clones), change.base, change.head);
      return await job(change, (run, inStep) =>
        recording({ endpoint: { url, apiKey }, folder: join(out, 'replies'), inStep }, (recorder) =>
          run({ root, intent: change.intent, url: recorder }),
        ),
      );
    } catch (error) {
      console.error(`${change.id} did not finish, and is in no figure: ${messageOf(error)}`);
      process.exitCode = 2;
      return [];
    }
  });
  return results.flat();
}

program
  .command('run <name>')
  .description('review the cases, and keep the results under this name')
  .option('--cli <file>', 'the build of Review Deep to run', join('dist', 'cli.js'))
  .option('--lone-agent', 'one agent with a plain prompt, in place of Review Deep')
  .action(async (name: string, chosen: { cli: string; loneAgent?: boolean }) => {
    const reviewer = (trial: Trial): Promise<Claimed[]> =>
      chosen.loneAgent ? loneAgent(trial) : build(resolve(chosen.cli), trial);
    await forEach(readRows(options().cases, caseSchema).filter(isChosen), async (testCase, recorded) => {
      await recorded(reviewer);
      // Once more from the kept replies, to count the calls in series.
      const { result: findings, calls } = await recorded(reviewer, true);
      mkdirSync(dirname(resultPath(name, testCase)), { recursive: true });
      writeFileSync(resultPath(name, testCase), JSON.stringify({ findings, calls }));
      console.error(`${testCase.id} ended`);
      return [];
    });
  });

program
  .command('judge <names...>')
  .description('judge the results of these runs together, and print the figures')
  .action(async (names: string[]) => {
    const cases = readRows(options().cases, caseSchema).filter(isChosen);
    const scores = await forEach(cases, async (testCase, recorded): Promise<Score[]> => {
      const runs = names.map((reviewer) => ({
        reviewer,
        ...(JSON.parse(readFileSync(resultPath(reviewer, testCase), 'utf8')) as {
          findings: Claimed[];
          calls: Call[];
        }),
      }));
      const all = runs.flatMap(({ findings }) => findings);
      const { result: problemOf } = await recorded((trial) => judge(all, testCase, trial));
      return runs.map((run) => ({
        ...run,
        testCase,
        findings: run.findings.map((claim) => ({ ...claim, problem: problemOf(claim) })),
      }));
    });
    writeFileSync(join(options().out, 'scores.json'), JSON.stringify(scores));
    console.log(`${scores.length / names.length} of ${cases.length} cases\n\n${renderScores(scores)}`);
  });

program
  .command('claims')
  .description('give labelled claims to the verifier alone')
  .action(async () => {
    const byChange = groupBy(readRows(options().cases, claimSchema).filter(isChosen), ({ head }) => head);
    const changes = [...byChange.values()].flatMap(([first]) => first ?? []);
    const ruled = await forEach(
      changes,
      async ({ head }, recorded) =>
        (await recorded((trial) => verifyClaims(byChange.get(head) ?? [], trial))).result,
    );
    console.log(renderClaims(ruled));
  });

program.parseAsync().catch((error) => {
  console.error(messageOf(error));
  process.exitCode = 2;
});
