import { groupBy, minBy, unique } from '../base/collections';
import { isMoreSevere, SEVERITIES, type Severity } from '../base/severity';
import {
  isAlive,
  isOpen,
  membersOf,
  noted,
  OPEN,
  reasonOf,
  titlesOf,
  withProof,
  type Finding,
} from './finding';
import { isSameAsEarlier } from './same';

// What one review makes of the findings that came before it.

/** A finding of an earlier review, mapped to this review's text. */
export interface Earlier {
  /** Open, or dismissed if a dismissal still covers it. */
  finding: Finding;
  /** The most that its dismissal covers. */
  dismissedUpTo?: Severity;
  /**
   * What this review owes it, unless a finder raises it again. `verify`: ask whether it still holds. `keep`: show it
   * as it was. `resolve`: its code is gone. `list`: name it as not checked. `nothing`: it is another review's.
   */
  due: 'verify' | 'keep' | 'resolve' | 'list' | 'nothing';
  /** Its lines are as they were, so what was attached to it still holds. */
  isIntact: boolean;
  /** It was resolved, or belongs to other work, so it is new here. */
  isNew?: boolean;
  /** It lives on in text that this review does not read, so this review cannot resolve it. */
  livesElsewhere?: boolean;
}

export type Mention = Pick<Finding, 'id' | 'severity' | 'title' | 'place'>;

export interface Comparison {
  /** The timestamp of the review before. */
  previous: string;
  new: string[];
  persisting: string[];
  resolved: Mention[];
  /** No model ruled on these this time. A Block among them is still open. */
  notChecked: Mention[];
}

const isDismissed = ({ finding }: Earlier): boolean => finding.status.is === 'dismissed';
const isNote = (one: Earlier): boolean => one.finding.severity === 'FYI' && !isDismissed(one);
const mayRecur = ({ due, isIntact }: Earlier): boolean => isIntact || due !== 'resolve';

/** The earlier findings that code can tell are raised again. A dismissal must fit every claim, lest it hide one. */
export function recognise(findings: Finding[], earlier: Earlier[]): Map<Finding, string> {
  const known = new Map<Finding, string>();
  const left = new Set(earlier.filter(mayRecur).sort((a, b) => Number(b.isIntact) - Number(a.isIntact)));
  for (const finding of findings.toSorted((a, b) => Number(isAlive(b)) - Number(isAlive(a)))) {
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
    const finder = { ...finding.finder, ...(isStandingBlock(one) && { ceiling: undefined }) };
    return asRepeat({ ...finding, finder, ...(staysBlock && { severity: 'Block' }) }, one);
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

/** The findings once their verifiers have spoken, each problem once, and how they stand to the earlier ones. */
export function reconcile(
  ruled: Finding[],
  earlier: Earlier[],
  wasRead: boolean,
): { findings: Finding[]; comparison: Omit<Comparison, 'previous'> } {
  const earlierOf = (id: string | undefined): Earlier | undefined =>
    earlier.find(({ finding }) => finding.id === id);
  const rootOf = (finding: Finding, path: string[] = []): string => {
    // Of earlier findings that name each other, the oldest stays.
    const ring = path.includes(finding.id) ? path.slice(path.indexOf(finding.id)) : [];
    const oldest = earlier.find((one) => ring.includes(one.finding.id));
    if (oldest) return oldest.finding.id;
    const named = rivalsOf(finding, earlier).find(({ id }) => id === finding.ruling?.sameAs);
    const next = named && ruled.find(({ id }) => id === named.id);
    return next ? rootOf(next, [...path, finding.id]) : (named ?? finding).id;
  };
  const notChecked = new Set<string>();
  const findings = [...groupBy(ruled, (one) => rootOf(one))].flatMap(([id, same]) => {
    const one = earlierOf(id);
    if (!one) return same;
    const finding = asRepeat(strongestOf(same, id), one);
    if (finding.status.is === 'dismissed' || isDecided(finding, one)) return finding;
    if (one.due !== 'nothing' && !isDismissed(one)) notChecked.add(id);
    if (isStandingBlock(one)) return standing(one, finding);
    return finding.finder.carried === 'verify' ? [] : finding;
  });

  const resolved: Mention[] = [];
  for (const { finding, due, livesElsewhere } of earlier.filter((one) => !isDismissed(one))) {
    const now = findings.find(({ id }) => id === finding.id);
    const isGone = now
      ? now.status.is === 'rejected'
      : due === 'resolve' && (finding.finder.source === 'detector' || wasRead);
    if (isGone && !livesElsewhere) resolved.push(mention(finding));
    else if (!now && (due === 'resolve' || due === 'list') && finding.severity !== 'FYI')
      notChecked.add(finding.id);
  }
  const checked = findings
    .filter((finding) => isOpen(finding) && !notChecked.has(finding.id))
    .map(({ id }) => id);
  const persisting = checked.filter((id) => earlierOf(id) && !earlierOf(id)?.isNew);
  return {
    findings,
    comparison: {
      new: checked.filter((id) => !persisting.includes(id)),
      persisting,
      resolved,
      notChecked: earlier
        .filter(({ finding }) => notChecked.has(finding.id))
        .map(({ finding }) => mention(finding)),
    },
  };
}

function isStandingBlock(one: Earlier): boolean {
  return one.finding.severity === 'Block' && !isDismissed(one) && one.due !== 'nothing';
}

/** A Block is lowered only by evidence, never by a failure or a bare word. */
function isDecided(finding: Finding, one: Earlier): boolean {
  if (finding.status.is === 'unverified') return false;
  const isLowered = isStandingBlock(one) && isOpen(finding) && finding.severity !== 'Block';
  return !isLowered || Boolean(finding.finder.certain) || (finding.ruling?.evidence.length ?? 0) > 0;
}

function standing({ finding: was }: Earlier, now: Finding): Finding {
  const why = reasonOf(now) ?? 'The verifier lowered it, but quoted no real code.';
  const kept: Finding =
    now.finder.carried === 'verify' ? was : { ...now, severity: 'Block', confidence: was.confidence };
  return noted(
    { ...kept, status: OPEN, ruling: now.ruling, members: now.members },
    `Not checked again. ${why}`,
  );
}

/** Of findings that proved to be one, the most severe that is open, else the undecided, and the fresher of equals. */
function strongestOf(same: Finding[], id: string): Finding {
  const order = ['open', 'unverified', 'dismissed', 'rejected'];
  const rank = ({ status, severity, finder }: Finding): number =>
    2 * (order.indexOf(status.is) * SEVERITIES.length + SEVERITIES.indexOf(severity)) +
    Number(finder.carried === 'verify');
  const strongest = minBy(same, rank) as Finding;
  // The earlier finding itself is no second claim.
  const others = same.filter((one) => one !== strongest && !(one.id === id && one.finder.carried));
  const isAbsorbed = strongest.id !== id && strongest.finder.carried === 'verify';
  return {
    ...strongest,
    aliases: same.flatMap(titlesOf),
    members: [...membersOf(strongest), ...(isAbsorbed ? [strongest] : []), ...others.flatMap(membersOf)],
  };
}

/** A repeat keeps the first id, and all that is attached to it. */
function asRepeat(finding: Finding, { finding: was, isIntact, dismissedUpTo }: Earlier): Finding {
  const titled = (one: Finding): Finding => ({
    ...one,
    id: was.id,
    aliases: unique([...titlesOf(was), ...titlesOf(finding)]).filter((title) => title !== one.title),
  });
  const repeat = withProof(titled(finding), isIntact ? was.proof : undefined);
  const { status } = was;
  if (status.is !== 'dismissed' || !dismissedUpTo || isMoreSevere(finding.severity, dismissedUpTo))
    return repeat;
  if (finding.status.is === 'rejected' || finding.status.is === 'dismissed') return repeat;
  // An undo must bring back what was confirmed, not a claim that no verifier saw.
  if (status.was.is === 'open')
    return titled({ ...was, finder: { ...was.finder, carried: 'keep' }, members: finding.members });
  const isSettled = finding.confidence === 'verified' || finding.severity === 'FYI' || !isOpen(finding);
  return { ...repeat, status: { ...status, was: isSettled ? finding.status : status.was } };
}

function mention({ id, severity, title, place }: Finding): Mention {
  return { id, severity, title, place };
}
