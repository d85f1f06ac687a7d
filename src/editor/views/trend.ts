import { sum } from '../../base/collections';
import { plural } from '../../base/text';
import type { Review } from '../../report/review';

/** What some reviews cost, and how many of the candidates that went to the verifier it refuted. */
export function trendOf(reviews: Review[]): string[] {
  const cost = sum(reviews.map(({ usage }) => usage.cost_usd ?? 0));
  const unpriced = reviews.filter(({ usage }) => usage.cost_usd === null).length;
  const sent = sum(reviews.map(({ gates }) => gates.claim?.sent ?? 0));
  const refuted = sum(reviews.map(({ gates }) => gates.claim?.refuted ?? 0));
  const dollars = cost > 0 && cost < 0.005 ? 'under $0.01' : `$${cost.toFixed(2)}`;
  return [
    unpriced === reviews.length
      ? 'cost unknown'
      : dollars + (unpriced > 0 ? ` and ${plural(unpriced, 'review')} of unknown cost` : ''),
    ...(sent > 0 ? [`${refuted} of ${plural(sent, 'claim')} disproved`] : []),
  ];
}
