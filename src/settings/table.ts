import '../base/zod';
import * as z from 'zod';
import { isHttpUrl } from '../base/text';
import { PRICE_FORM } from '../model/prices';
import { PROVIDERS, providersIn } from '../model/providers/list';
import { DEFAULT_MODEL_IDS, TIERS, type Tier } from '../model/tiers';
import { MODES, REVIEWERS } from './choices';
import { schemaOf, setting, type Filled, type Given, type Setting } from './setting';

// Every setting, once. Types, flags and validation follow from a row; `npm run generate` writes the rest.

const text = z.string();
const onOff = z.boolean();
const count = (least: number): z.ZodInt => z.int(`use a whole number from ${least}`).min(least);
const seconds = (least: number, most: number): z.ZodNumber =>
  z.number(`use seconds from ${least} to ${most}`).min(least).max(most);
const dollars = z.number('use an amount above 0, such as 0.50').positive();
const USES = {
  haiku: 'the small model, for sorting a change and for style',
  sonnet: 'the usual model, for most lenses and the verifier',
  opus: 'the largest model, for the lenses that you give it to',
};

const modelOf = (tier: Tier): Setting<string> =>
  setting(
    text,
    `The model id of the ${tier} tier: ${USES[tier]}. Unless you set it, each provider has its own.`,
    {
      default: DEFAULT_MODEL_IDS[tier],
      editor: 'resource',
    },
  );

export const BUDGETS = {
  lenses: setting(count(1), 'Lenses for each part of a change. Only optional ones are left out for it.', {
    default: 8,
  }),
  findingsPerLens: setting(
    count(1),
    'A limit on the Nits and FYIs of one lens in one part. The rest are set aside.',
  ),
  singleVerifiers: setting(count(0), 'Findings verified one by one, worst first; the rest share requests.', {
    default: 0,
  }),
  findingsShown: setting(count(1), 'Findings shown unfolded. A Block is never folded.', { default: 10 }),
  requestsInFlight: setting(count(1), 'Requests open at once.', { default: 8 }),
  replyTokens: setting(count(1), 'The length of one reply, thinking included.', { default: 16_000 }),
  partitionTokens: setting(
    count(1),
    'The size of diff, in tokens, above which a change is split into parts.',
    { default: 60_000 },
  ),
  contextTokens: setting(count(0), 'Code beyond the changed lines that is sent with each part, in tokens.', {
    default: 24_000,
  }),
  costUsd: setting(dollars, 'The spend limit of one review, in US dollars.', { default: 5 }),
  tokens: setting(count(1), 'The spend limit of one review in tokens, for models with no known price.', {
    default: 3_000_000,
  }),
};
export type Budgets = Filled<typeof BUDGETS>;

/** How a review judges. */
export const POLICY = {
  mode: setting(
    z.enum(MODES),
    'How deep a review goes. Deeper takes longer and costs more. An agent as the model starts at quick.',
    {
      default: 'standard',
      editor: 'resource',
      flag: '--mode <mode>',
      isCommon: true,
      team: 'path',
      strictest: (modes) => MODES.findLast((mode) => modes.includes(mode)) ?? 'standard',
    },
  ),
  specialists: setting(
    onOff,
    'Also run the optional lenses, such as performance, that the change would not call for.',
    {
      default: false,
      editor: 'resource',
      flag: '--specialists',
    },
  ),
  thorough: setting(onOff, 'Add a lens that tries to break the change.', {
    default: false,
    editor: 'resource',
    flag: '--thorough',
  }),
  exclude: setting(z.array(text), 'Globs of files to leave out, as in `.gitignore`, such as `vendor/**`.', {
    isCommon: true,
    default: [],
    editor: 'resource',
    team: 'path',
  }),
  nitThreshold: setting(count(1), 'How many confirmed Nits (smaller problems) fail a review.', {
    default: 3,
    editor: 'resource',
    flag: '--nit-threshold <n>',
    team: 'path',
    strictest: (thresholds) => Math.min(...thresholds),
  }),
  maxCost: setting(dollars, `${BUDGETS.costUsd.description} When set, it wins over the \`costUsd\` budget.`, {
    default: BUDGETS.costUsd.default,
    editor: 'resource',
    flag: '--max-cost <usd>',
    isCommon: true,
  }),
  prices: setting(
    z.record(
      text,
      z
        .string()
        .regex(PRICE_FORM, 'use ID=IN/OUT, in US dollars per million tokens, such as my-model=2.5/10'),
    ),
    'The price of a model id, as `IN/OUT` in US dollars per million tokens. The id `*` is any model with no known price.',
    { default: {}, editor: 'machine', flag: '--price <id=in/out>' },
  ),
  budgets: setting(schemaOf(BUDGETS), 'Limits on the size of a review.', {
    default: {},
    editor: 'resource',
    team: 'repository',
  }),
  lenses: setting(
    z.record(text, z.union([onOff, z.enum(TIERS)], `use true, false, ${TIERS.join(', ')}`)),
    'By lens id: true always runs it, false never does, and a tier sets its model.',
    { team: 'path' },
  ),
  // A wrong tier is refused where the lenses are known, so that the error can list them too.
  modelOverrides: setting(
    z.record(text, text.meta({ enum: [...TIERS] })),
    `The model tier of a lens (${TIERS.join(', ')}), by lens id.`,
    { default: {}, editor: 'resource', flag: '--model-override <lens=tier>' },
  ),
  lint: setting(onOff, "Run the repository's eslint, ruff and mypy first. Their configs run code.", {
    flag: '--lint',
  }),
  leastMode: setting(
    z.enum(MODES),
    'Deepens a review whose mode is shallower. It is all the say that an agent has.',
  ),
  onlyLens: setting(text, 'Run this lens alone, as the later rounds of review and fix do.'),
};
export type Policy = Given<typeof POLICY>;

/** The app that a runtime review starts, in the user's own words: never a model's or a reviewed file's. */
export const RUNTIME = {
  url: setting(text, 'The page that a runtime review opens.', { flag: '--url <url>' }),
  startCommand: setting(text, 'Starts the app, at the repository root.', { flag: '--start-cmd <command>' }),
  startTimeoutSeconds: setting(seconds(1, 1800), 'How long the app may take to listen.', {
    default: 60,
    flag: '--start-timeout <seconds>',
  }),
  probeTimeoutSeconds: setting(z.number().positive(), 'How long the check for a login gate waits.', {
    default: 10,
  }),
  force: setting(onOff, 'Skip the check for a login gate.', { flag: '--force-runtime' }),
  browserPath: setting(
    text,
    'The Chrome, Edge or Chromium program for a runtime review. Without it, an installed one is found. None is ever downloaded.',
    { editor: 'machine', flag: '--browser <path>' },
  ),
  exerciseScript: setting(text, 'A script of yours that uses the page, such as to log in.', {
    flag: '--exercise <file>',
  }),
};
export type RuntimeOptions = Given<typeof RUNTIME> & { url: string; startCommand: string };

/** What a review looks at, and holds it against. */
export const TARGET = {
  intent: setting(text, 'What the change is meant to do.', { flag: '--prompt <text>', isCommon: true }),
  planStep: setting(text, 'Check against a step of a plan: `<path>:<id>`, such as `docs/plan.md:3`.', {
    editor: 'resource',
    flag: '--plan-step <path:id>',
  }),
  priorSidecar: setting(
    text,
    "An earlier audit file. A point that was merged into another lens's finding there, and is raised again, becomes a Nit of its own.",
    {
      flag: '--prior-sidecar <file>',
    },
  ),
  reviewers: setting(z.enum(REVIEWERS), 'Read the code, run the app, or both.', {
    default: 'code',
    flag: '--reviewers <what>',
  }),
  runtime: setting(schemaOf(RUNTIME), 'The app, unless `reviewers` is `code`.'),
};

/** Where a review runs. */
export const ENVIRONMENT = {
  outputDir: setting(
    text,
    'Where audit files are written, in place of `.review-deep` at the repository root. In the editor, a relative path starts at that root.',
    { editor: 'machine', flag: '--output-dir <dir>' },
  ),
  retryDelay: setting(seconds(0, 3600), 'Seconds to wait before a failed request is tried again.', {
    default: 30,
    editor: 'resource',
    flag: '--retry-delay <seconds>',
  }),
  fallbackModel: setting(text, 'The id of a model that answers what another one declines.', {
    editor: 'machine',
    flag: '--fallback-model <id>',
  }),
  contextSize: setting(
    count(0),
    "The model's context size in tokens, where its server does not say. A change is read in parts that fit.",
    { default: 0, editor: 'machine', flag: '--context-size <tokens>' },
  ),
  cacheDir: setting(text, 'Where replies are cached. Without it, they are not.'),
  gitPath: setting(text, 'The git program, in place of the one on PATH.'),
};

const providers = z.enum([...providersIn('editor'), 'none']).meta({
  enumDescriptions: [
    ...providersIn('editor').map((name) => PROVIDERS[name].about),
    'The local checks alone. Nothing leaves the machine.',
  ],
});
const providerOptions = Object.values(PROVIDERS).flatMap(({ options = {} }) =>
  Object.entries(options).map(
    ([name, { about, variable }]) =>
      [name, setting(text, `${about} When empty: \`${variable}\`.`, { editor: 'machine' })] as const,
  ),
);
const openings = z.enum(['unlessPass', 'always', 'never']).meta({
  enumDescriptions: [
    'When a review ends in anything but PASS.',
    'After every review.',
    'Only when you ask for it.',
  ],
});

/** What the shells act on themselves. */
const SHELL = {
  provider: setting(providers, 'Where reviews get their model. **Review Deep: Choose a model** sets this.', {
    default: 'anthropic',
    isCommon: true,
    editor: 'machine',
  }),
  model: setting(text, 'One model id for every tier. It wins over the three under `reviewDeep.models`.', {
    editor: 'machine',
  }),
  languageModel: setting(text, 'With the `vscode` provider, the model for every tier, as `<vendor>/<id>`.', {
    editor: 'machine',
  }),
  askAboveRequests: setting(
    count(0),
    "With one of Copilot's models, ask before a review that will probably take more requests than this.",
    { default: 0, editor: 'machine' },
  ),
  'models.haiku': modelOf('haiku'),
  'models.sonnet': modelOf('sonnet'),
  'models.opus': modelOf('opus'),
  ...Object.fromEntries(providerOptions),
  'localStyle.url': setting(
    text.refine(isHttpUrl, 'use an http or https URL, such as http://localhost:11434'),
    'A local Anthropic-compatible server for the style lens alone. It never gets your key, and its findings never block.',
    { editor: 'machine', flag: '--local-style-url <url>' },
  ),
  'localStyle.model': setting(text, 'The model id to ask the local style server for.', {
    editor: 'machine',
    flag: '--local-style-model <id>',
  }),
  cache: setting(onOff, 'Reuse the earlier answers for unchanged code, which are cached on disk.', {
    default: true,
    editor: 'resource',
    flag: '--no-cache',
  }),
  openReport: setting(openings, 'When the report opens by itself. It never takes focus.', {
    default: 'unlessPass',
    isCommon: true,
    editor: 'resource',
  }),
};

export const SETTINGS = { ...POLICY, ...TARGET, ...SHELL, ...ENVIRONMENT, ...RUNTIME };
