import type { TokenUsage } from './model';

/** US dollars per million tokens, in and out. The API does not publish prices, so costs are estimates. */
const PRICES: Record<string, [input: number, output: number]> = {
  'claude-haiku-5-5': [0.1, 0.5],
  'claude-sonnet-5-6': [2, 10],
  'claude-opus-5-6': [4, 20],
  'claude-haiku-4-5-20251001': [1, 5],
  'claude-haiku-4-5': [1, 5],
  'claude-sonnet-4-6': [3, 15],
  'claude-opus-4-7': [5, 25],
};

/** Input tokens, weighted by what they cost against plain input. */
export function billedInput({ input, cacheRead, cacheWrite }: TokenUsage): number {
  return input + 1.25 * cacheWrite + 0.1 * cacheRead;
}

/** Undefined for a model with no known price. */
export function costOf(modelId: string, usage: TokenUsage): number | undefined {
  if (!Object.hasOwn(PRICES, modelId)) return undefined;
  const [input = 0, output = 0] = PRICES[modelId] ?? [];
  const isLongPrompt =
    modelId === 'claude-haiku-5-5' && usage.input + usage.cacheRead + usage.cacheWrite > 100_000;
  return ((isLongPrompt ? 5 : 1) * (billedInput(usage) * input + usage.output * output)) / 1e6;
}
