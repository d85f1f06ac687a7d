import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { defaultCacheDir, packagePath } from '../base/locations';
import type { Scope } from '../change/scope';
import { MODES, type Mode } from '../context/config';
import { TIERS, type Tier } from '../model/tiers';
import type { ReviewRequest } from '../review/request';

export interface Options {
  diff: Scope;
  prompt?: string;
  planStep?: string;
  mode?: Mode;
  specialists?: boolean;
  thorough?: boolean;
  modelOverride?: Record<string, string>;
  modelId?: Partial<Record<Tier, string>>;
  provider?: 'anthropic' | 'none';
  outputDir?: string;
  priorSidecar?: string;
  format: 'markdown' | 'json';
  failOn: 'verdict' | 'block' | 'never';
  nitThreshold?: number;
  maxCost?: number;
  retryDelay?: number;
  cache: boolean;
  lint?: boolean;
}

const EXIT_CODES = `
Exit codes:
  0  PASS, DEFERRED-TO-UAT, or nothing to review
  1  findings fail the gate
  2  wrong use or bad input
  3  the review is incomplete, with no failing findings

Environment:
  ANTHROPIC_API_KEY   the key; without one, only the local checks run
  ANTHROPIC_BASE_URL  an Anthropic-compatible endpoint`;

export function commandLine(): Command {
  const { version } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string };
  return new Command('review-deep')
    .description('Reviews a change with independent model lenses, and checks each finding against the code.')
    .version(version)
    .addOption(
      new Option('--diff <scope>', 'what to review: staged, working or uncommitted')
        .argParser(parseScope)
        .default({ kind: 'staged' }, 'staged'),
    )
    .option('--prompt <text>', 'what the change is meant to do')
    .option('--plan-step <path:id>', 'check the change against this step of a plan')
    .addOption(new Option('--mode <mode>', 'depth (default: standard)').choices(MODES))
    .option('--specialists', 'run every specialist whose gate is open')
    .option('--thorough', 'add the adversarial lens')
    .option('--model-override <lens=tier>', `run a lens on ${TIERS.join(', ')}; repeatable`, collectPair)
    .option('--model-id <tier=id>', 'the model id of a tier; repeatable', collectModelId)
    .addOption(
      new Option('--provider <name>', 'default: anthropic when a key is set, else none').choices([
        'anthropic',
        'none',
      ]),
    )
    .option('--output-dir <dir>', 'where the audit files go (default: .review-deep at the repository root)')
    .option('--prior-sidecar <file>', 'an earlier audit file, for persistent disagreement')
    .addOption(
      new Option('--format <format>', 'what to print').choices(['markdown', 'json']).default('markdown'),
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
    .addHelpText('after', EXIT_CODES)
    .showHelpAfterError('Run review-deep --help for the options.')
    .exitOverride();
}

export function requestOf(options: Options): ReviewRequest {
  const { planStep, mode, specialists, thorough, nitThreshold, lint, priorSidecar } = options;
  return {
    ...{ planStep, mode, specialists, thorough, nitThreshold, lint, priorSidecar },
    folder: process.cwd(),
    scope: options.diff,
    intent: options.prompt,
    modelOverrides: options.modelOverride,
    budgets: { costUsd: options.maxCost },
    outputDir: options.outputDir && resolve(options.outputDir),
    cacheDir: options.cache ? defaultCacheDir() : undefined,
    retryDelaySeconds: options.retryDelay,
  };
}

function parseScope(text: string): Scope {
  if (text === 'staged' || text === 'working' || text === 'uncommitted') return { kind: text };
  throw new InvalidArgumentError('Use staged, working or uncommitted.');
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
