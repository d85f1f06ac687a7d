import { Command, Option } from 'commander';
import pLimit from 'p-limit';
import { messageOf } from '../../src/base/errors';
import { packagePath } from '../../src/base/locations';
import { agreementOf } from './agreement';
import { namesIn } from './files';
import { runGate } from './gate';

interface Options {
  folder: string;
  release?: boolean;
  record?: boolean;
  only?: string;
  jobs?: string;
  modelName?: string;
}

async function gate({ folder, release, only, jobs, modelName }: Options): Promise<boolean> {
  if (only || jobs || modelName) throw new Error('--only, --jobs and --model-name need --record.');
  const rows = await runGate(folder, { release });
  const width = Math.max('fixture'.length, ...rows.map(({ name }) => name.length));
  const print = (...cells: string[]): void =>
    console.log(
      cells
        .map((cell, i) => cell.padEnd([width, 15, 15, 5, 4][i] ?? 0))
        .join('  ')
        .trimEnd(),
    );

  print('fixture', 'label', 'verdict', 'score', 'gate', 'tags');
  for (const { name, label, outcome, failures, warnings } of rows) {
    const reached = [outcome?.verdict ?? '-', String(outcome?.score ?? '-')];
    print(name, label?.verdict ?? '-', ...reached, failures.length ? 'FAIL' : 'ok', ...(outcome?.tags ?? []));
    for (const failure of failures) console.log(`  error: ${failure}`);
    for (const warning of warnings) console.log(`  warning: ${warning}`);
  }
  const { agreed, kappa } = agreementOf(
    rows.map(({ label, outcome }) => [label?.verdict ?? 'no label', outcome?.verdict ?? 'no verdict']),
  );
  const failed = rows.filter(({ failures }) => failures.length > 0).length;
  console.log(
    `\nAgreement ${agreed}/${rows.length}, Cohen's kappa ${isNaN(kappa) ? 'undefined' : kappa.toFixed(2)}`,
  );
  console.log(`${rows.length - failed} passed, ${failed} failed`);
  return failed === 0;
}

async function recordAll({ folder, only, jobs = '1', modelName }: Options): Promise<boolean> {
  const known = namesIn(folder, 'fixtures').sort();
  const names = only?.split(',').map((name) => name.trim()) ?? known;
  const unknown = names.find((name) => !known.includes(name));
  const apiKey = process.env.ANTHROPIC_API_KEY?.trim();
  if (known.length === 0) throw new Error(`There are no fixtures in ${folder}. Restore them.`);
  if (unknown !== undefined)
    throw new Error(`"${unknown}" is not a fixture. Choose from ${known.join(', ')}.`);
  if (!/^[1-9]\d*$/.test(jobs)) throw new Error(`--jobs takes a whole number from 1, not "${jobs}".`);
  if (!modelName) throw new Error('--record needs --model-name, to say which model answered.');
  if (!apiKey) throw new Error('--record needs a model. Set ANTHROPIC_API_KEY.');

  // The offline gate never loads the SDK.
  const { anthropicModel } = await import('../../src/model/providers/anthropic');
  const { record } = await import('./record');
  const model = anthropicModel({ apiKey, baseUrl: process.env.ANTHROPIC_BASE_URL });
  const written = await pLimit(Number(jobs)).map(names, async (name) => {
    try {
      await record(folder, name, model, modelName);
      console.log(`${name}: recorded`);
      return true;
    } catch (error) {
      console.error(`${name}: not recorded. ${messageOf(error)}`);
      return false;
    }
  });
  return written.every(Boolean);
}

const options = new Command('calibrate')
  .description(
    'Replays recorded model replies through the review, and checks each verdict against its label.',
  )
  .option('--release', 'fail on a recording that is old, dated in the future or made with other prompts')
  .addOption(
    new Option('--record', 'review live, with ANTHROPIC_API_KEY and ANTHROPIC_BASE_URL').conflicts('release'),
  )
  .option('--model-name <text>', 'the model that answers, for the recording')
  .option('--only <a,b>', 'record only these fixtures')
  .option('--jobs <n>', 'fixtures to record at once (default: 1)')
  .option(
    '--folder <path>',
    'holds fixtures/, recordings/ and labels.json',
    packagePath('test', 'calibration'),
  )
  .parse()
  .opts<Options>();

// Failing is the default, even if the work never settles.
process.exitCode = 1;
(options.record ? recordAll : gate)(options).then(
  (passed) => (process.exitCode = passed ? 0 : 1),
  (error) => console.error(messageOf(error)),
);
