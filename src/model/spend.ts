import { sum, unique } from '../base/collections';
import { ModelFailure } from './failure';
import type { TokenUsage } from './model';
import { billedInput, costOf, type StatedPrices } from './prices';
import type { Tier } from './tiers';

export interface SpendLimit {
  costUsd: number;
  /** For models with no known price. */
  tokens: number;
  prices?: StatedPrices;
}

export interface Spent extends TokenUsage {
  requests: number;
  /** Null when a model's price is unknown. */
  costUsd: number | null;
  models: string[];
}

/** A request that is likely to be made. */
export interface Planned {
  tier: Tier;
  usage: TokenUsage;
  /** With its rounds of look-ups. */
  requests: number;
}

/** How much of the limit some usage takes, from 0. */
export function shareOf(modelId: string, usage: TokenUsage, limit: SpendLimit): number {
  const cost = costOf(modelId, usage, limit.prices);
  return cost === undefined ? (billedInput(usage) + usage.output) / limit.tokens : cost / limit.costUsd;
}

/** Keeps a review under its spend limit by holding each request's worst case until its real cost is known. */
export class Spend {
  private readonly settled: { modelId: string; usage: TokenUsage }[] = [];
  /** The share of the limit that is spent, and that each request in flight may still spend. */
  used = 0;
  private readonly held = new Map<Promise<void>, number>();

  /** No request starts once only this share of the limit is left. */
  kept = 0;

  constructor(readonly limit: SpendLimit) {}

  /** Counts what was spent before this session. */
  startFrom(modelId: string, { usd, tokens }: { usd: number; tokens: number }): void {
    const isPriced = costOf(modelId, this.total(), this.limit.prices) !== undefined;
    this.used = isPriced ? usd / this.limit.costUsd : tokens / this.limit.tokens;
  }

  /** Waits for room, and returns the function that settles the request. Throws when there will be none. */
  async reserve(modelId: string, worstCase: TokenUsage): Promise<(usage: TokenUsage) => void> {
    const share = shareOf(modelId, worstCase, this.limit);
    while (this.used + sum([...this.held.values()]) + share > 1) {
      if (this.held.size === 0) throw this.refusal(modelId);
      await Promise.race(this.held.keys());
    }
    if (this.used > 1 - this.kept) throw this.refusal(modelId);
    let release: () => void;
    const hold = new Promise<void>((resolve) => (release = resolve));
    this.held.set(hold, share);
    return (usage) => {
      this.settled.push({ modelId, usage });
      this.used += shareOf(modelId, usage, this.limit);
      this.held.delete(hold);
      release();
    };
  }

  total(): Spent {
    const tokens = (kind: keyof TokenUsage): number => sum(this.settled.map(({ usage }) => usage[kind]));
    const costs = this.settled.map(({ modelId, usage }) => costOf(modelId, usage, this.limit.prices));
    return {
      requests: this.settled.length,
      input: tokens('input'),
      output: tokens('output'),
      cacheRead: tokens('cacheRead'),
      cacheWrite: tokens('cacheWrite'),
      costUsd: costs.every((cost) => cost !== undefined) ? Number(sum(costs).toFixed(6)) : null,
      models: unique(this.settled.map(({ modelId }) => modelId)).sort(),
    };
  }

  private refusal(modelId: string): ModelFailure {
    const { costUsd, tokens, prices } = this.limit;
    return costOf(modelId, this.total(), prices) === undefined
      ? new ModelFailure('budget', {
          detail: `the next request could pass ${tokens} tokens`,
          remedy: 'Raise `tokens` in the budgets, or review fewer files.',
          hint: '',
        })
      : new ModelFailure('budget', { detail: `the next request could pass USD ${costUsd}` });
  }
}
