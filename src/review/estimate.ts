import { groupBy, sum } from '../base/collections';
import { estimateTokens } from '../base/text';
import { renderMaterial } from '../context/material';
import { readWithoutModel } from '../lenses/read';
import { NO_USAGE } from '../model/model';
import { costOf } from '../model/prices';
import type { Tier } from '../model/tiers';
import type { Prepared } from './prepare';

// A typical review. The spend limit rests on worst cases instead, in model/spend.ts.
const SHARED_PROMPT_TOKENS = 3000;
const TASK_TOKENS = 2000;
const REPLY_TOKENS = 2000;
const VERIFIERS = 2;

/** The likely cost in US dollars, or null when a model's price is unknown. */
export function estimateCost(
  { context, catalog, routing }: Prepared,
  modelId: (tier: Tier) => string,
): number | null {
  const { runs } = readWithoutModel(catalog.lenses, context.partitions, routing);
  const costs = [...groupBy(runs, ({ partition }) => partition)].flatMap(([partition, lenses]) => {
    const prefix = SHARED_PROMPT_TOKENS + estimateTokens(renderMaterial(partition));
    const tiers = [...lenses.map(({ lens }) => lens.tier), ...Array<Tier>(VERIFIERS).fill('sonnet')];
    return tiers.map((tier, i) => {
      const cached = tiers.indexOf(tier) === i ? { cacheWrite: prefix } : { cacheRead: prefix };
      return costOf(modelId(tier), { ...NO_USAGE, ...cached, input: TASK_TOKENS, output: REPLY_TOKENS });
    });
  });
  return costs.every((cost) => cost !== undefined) ? sum(costs) : null;
}
