import { heedCancel } from '../base/cancellable';
import { sum, unique } from '../base/collections';
import { listNames, plural } from '../base/text';
import { readingJob } from '../finders/lenses';
import { KEPT_FOR_VERIFIERS, readingOf, restOf } from '../lenses/forecast';
import type { ModelAccess } from '../lenses/run-lens';
import { allInput, costOf } from '../model/prices';
import { shareOf, type Planned } from '../model/spend';
import type { Tier } from '../model/tiers';
import type { Prepared } from './prepare';

export interface Estimate {
  /** The likely cost in US dollars. Null when a model's price is unknown. */
  usd: number | null;
  /** With their rounds of look-ups. */
  requests: number;
  /** In and out, cached or not. */
  tokens: number;
  /** The files that the spend limit will probably leave unread. */
  unread: string[];
}

/** With `models`, replies that are already cached cost nothing. */
export async function estimate(
  prepared: Prepared,
  ids: Record<Tier, string>,
  models?: ModelAccess,
): Promise<Estimate> {
  const { context, catalog, settings } = prepared;
  const job = readingJob({ ...prepared, onLens: () => undefined });
  const limit = { ...settings.budgets, prices: settings.prices };
  const share = (planned: Planned[]): number =>
    sum(planned.map(({ tier, usage }) => shareOf(ids[tier], usage, limit)));
  const lenses: Planned[] = [];
  const rest: Planned[] = [];
  const unread: string[] = [];
  for (const partition of context.partitions) {
    await heedCancel();
    const own = await readingOf(partition, job, catalog, models);
    if (own.length === 0) continue;
    const fits = lenses.length === 0 || share([...lenses, ...own]) <= 1 - KEPT_FOR_VERIFIERS;
    if (fits && unread.length === 0) {
      lenses.push(...own);
      rest.push(restOf(partition));
    } else unread.push(...partition.files.map(({ path }) => path));
  }
  const all = [...lenses, ...rest];
  const costs = all.map(({ tier, usage }) => costOf(ids[tier], usage, settings.prices));
  return {
    usd: costs.every((cost) => cost !== undefined) ? sum(costs) : null,
    requests: sum(all.map(({ requests }) => requests)),
    tokens: sum(all.map(({ usage }) => allInput(usage) + usage.output)),
    unread: unique(unread),
  };
}

/** Undefined when the whole change will probably be read. */
export function unreadWarning({ unread }: Estimate, isCached: boolean): string | undefined {
  if (unread.length === 0) return undefined;
  const remedy = isCached ? 'Raise the limit, or retry afterwards to go on from there.' : 'Raise the limit.';
  return `The spend limit will probably leave ${plural(unread.length, 'file')} unread: ${listNames(unread)}. The riskiest are read first. ${remedy}`;
}
