import type { Repository } from '../change/repository';
import type { Deferral, Tick } from '../findings/deferrals';
import { loadDeferral, storeDeferral } from '../report/audit-finding';
import type { Review } from '../report/review';
import { updateLedger, type Ledger } from './ledger';
import type { Present } from './present';
import { textNameIn } from './texts';

// What people made of UAT items.

export function withTicks(review: Review, ledger?: Ledger): Review {
  const tickOf = (deferral: Deferral): Tick | undefined =>
    ledger?.ticks.find(({ key }) => key === keyOf(deferral, review))?.result;
  return {
    ...review,
    deferrals: review.deferrals.map((deferral) => ({ ...deferral, tick: tickOf(deferral) })),
  };
}

function keyOf({ id, tickedAs }: Deferral, review: Review): string {
  return tickedAs ?? `${review.review_id}:${id}`;
}

export async function setTick(
  repository: Repository,
  review: Review,
  deferral: Deferral,
  result?: Tick,
): Promise<void> {
  const key = keyOf(deferral, review);
  const text = deferral.place && textNameIn(review, deferral.place.file);
  await updateLedger(repository, (ledger) => {
    ledger.ticks = ledger.ticks.filter((other) => other.key !== key);
    if (result)
      ledger.ticks.push({
        key,
        result,
        item: storeDeferral(deferral),
        text,
        fingerprint: review.scope.fingerprint,
      });
  });
}

/** The ticked items whose code is in this change as it was. */
export async function tickedDeferrals({ ticks }: Ledger, present: Present): Promise<Deferral[]> {
  const each = ticks.map(async ({ key, result, item, text, fingerprint }): Promise<Deferral[]> => {
    const deferral = { ...loadDeferral(item), tickedAs: key, tick: result };
    if (fingerprint === present.snapshot.fingerprint) return [deferral];
    const { place } = deferral;
    if (!place || !present.sources.changeOf(present.pathNow(place.file))) return [];
    const found = await present.find({ place }, text);
    return found?.lines === 'same' && present.isInChange(found) ? [{ ...deferral, place: found.place }] : [];
  });
  return (await Promise.all(each)).flat();
}
