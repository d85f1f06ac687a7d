import { plural } from '../../base/text';
import type { Review } from '../../report/review';

/** What some reviews cost, and how many of the candidates that went to the verifier it refuted. */
export function trendOf(reviews: Review[]): string[] {
  const sum = (part: (review: Review) => number | null | undefined): number =>
    reviews.reduce((total, review) => total + (part(review) ?? 0), 0);
  const cost = sum(({ usage }) => usage.cost_usd);
  const unpriced = reviews.filter(({ usage }) => usage.cost_usd === null).length;
  const sent = sum(({ gates }) => gates.claim?.sent);
  const refuted = sum(({ gates }) => gates.claim?.refuted);
  const dollars = cost > 0 && cost < 0.005 ? 'under $0.01' : `$${cost.toFixed(2)}`;
  return [
    unpriced === reviews.length
      ? 'cost unknown'
      : dollars + (unpriced > 0 ? ` and ${plural(unpriced, 'review')} of unknown cost` : ''),
    ...(sent > 0 ? [`${refuted} of ${plural(sent, 'claim')} disproved`] : []),
  ];
}
