import type { TokenUsage } from './model';

type Price = [input: number, output: number];

/** By model id, or `*` for any other: `IN/OUT`, in US dollars per million tokens. */
export type StatedPrices = Record<string, string>;
export const PRICE_FORM = /^\d+(\.\d+)?\/\d+(\.\d+)?$/;

/** List prices in US dollars per million tokens. No API publishes them, so costs are estimates. */
const PRICES: Record<string, Price> = {
  'haiku-5-5': [0.1, 0.5],
  'sonnet-5-6': [2, 10],
  'opus-5-6': [4, 20],
  'haiku-4-5': [1, 5],
  'sonnet-4-6': [3, 15],
  'opus-4-7': [5, 25],
};

/** The model behind a cloud's or a gateway's id, such as `us.anthropic.claude-haiku-4-5-20251001-v1:0`. */
function claudeIn(modelId: string): string {
  return /claude-([a-z]+)-(\d)[-.](\d)(?!\d)/i.exec(modelId)?.slice(1).join('-').toLowerCase() ?? '';
}

/** Input tokens, weighted by what they cost against plain input. */
export function billedInput({ input, cacheRead, cacheWrite }: TokenUsage): number {
  return input + 1.25 * cacheWrite + 0.1 * cacheRead;
}

export function allInput({ input, cacheRead, cacheWrite }: TokenUsage): number {
  return input + cacheRead + cacheWrite;
}

/** Undefined for a model with no known price. */
export function costOf(modelId: string, usage: TokenUsage, stated: StatedPrices = {}): number | undefined {
  const at = ([input, output]: Price): number => (billedInput(usage) * input + usage.output * output) / 1e6;
  const statedFor = (id: string): number | undefined =>
    Object.hasOwn(stated, id) ? at(stated[id]?.split('/').map(Number) as Price) : undefined;
  const name = claudeIn(modelId);
  const listed = PRICES[name];
  const surcharge = name === 'haiku-5-5' && allInput(usage) > 100_000 ? 5 : 1;
  return statedFor(modelId) ?? (listed ? surcharge * at(listed) : statedFor('*'));
}
