import { distance } from '../base/place';
import { squash } from '../base/text';
import { isOpen, OPEN, type Finding } from './finding';

/** A lens that was folded away last time and insists rises from FYI to Nit. The survivor does not rise. */
export function withPersistentDisagreement(findings: Finding[], prior: Finding[]): Finding[] {
  const demoted = prior.filter(({ status, kind }) => status.is === 'duplicate' && kind === 'code');
  return findings.map((finding) => {
    const survivor = findings.find(({ id }) => id === finding.duplicateOf);
    const isHeard = survivor
      ? isOpen(survivor)
      : isOpen(finding) && finding.alsoBy.length === 0 && !finding.ruling;
    const insists = demoted.some(
      (earlier) => earlier.finder.lens === finding.finder.lens && isAtSameCode(earlier, finding),
    );
    if (finding.severity !== 'FYI' || finding.finder.source !== 'model' || !isHeard || !insists)
      return finding;
    const rationale = `Persistent disagreement: ${finding.rationale}`;
    // Not `verified`, so that one defect never counts twice towards the Nit threshold.
    return { ...finding, severity: 'Nit', status: OPEN, confidence: 'likely', rationale };
  });
}

/** A prior file may come from anywhere, so there is no reviewed text to map by. */
function isAtSameCode(a: Finding, b: Finding): boolean {
  const first = squash(a.quote.excerpt);
  const second = squash(b.quote.excerpt);
  if (!first || !second) return distance(a.place, b.place) === 0;
  return a.place.file === b.place.file && (first.includes(second) || second.includes(first));
}
