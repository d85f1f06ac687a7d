import { unique } from '../base/collections';
import { isMoreSevere, type Severity } from '../base/severity';
import { isOpen, titlesOf, withProof, type Finding } from '../findings/finding';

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
  /** Its lines were not found, and its quote fits several places, so a claim at one of them may be another problem. */
  hasTwins?: boolean;
  /** It is in another file than it was. */
  hasMoved?: boolean;
  /** It was resolved, or belongs to other work, so it is new here. */
  isNew?: boolean;
  /** It lives on in text that this review does not read, so this review cannot resolve it. */
  livesElsewhere?: boolean;
}

export const isDismissed = ({ finding }: Earlier): boolean => finding.status.is === 'dismissed';

/** Whether this review must say something of it, even when nothing has changed. */
export function isOwed(one: Earlier): boolean {
  return one.due !== 'nothing' && !isDismissed(one) && one.finding.severity !== 'FYI';
}

export function isStandingBlock(one: Earlier): boolean {
  return isOwed(one) && one.finding.severity === 'Block';
}

/** A Block is lowered only by evidence, never by a failure or a bare word. */
export function isDecided(finding: Finding, one: Earlier | undefined): boolean {
  if (finding.status.is === 'unverified') return false;
  const isLowered = one && isStandingBlock(one) && isOpen(finding) && finding.severity !== 'Block';
  return !isLowered || Boolean(finding.finder.certain) || (finding.ruling?.evidence.length ?? 0) > 0;
}

/** An undecided finding stays a question, unless it repeats one that is as severe. */
export function mayFold(repeat: Finding, named: Finding, earlier: Earlier[]): boolean {
  const one = earlier.find(({ finding }) => finding.id === repeat.id);
  const severity = one && isStandingBlock(one) ? 'Block' : repeat.severity;
  return isDecided(repeat, one) || !isMoreSevere(severity, named.severity);
}

/** A repeat keeps the first id, and all that is attached to it. */
export function asRepeat(finding: Finding, { finding: was, isIntact, dismissedUpTo }: Earlier): Finding {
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
