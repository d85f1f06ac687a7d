import { plural } from '../../base/text';
import type { Audit } from '../../report/audit';

/** What some reviews cost, and how many of the candidates that went to the verifier it refuted. */
export function trendOf(audits: Audit[]): string[] {
  const sum = (part: (audit: Audit) => number | null | undefined): number =>
    audits.reduce((total, audit) => total + (part(audit) ?? 0), 0);
  const cost = sum(({ usage }) => usage.cost_usd);
  const unpriced = audits.filter(({ usage }) => usage.cost_usd === null).length;
  const sent = sum(({ gates }) => gates.claim?.sent);
  const refuted = sum(({ gates }) => gates.claim?.refuted);
  const dollars = cost > 0 && cost < 0.005 ? 'under $0.01' : `$${cost.toFixed(2)}`;
  return [
    unpriced === audits.length
      ? 'cost unknown'
      : dollars + (unpriced > 0 ? ` and ${plural(unpriced, 'review')} of unknown cost` : ''),
    ...(sent > 0 ? [`${refuted} of ${sent} refuted`] : []),
  ];
}
