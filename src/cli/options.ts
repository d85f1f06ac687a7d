import '../base/zod';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import * as z from 'zod';
import { defaultCacheDir, packagePath } from '../base/locations';
import { providersIn } from '../model/providers/list';
import { TIERS } from '../model/tiers';
import { requestFrom, type ReviewRequest } from '../review';
import { commonFirst, setting, valuesOf, type Filled, type Given, type Setting } from '../settings/setting';
import { RUNTIME, SETTINGS } from '../settings/table';
import { ABOUT, EXIT_CODES } from './help';
import { pullNumberIn, SCOPE_FORMS, scopeOf } from './scope-argument';

const MODEL_ID_FORM = `use TIER=ID, with a tier from ${TIERS.join(', ')}`;

const FORMATS = ['text', 'markdown', 'json', 'findings', 'sarif', 'code-scanning'] as const;
export type Format = (typeof FORMATS)[number];

/** What only the command line offers. */
const COMMAND = {
  diff: setting(z.string(), `What to review: ${SCOPE_FORMS}.`, {
    default: 'staged',
    flag: '--diff <scope>',
    isCommon: true,
  }),
  format: setting(z.enum(FORMATS), 'What to print. By default, text on a terminal and markdown elsewhere.', {
    flag: '--format <format>',
    isCommon: true,
  }),
  post: setting(
    z.union([z.literal(true), z.int().positive()]),
    "Review a pull request, and post the result there. By default, the CI job's.",
    {
      flag: '--post [number]',
    },
  ),
  failOn: setting(z.enum(['verdict', 'block', 'never']), 'What makes the exit code fail.', {
    default: 'verdict',
    flag: '--fail-on <what>',
  }),
  dryRun: setting(z.boolean(), 'List the files, lenses and estimated cost; make no request.', {
    flag: '--dry-run',
    isCommon: true,
  }),
  fix: setting(z.boolean(), 'Fix what is verified and safe to fix, in the working tree.', { flag: '--fix' }),
  prove: setting(z.string(), 'Draft a test for a finding of the last review and, if you agree, run it.', {
    flag: '--prove <id>',
  }),
  testCmd: setting(
    z.string(),
    'How --prove runs one test, if not by the runner that it finds; {file}, {dir} and {name} stand for it.',
    {
      flag: '--test-cmd <command>',
    },
  ),
  provider: setting(
    z.enum([...providersIn('terminal'), 'none']),
    'Where the model comes from. By default, anthropic when its key is set, else none.',
    {
      flag: '--provider <name>',
      isCommon: true,
      variable: 'REVIEW_DEEP_PROVIDER',
    },
  ),
  model: setting(
    z.string().min(1, "use a model's id"),
    'The model id for all requests. Without it, each lens has a tier: haiku, sonnet or opus.',
    {
      flag: '--model <id>',
      variable: 'REVIEW_DEEP_MODEL',
    },
  ),
  modelId: setting(
    z.partialRecord(z.enum(TIERS), z.string().min(1, MODEL_ID_FORM), MODEL_ID_FORM),
    'The model id of one tier.',
    { flag: '--model-id <tier=id>' },
  ),
};

export type Options = Filled<typeof COMMAND> & Omit<Given<typeof SETTINGS>, keyof typeof COMMAND>;

export function versionOf(): string {
  return (JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string }).version;
}

export function commandLine(): Command {
  return commandWith('review-deep')
    .description(ABOUT)
    .version(versionOf())
    .helpOption('-h, --help', 'show this help')
    .action(refuseClashes)
    .addHelpText('after', EXIT_CODES);
}

/** The flags that choose a model. */
export const MODEL_FLAGS = [
  'provider',
  'model',
  'modelId',
  'fallbackModel',
  'contextSize',
  'prices',
  'maxCost',
];

/** Those, and the flags that a hook or a server gives to each of its reviews. */
export const REVIEW_FLAGS = [
  ...MODEL_FLAGS,
  'mode',
  'modelOverrides',
  'nitThreshold',
  'lint',
  'outputDir',
  'retryDelay',
  'cache',
];

/** A command with the flags of these settings, or of all. */
export function commandWith(name: string, settings?: string[]): Command {
  const command = new Command(name).showHelpAfterError(`Run ${name} --help for the options.`).exitOverride();
  for (const [setting, row] of commonFirst(COMMAND, SETTINGS))
    if (row.flag && (settings?.includes(setting) ?? true))
      command.addOption(
        optionOf(setting, row.flag, row).helpGroup(settings ? 'Options:' : groupOf(setting, row)),
      );
  return settings ? command : command.optionsGroup('More options:');
}

function groupOf(name: string, { isCommon }: Setting): string {
  if (isCommon) return 'Common options:';
  if (name in RUNTIME || name === 'reviewers') return 'Reviewing the running app:';
  return MODEL_FLAGS.includes(name) || /^(localStyle|modelOverrides|retryDelay)/.test(name)
    ? 'Models:'
    : 'More options:';
}

function optionOf(
  name: string,
  flag: string,
  { schema, description, default: usual, variable }: Setting,
): Option {
  const option = new Option(flag, description);
  option.attributeName = () => name;
  if (variable && process.env[variable]) option.env(variable);
  if (variable) option.description += ` Also: ${variable}.`;
  if (option.negate)
    option.description = `Do not ${description.replace(/^./, (first) => first.toLowerCase())}`;
  if (option.optional) return option.argParser(numberOf);
  if (!option.required) return option;
  if (schema instanceof z.ZodRecord) option.description += ' Repeatable.';
  // A setting's default is only shown: as a value, it would win over the team's config.
  else if (name in COMMAND) option.default(usual);
  else if (usual !== undefined && usual !== 0) option.description += ` Default: ${JSON.stringify(usual)}.`;
  if (schema instanceof z.ZodEnum) return option.choices(schema.options.map(String));
  return option.argParser((text, earlier?: object) => {
    const { data, error } = schema.safeParse(valueOf(text, schema, earlier));
    if (error) throw new InvalidArgumentError(`${error.issues[0]?.message.replace(/^use/, 'Use')}.`);
    return data as object;
  });
}

function numberOf(text: string): number {
  const number = pullNumberIn(text);
  if (!number) throw new InvalidArgumentError("Use a pull request's number.");
  return number;
}

function valueOf(text: string, schema: z.ZodType, earlier?: object): unknown {
  if (schema instanceof z.ZodNumber) return text.trim() ? Number(text) : NaN;
  if (!(schema instanceof z.ZodRecord)) return text;
  // A missing side is kept as empty, so that the engine's error can list the repository's own lenses.
  const [name = '', ...value] = text.split('=');
  return { ...earlier, [name.trim()]: value.join('=').trim() };
}

export async function requestOf(options: Options, folder = process.cwd()): Promise<ReviewRequest> {
  const given: Record<string, unknown> = {
    ...options,
    runtime: runtimeOf(options),
    outputDir: options.outputDir && resolve(options.outputDir),
    cacheDir: options.cache ? defaultCacheDir() : undefined,
  };
  return requestFrom(
    { folder, scope: await scopeOf(options.diff ?? 'staged', folder) },
    (name) => given[name],
  );
}

function runtimeOf(options: Record<string, unknown>): Given<typeof RUNTIME> {
  return valuesOf(RUNTIME, (name) => options[name]);
}

function refuseClashes(options: Options, command: Command): void {
  const isOfFindings = ['findings', 'sarif', 'code-scanning'].includes(options.format ?? '');
  if (
    [options.dryRun, options.fix, options.prove, options.post].filter((job) => job !== undefined).length > 1
  )
    command.error(
      'error: --dry-run, --fix, --prove and --post cannot be used with each other. Give one of them.',
    );
  if (options.dryRun && isOfFindings)
    command.error(
      'error: a dry run has no findings to write as SARIF or as a list. Use --format markdown or json.',
    );
  if (options.testCmd !== undefined && !options.prove)
    command.error('error: --test-cmd goes with --prove, as in --prove ID --test-cmd "node --test {file}".');
  if (options.prove && isOfFindings) command.error('error: a proof is written as markdown or json.');
  if ((options.reviewers ?? 'code') === 'code' && Object.values(runtimeOf(options)).some(Boolean))
    command.error('error: the options for running the app need --reviewers runtime or --reviewers full.');
  if (options['localStyle.model'] && !options['localStyle.url'])
    command.error('error: --local-style-model needs --local-style-url.');
}
