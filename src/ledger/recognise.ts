import { isAlive, membersOf, type Finding } from '../findings/finding';
import { isSameAsEarlier } from '../findings/same';
import { asRepeat, isDismissed, isStandingBlock, type Earlier } from './earlier';

// Before the verifiers: which of a review's findings are earlier ones, and which earlier ones join them.

const isNote = (one: Earlier): boolean => one.finding.severity === 'FYI' && !isDismissed(one);
const mayRecur = ({ due, isIntact }: Earlier): boolean => isIntact || due !== 'resolve';

/** The earlier findings that code can tell are raised again. A dismissal must fit every claim, lest it hide one. */
export function recognise(findings: Finding[], earlier: Earlier[]): Map<Finding, string> {
  const known = new Map<Finding, string>();
  const left = new Set(earlier.filter(mayRecur).sort((a, b) => Number(b.isIntact) - Number(a.isIntact)));
  // Of several that an earlier finding stood for, the one whose words it kept takes its id.
  const titles = new Set(earlier.map(({ finding }) => finding.title));
  const rightOf = (finding: Finding): number =>
    2 * Number(isAlive(finding)) + Number(titles.has(finding.title));
  for (const finding of findings.toSorted((a, b) => rightOf(b) - rightOf(a))) {
    const claims = membersOf(finding).map((member) => ({
      ...member,
      place: finding.place,
      quote: finding.quote,
    }));
    const match = [...left].find((one) => {
      const isSame = (claim: Finding): boolean => isSameAsEarlier(claim, one.finding) === 'yes';
      // Nothing can hide behind an FYI, so its code and category are enough.
      if (isNote(one) && finding.severity === 'FYI' && finding.id === one.finding.id) return true;
      if (finding.finder.certain) return isSame(finding);
      if (one.hasTwins) return false;
      return isDismissed(one) ? claims.every(isSame) : isAlive(finding) && claims.some(isSame);
    });
    if (match && left.delete(match)) known.set(finding, match.finding.id);
  }
  return known;
}

/** The findings with what their earlier selves had, and then the earlier ones that must be asked about or kept. */
export function withEarlier(
  findings: Finding[],
  earlier: Earlier[],
  isVerified: (finding: Finding) => boolean,
): Finding[] {
  const repeated = findings.map((finding) => {
    const one = earlier.find((other) => other.finding.id === finding.id);
    if (!one) return finding;
    // A lens that now thinks less of a Block does not lower it. Only a verifier can.
    const staysBlock = isStandingBlock(one) && !finding.finder.certain && !isVerified(finding);
    const finder = { ...finding.finder, ...(isStandingBlock(one) && { ceiling: undefined, stands: true }) };
    // A review that checks no Nits does not undo an earlier check of the same code.
    const { confidence, grade, ruling, severity } = one.finding;
    const staysChecked =
      one.isIntact &&
      severity === 'Nit' &&
      finding.severity === 'Nit' &&
      !finding.finder.certain &&
      !isVerified(finding);
    const kept = staysBlock
      ? ({ severity: 'Block' } as const)
      : staysChecked && { confidence, grade, ruling };
    return asRepeat({ ...finding, finder, ...kept }, one);
  });
  const carried = earlier
    .filter(
      ({ finding, due }) =>
        (due === 'verify' || due === 'keep') && !findings.some(({ id }) => id === finding.id),
    )
    .map(({ finding, due }): Finding =>
      due === 'keep'
        ? { ...finding, finder: { ...finding.finder, carried: 'keep' } }
        : {
            ...finding,
            finder: {
              lens: finding.finder.lens,
              source: finding.finder.source === 'model' ? 'carried' : finding.finder.source,
              carried: 'verify',
              stands: finding.severity === 'Block',
            },
            ruling: undefined,
          },
    );
  return [...repeated, ...carried];
}

/** The earlier findings that only a verifier can tell from this one. */
export function rivalsOf(finding: Finding, earlier: Earlier[]): Finding[] {
  const isKnown = earlier.some((one) => one.finding.id === finding.id);
  if (finding.finder.certain || (isKnown && finding.finder.carried !== 'verify')) return [];
  return earlier
    .filter((one) => one.finding.id !== finding.id && mayRecur(one) && !isNote(one))
    .map((one) => one.finding)
    .filter((other) => isSameAsEarlier(finding, other) !== 'no');
}
