import { sum } from '../base/collections';
import { estimateTokens } from '../base/text';
import type { Partition } from '../context/gather';
import { NO_USAGE } from '../model/model';
import type { Planned } from '../model/spend';
import type { Catalog } from './catalog';
import type { ReadingJob } from './read';
import { route } from './route';
import { isRemembered, materialFor, textOf, type ModelAccess } from './run-lens';
import { tasksOf } from './task';

// A typical review, as docs/measurements.md describes it. The spend limit rests on worst cases instead.
const SHARED_PROMPT_TOKENS = 3000;
const LOOK_UP_TOKENS = 4000;
const REPLY_TOKENS = 2500;

/** The share of the spend limit that lenses leave for the verifiers. */
export const KEPT_FOR_VERIFIERS = 1 / 3;

/** The likely requests of a part's lenses. With `models`, less those whose replies are cached. */
export async function readingOf(
  partition: Partition,
  { facts, evidence }: Omit<ReadingJob, 'onLens'>,
  catalog: Catalog,
  models?: ModelAccess,
): Promise<Planned[]> {
  const planned: Planned[] = [];
  const routed = route(catalog.lenses, { ...facts, files: partition.files }, undefined);
  for (const { lens } of routed.filter(({ run }) => run)) {
    const prefix = SHARED_PROMPT_TOKENS + estimateTokens(textOf(materialFor(lens, partition)));
    for (const task of tasksOf(lens, catalog, partition, evidence, facts.settings)) {
      if (models && (await isRemembered(models, lens, partition, task))) continue;
      const isFirst = !planned.some(({ tier }) => tier === lens.tier);
      const looksUp = task.cacheUpTo === 'instruction';
      const usage = {
        input: estimateTokens(task.instruction) + (looksUp ? LOOK_UP_TOKENS : 0),
        cacheWrite: isFirst ? prefix : 0,
        cacheRead: prefix * sum([Number(!isFirst), Number(looksUp)]),
        output: REPLY_TOKENS,
      };
      planned.push({ tier: lens.tier, usage, requests: looksUp ? 2 : 1 });
    }
  }
  return planned;
}

/** One verifier with a round of look-ups for each sweep's worth of a part, and the specialists that may be added. */
export function restOf(partition: Partition): Planned {
  const prefix = SHARED_PROMPT_TOKENS + estimateTokens(textOf(partition));
  const lines = sum(partition.units.map(({ size }) => size));
  const requests = 1 + Math.ceil(lines / 400);
  return {
    tier: 'sonnet',
    requests: 2 * requests,
    usage: {
      ...NO_USAGE,
      input: requests * LOOK_UP_TOKENS,
      cacheRead: 2 * requests * prefix,
      output: requests * REPLY_TOKENS,
    },
  };
}
