import '../base/zod';
import * as z from 'zod';
import { defined } from '../base/collections';
import { globMatcher } from '../base/globs';
import { TIERS } from '../model/tiers';

export const MODES = ['quick', 'standard', 'deep'] as const;
export type Mode = (typeof MODES)[number];

const positive = z.number().int().positive();

export const budgetsSchema = z.strictObject({
  lenses: positive.describe('Lenses per partition. It limits only soft triggers and escalations.'),
  findingsPerLens: positive.describe('Nits and FYIs kept per lens, most severe first. Blocks have no limit.'),
  singleVerifiers: z
    .number()
    .int()
    .nonnegative()
    .describe('Candidates that get a verifier of their own; the rest share calls.'),
  findingsShown: positive.describe('Findings shown unfolded. A Block is never folded.'),
  requestsInFlight: positive.describe('Requests open at once.'),
  replyTokens: positive.describe('The length of one reply, thinking included.'),
  partitionTokens: positive.describe('The size of diff above which a change is split.'),
  contextTokens: z.number().int().nonnegative().describe('Related code sent with each partition.'),
  costUsd: z.number().positive().describe('The spend limit of one review, in US dollars.'),
  tokens: positive.describe('The spend limit of one review in tokens, for models with no known price.'),
});
export type Budgets = z.infer<typeof budgetsSchema>;

export const DEFAULT_BUDGETS: Budgets = {
  lenses: 8,
  findingsPerLens: 5,
  singleVerifiers: 10,
  findingsShown: 10,
  requestsInFlight: 8,
  replyTokens: 16_000,
  partitionTokens: 60_000,
  contextTokens: 24_000,
  costUsd: 5,
  tokens: 3_000_000,
};

export const DEFAULT_NIT_THRESHOLD = 3;

const lensChoices = z
  .record(
    z.string(),
    z.union([z.boolean(), z.enum(TIERS)], { error: `expected true, false, ${TIERS.join(', ')}` }),
  )
  .describe('By lens id: true always runs it, false never does, and a tier sets its model.');
export type LensChoices = z.infer<typeof lensChoices>;

const pathSettings = {
  exclude: z.array(z.string()).optional().describe('Globs of files whose text is not reviewed.'),
  mode: z.enum(MODES).optional(),
  lenses: lensChoices.optional(),
  nitThreshold: positive.optional().describe('This many confirmed Nits make the verdict NEEDS-WORK.'),
};

/** `.review/config.json`. It has no key for an endpoint, a key, a command or a place to write, and allows no others. */
export const teamConfigSchema = z.strictObject({
  $schema: z.string().optional(),
  ...pathSettings,
  budgets: budgetsSchema.partial().optional(),
  overrides: z
    .array(z.strictObject({ paths: z.array(z.string()).min(1), ...pathSettings }))
    .optional()
    .describe('Settings for the files that match `paths`. A later override wins.'),
});
export type TeamConfig = z.infer<typeof teamConfigSchema>;

export interface Settings {
  mode: Mode;
  lenses: LensChoices;
  nitThreshold: number;
  budgets: Budgets;
}

export function exclusionOf(team: TeamConfig, userGlobs: string[] = []): (path: string) => boolean {
  const everywhere = globMatcher([...(team.exclude ?? []), ...userGlobs]);
  const scoped = (team.overrides ?? []).map(({ paths, exclude = [] }) => [
    globMatcher(paths),
    globMatcher(exclude),
  ]);
  return (path) => everywhere(path) || scoped.some((matchers) => matchers.every((matches) => matches(path)));
}

/** The user's choices win over the team's. Where overrides make the changed files differ, the strictest applies. */
export function settingsFor(
  paths: string[],
  team: TeamConfig,
  user: { mode?: Mode; nitThreshold?: number; budgets?: Partial<Budgets> },
): Settings {
  const overrides = (team.overrides ?? []).map((override) => ({
    ...override,
    matches: globMatcher(override.paths),
  }));
  const perFile = (paths.length > 0 ? paths : ['']).map((path) => {
    const layers = [team, ...overrides.filter(({ matches }) => matches(path))];
    return {
      mode: layers.findLast(({ mode }) => mode)?.mode ?? 'standard',
      nitThreshold:
        layers.findLast(({ nitThreshold }) => nitThreshold)?.nitThreshold ?? DEFAULT_NIT_THRESHOLD,
      lenses: Object.assign({}, ...layers.map(({ lenses }) => lenses)) as LensChoices,
    };
  });
  const lenses: LensChoices = {};
  for (const [id, choice] of perFile.flatMap((file) => Object.entries(file.lenses))) {
    if (choice !== false || perFile.every((file) => file.lenses[id] === false)) lenses[id] ??= choice;
  }
  return {
    mode: user.mode ?? MODES.findLast((mode) => perFile.some((file) => file.mode === mode)) ?? 'standard',
    nitThreshold: user.nitThreshold ?? Math.min(...perFile.map(({ nitThreshold }) => nitThreshold)),
    lenses,
    budgets: { ...DEFAULT_BUDGETS, ...team.budgets, ...defined(user.budgets) },
  };
}
