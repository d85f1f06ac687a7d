import '../base/zod';
import * as z from 'zod';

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
