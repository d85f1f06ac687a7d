import { groupBy, minBy } from '../base/collections';
import { distance } from '../base/place';
import { isMoreSevere, SEVERITIES } from '../base/severity';
import { isOpen, membersOf, noted, OPEN, reasonOf, titlesOf, type Finding } from '../findings/finding';
import { isSameAsEarlier } from '../findings/same';
import type { Comparison, Mention } from '../report/review';
import { asRepeat, isDecided, isDismissed, isStandingBlock, mayFold, type Earlier } from './earlier';
import { rivalsOf } from './recognise';

/** The findings once their verifiers have spoken, each problem once, and how they stand to the earlier ones. */
export function reconcile(
  ruled: Finding[],
  earlier: Earlier[],
  wasRead: boolean,
): { findings: Finding[]; comparison: Omit<Comparison, 'previous'> } {
  const earlierOf = (id: string | undefined): Earlier | undefined =>
    earlier.find(({ finding }) => finding.id === id);
  // A verifier read these beside the new ones, so it can name them wherever they are.
  const carried = ruled.filter(
    ({ finder, status }) => finder.carried === 'verify' && status.is !== 'rejected',
  );
  const rootOf = (finding: Finding, path: string[] = []): string => {
    // Of earlier findings that name each other, the oldest stays.
    const ring = path.includes(finding.id) ? path.slice(path.indexOf(finding.id)) : [];
    const oldest = earlier.find((one) => ring.includes(one.finding.id));
    if (oldest) return oldest.finding.id;
    const named =
      [...rivalsOf(finding, earlier), ...(earlierOf(finding.id) ? [] : carried)].find(
        ({ id }) => id === finding.ruling?.sameAs,
      ) ?? metBy(finding, ruled, earlier);
    const next = named && ruled.find(({ id }) => id === named.id);
    if (named && !mayFold(finding, next ?? named, earlier)) return finding.id;
    // What is left of a mended problem is a finding of its own.
    if (next?.status.is === 'rejected' && isMoreSevere(next.severity, finding.severity)) return finding.id;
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

/**
 * The earlier finding with this one's lines and words, where code could not tell that before the verifiers: this one's
 * file was a copy and is gone, or the other had no place among its twins. Places that are guessed prove nothing.
 */
function metBy(finding: Finding, ruled: Finding[], earlier: Earlier[]): Finding | undefined {
  const own = earlier.find((one) => one.finding.id === finding.id);
  if (finding.finder.certain || !mayHold(finding) || (own && !(own.hasMoved && own.isIntact)))
    return undefined;
  return earlier
    .filter(({ hasMoved, isIntact, hasTwins }) => (own ? isIntact && !hasMoved : hasTwins))
    .flatMap((one) => ruled.find(({ id }) => id === one.finding.id) ?? [])
    .find(
      (other) =>
        mayHold(other) &&
        distance(finding.place, other.place) === 0 &&
        other.quote.code !== '' &&
        isSameAsEarlier(finding, other) === 'yes',
    );
}

const mayHold = ({ status }: Finding): boolean => status.is === 'open' || status.is === 'unverified';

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

function mention({ id, severity, title, place }: Finding): Mention {
  return { id, severity, title, place };
}
