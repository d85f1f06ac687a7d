import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { defaultCacheDir, packagePath } from '../base/locations';
import { MODES, type Mode } from '../context/config';
import { TIERS, type Tier } from '../model/tiers';
import type { ReviewRequest } from '../review/request';
import { REVIEWERS, type Reviewers } from '../runtime/lane/options';
import { SCOPE_FORMS, scopeOf } from './scope-argument';

export interface Options {
  diff: string;
  prompt?: string;
  planStep?: string;
  mode?: Mode;
  specialists?: boolean;
  thorough?: boolean;
  reviewers: Reviewers;
  url?: string;
  startCmd?: string;
  startTimeout?: number;
  forceRuntime?: boolean;
  browser?: string;
  exercise?: string;
  modelOverride?: Record<string, string>;
  modelId?: Partial<Record<Tier, string>>;
  provider?: 'anthropic' | 'none';
  outputDir?: string;
  priorSidecar?: string;
  format: 'markdown' | 'json' | 'sarif';
  failOn: 'verdict' | 'block' | 'never';
  nitThreshold?: number;
  maxCost?: number;
  retryDelay?: number;
  cache: boolean;
  lint?: boolean;
  dryRun?: boolean;
  fix?: boolean;
  prove?: string;
  testCmd?: string;
  localStyleUrl?: string;
  localStyleModel?: string;
}

const EXIT_CODES = `
Exit codes:
  0    PASS, DEFERRED-TO-UAT, or nothing to review
  1    findings fail the gate
  2    wrong use or bad input
  3    the review is incomplete, with no failing findings
  130  interrupted

Environment:
  ANTHROPIC_API_KEY   the key; without one, only the local checks run
  ANTHROPIC_BASE_URL  an Anthropic-compatible endpoint
  HTTPS_PROXY, HTTP_PROXY, NO_PROXY  a proxy for model requests`;

export function commandLine(): Command {
  const { version } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string };
  return new Command('review-deep')
    .description('Reviews a change with independent model lenses, and checks each finding against the code.')
    .version(version)
    .option('--diff <scope>', `what to review: ${SCOPE_FORMS}`, 'staged')
    .option('--prompt <text>', 'what the change is meant to do')
    .option('--plan-step <path:id>', 'check the change against this step of a plan')
    .addOption(new Option('--mode <mode>', 'depth (default: standard)').choices(MODES))
    .option('--specialists', 'run every specialist whose gate is open')
    .option('--thorough', 'add the adversarial lens')
    .addOption(
      new Option('--reviewers <lane>', 'read the code, run the app, or both')
        .choices(REVIEWERS)
        .default('code'),
    )
    .option('--url <url>', 'the page that a runtime review opens')
    .option('--start-cmd <command>', 'starts the app, at the repository root')
    .option(
      '--start-timeout <seconds>',
      'how long the app may take to listen (default: 60)',
      number('seconds from 1 to 1800', (n) => n >= 1 && n <= 1800),
    )
    .option('--force-runtime', 'skip the check for a login gate')
    .option('--browser <path>', 'the Chrome, Edge or Chromium to use (default: the installed one)')
    .option('--exercise <file>', 'a module of yours whose default export is given the page')
    .option('--model-override <lens=tier>', `run a lens on ${TIERS.join(', ')}; repeatable`, collectPair)
    .option('--model-id <tier=id>', 'the model id of a tier; repeatable', collectModelId)
    .addOption(
      new Option('--provider <name>', 'default: anthropic when a key is set, else none').choices([
        'anthropic',
        'none',
      ]),
    )
    .option('--local-style-url <url>', 'a local Anthropic-compatible server for the style lens', httpUrl)
    .option('--local-style-model <id>', 'the model id to ask that server for')
    .option('--output-dir <dir>', 'where the audit files go (default: .review-deep at the repository root)')
    .option('--prior-sidecar <file>', 'an earlier audit file, for persistent disagreement')
    .addOption(
      new Option('--format <format>', 'what to print')
        .choices(['markdown', 'json', 'sarif'])
        .default('markdown'),
    )
    .addOption(
      new Option('--fail-on <gate>', 'what makes the exit code fail')
        .choices(['verdict', 'block', 'never'])
        .default('verdict'),
    )
    .option(
      '--nit-threshold <n>',
      'confirmed Nits that make NEEDS-WORK (default: 3)',
      number('a whole number from 1', (n) => Number.isInteger(n) && n > 0),
    )
    .option(
      '--max-cost <usd>',
      'the spend limit in US dollars (default: 5)',
      number('an amount above 0, such as 0.50', (n) => n > 0),
    )
    .option(
      '--retry-delay <seconds>',
      'the wait before a failed request is retried (default: 30)',
      number('seconds from 0 to 3600', (n) => n >= 0 && n <= 3600),
    )
    .option('--no-cache', 'neither read nor write cached replies')
    .option('--lint', "run the repository's eslint, ruff and mypy first; their configs run code")
    .option('--dry-run', 'list the files, lenses and estimated cost; make no request')
    .addOption(
      new Option('--fix', 'fix what is verified and safe to fix, in the working tree').conflicts('dryRun'),
    )
    .addOption(
      new Option(
        '--prove <id>',
        'draft a test for a finding of the last review and, if you agree, run it',
      ).conflicts(['dryRun', 'fix']),
    )
    .option('--test-cmd <command>', 'how --prove runs one test; {file}, {dir} and {name} stand for it')
    .action(refuseClashes)
    .addHelpText('after', EXIT_CODES)
    .showHelpAfterError('Run review-deep --help for the options.')
    .exitOverride();
}

export async function requestOf(options: Options): Promise<ReviewRequest> {
  const { planStep, mode, specialists, thorough, nitThreshold, lint, priorSidecar } = options;
  return {
    ...{ planStep, mode, specialists, thorough, nitThreshold, lint, priorSidecar },
    folder: process.cwd(),
    scope: await scopeOf(options.diff, process.cwd()),
    intent: options.prompt,
    reviewers: options.reviewers,
    runtime: {
      url: options.url ?? '',
      startCommand: options.startCmd ?? '',
      force: options.forceRuntime,
      browserPath: options.browser,
      exerciseScript: options.exercise,
      startTimeoutSeconds: options.startTimeout,
    },
    modelOverrides: options.modelOverride,
    budgets: { costUsd: options.maxCost },
    outputDir: options.outputDir && resolve(options.outputDir),
    cacheDir: options.cache ? defaultCacheDir() : undefined,
    retryDelaySeconds: options.retryDelay,
  };
}

function refuseClashes(options: Options, command: Command): void {
  if (options.dryRun && options.format === 'sarif')
    command.error('error: a dry run has no findings to write as SARIF. Use --format markdown or json.');
  if (Boolean(options.prove) !== Boolean(options.testCmd))
    command.error(
      'error: --prove and --test-cmd go together, as in --prove ID --test-cmd "node --test {file}".',
    );
  if (options.prove && options.format === 'sarif')
    command.error('error: a proof is written as markdown or json.');
  const { url, startCmd, startTimeout, forceRuntime, browser, exercise } = options;
  if (
    options.reviewers === 'code' &&
    [url, startCmd, startTimeout, forceRuntime, browser, exercise].some(Boolean)
  )
    command.error('error: the options for running the app need --reviewers runtime or --reviewers full.');
  if (options.localStyleModel && !options.localStyleUrl)
    command.error('error: --local-style-model needs --local-style-url.');
}

function httpUrl(text: string): string {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError('Use an http or https URL, such as http://localhost:11434.');
}

/** A missing side is kept as empty, so that the engine's error can list the repository's own lenses. */
function collectPair(text: string, pairs: Record<string, string> = {}): Record<string, string> {
  const [name = '', ...value] = text.split('=');
  return { ...pairs, [name.trim()]: value.join('=').trim() };
}

function collectModelId(text: string, ids?: Record<string, string>): Record<string, string> {
  const pairs = collectPair(text, ids);
  if (Object.entries(pairs).every(([tier, id]) => id && TIERS.some((known) => known === tier))) return pairs;
  throw new InvalidArgumentError(`Use TIER=ID, with a tier from ${TIERS.join(', ')}.`);
}

function number(wanted: string, isValid: (value: number) => boolean): (text: string) => number {
  return (text) => {
    if (text.trim() && Number.isFinite(Number(text)) && isValid(Number(text))) return Number(text);
    throw new InvalidArgumentError(`Use ${wanted}.`);
  };
}
