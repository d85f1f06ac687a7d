import { parsePlace } from '../base/place';
import type { Finding } from './finding';
import { DUPLICATE_PREFIX } from './merge';
import { squash } from './quotes';
import { linesApart } from './similarity';

/** A lens that was folded away last time and insists rises from FYI to Nit. The survivor does not rise. */
export function withPersistentDisagreement(findings: Finding[], prior: Finding[]): Finding[] {
  const demoted = prior.filter(({ rationale }) => rationale.startsWith(DUPLICATE_PREFIX));
  return findings.map((finding) => {
    const standsAlone =
      finding.status === 'open' && !finding.also_flagged_by && finding.claim_check === 'not_run';
    const mayRise =
      finding.severity === 'FYI' &&
      finding.source === 'model' &&
      (finding.status === 'duplicate' || standsAlone);
    if (
      !mayRise ||
      !demoted.some((earlier) => earlier.lens_id === finding.lens_id && isAtSameCode(earlier, finding))
    )
      return finding;
    const rationale = `Persistent disagreement: ${finding.rationale.replace(DUPLICATE_PREFIX, '')}`;
    // Not `verified`, so that one defect never counts twice towards the Nit threshold.
    return { ...finding, severity: 'Nit', status: 'open', confidence: 'likely', rationale };
  });
}

function isAtSameCode(a: Finding, b: Finding): boolean {
  const [first, second] = [squash(a.excerpt), squash(b.excerpt)];
  if (!first || !second) return linesApart(a, b) === 0;
  return (
    parsePlace(a.file_line).file === parsePlace(b.file_line).file &&
    (first.includes(second) || second.includes(first))
  );
}
