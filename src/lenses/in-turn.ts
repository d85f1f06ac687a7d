import { heedCancel } from '../base/cancellable';
import { allEnded, sum } from '../base/collections';
import type { Partition } from '../context/gather';
import { ModelFailure } from '../model/failure';
import type { ModelSession } from '../model/session';
import { shareOf, type Planned } from '../model/spend';
import { KEPT_FOR_VERIFIERS } from './forecast';

/** Few enough that a part's lenses follow its first one while the prompt cache still holds it. */
const PARTS_AT_ONCE = 3;

interface Reader<T> {
  plan: (partition: Partition) => Promise<Planned[]>;
  read: (partition: Partition) => Promise<T>;
  skip: (partition: Partition, why: ModelFailure) => Promise<T>;
}

/** Reads the parts in order. It stops before one that the money will not cover: half a reading is of little use. */
export async function inTurn<T>(
  partitions: Partition[],
  { spend, model, isCached }: ModelSession,
  { plan, read, skip }: Reader<T>,
): Promise<T[]> {
  const results: Promise<T>[] = [];
  /** The parts being read, each with its likely share of the limit. */
  const open = new Map<Promise<unknown>, number>();
  const remedy = isCached
    ? 'Retry to go on from here: what was read is not paid for twice. Or raise the limit.'
    : undefined;
  let hasStopped = false;
  for (const partition of partitions) {
    await heedCancel();
    const planned = partitions.length > 1 ? await plan(partition) : [];
    const share = sum(planned.map(({ tier, usage }) => shareOf(model.ids[tier], usage, spend.limit)));
    const fits = (): boolean =>
      share === 0 || (!hasStopped && spend.used + sum([...open.values()]) + share <= 1 - KEPT_FOR_VERIFIERS);
    while (open.size >= PARTS_AT_ONCE || (open.size > 0 && !fits())) await Promise.race(open.keys());
    if (!fits() && spend.used > 0) {
      hasStopped = true;
      results.push(Promise.resolve(await skip(partition, new ModelFailure('budget', { remedy }))));
      continue;
    }
    const reading = read(partition);
    const ended: Promise<unknown> = Promise.allSettled([reading]).then(() => open.delete(ended));
    open.set(ended, share);
    results.push(reading);
  }
  return allEnded(results);
}
