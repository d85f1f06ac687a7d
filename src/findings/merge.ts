import { minBy, unique } from '../base/collections';
import { hashOf } from '../base/hash';
import { distance, formatPlace } from '../base/place';
import { isMoreSevere, SEVERITIES } from '../base/severity';
import { squash } from '../base/text';
import { higherTier } from '../model/tiers';
import { awaited, isAlive, type Finding } from './finding';
import { isSameInReview } from './same';

/** Findings that are one problem, in lens order. */
export type Alike = [Finding, ...Finding[]];

/** Gathers the findings that code can tell are one problem. They must come in lens order. */
export function gatherAlike(findings: Finding[]): Alike[] {
  const groups: Alike[] = [];
  for (const finding of findings) {
    const home = groups.find(
      (members) =>
        members.every((member) => mayMerge(member, finding)) &&
        members.some((member) => isSameInReview(member, finding)),
    );
    if (home) home.push(finding);
    else groups.push([finding]);
  }
  return groups;
}

function mayMerge(a: Finding, b: Finding): boolean {
  if (![a, b].every((finding) => isAlive(finding) && finding.finder.source !== 'linter')) return false;
  // What is certain spares its group the verifier, which a more severe claim must still face.
  const outranks = (claim: Finding, other: Finding): boolean =>
    Boolean(other.finder.certain) && !claim.finder.certain && isMoreSevere(claim.severity, other.severity);
  if (outranks(a, b) || outranks(b, a)) return false;
  // What one finder reports twice in one reply is two problems, unless it is word for word the same.
  const isOneFinder = (['lens', 'source', 'partition'] as const).every(
    (key) => a.finder[key] === b.finder[key],
  );
  return (
    !isOneFinder ||
    (a.title === b.title && distance(a.place, b.place) === 0 && a.place.start === b.place.start)
  );
}

export function rankOf(finding: Finding): number {
  return 3 * SEVERITIES.indexOf(finding.severity) + (finding.finder.certain ? 0 : awaited(finding) ? 2 : 1);
}

/** No wording or line number goes into an id, so it survives a rerun and an edit above it. */
function withId(finding: Finding, occurrence = 0): Finding {
  const { side, code, excerpt } = finding.quote;
  const quoted = finding.kind === 'code' && side === 'new' && code ? code : excerpt;
  return {
    ...finding,
    id: hashOf(finding.place.file, squash(quoted), occurrence, finding.category).slice(0, 12),
  };
}

/** One finding for a group: the strongest member's words, at a place that holds, under the lens that owns it. */
export function merge(members: Alike, ownerOfTag: (tag: string) => string | undefined): Finding {
  const [first] = members;
  if (members.length === 1) return withId(first, first.quote.occurrence);

  const strongest = minBy(members, rankOf) ?? first;
  const grounded =
    minBy(
      members.filter((member) => !awaited(member)),
      rankOf,
    ) ?? strongest;
  const pattern = strongest.pattern ?? members.find((member) => member.pattern)?.pattern;
  const memberOf = (lens: string | undefined): Finding | undefined =>
    minBy(
      members.filter(({ finder }) => finder.lens === lens),
      rankOf,
    );
  const owner =
    memberOf(pattern && ownerOfTag(pattern)) ?? memberOf('security') ?? memberOf(first.finder.lens) ?? first;
  const { lens } = owner.finder;
  const alsoBy = unique(members.map(({ finder }) => finder.lens)).filter((other) => other !== lens);
  const observed = members.flatMap((member) => member.observed ?? []);
  const { place, quote, status } = grounded;
  const finding: Finding = {
    ...strongest,
    place,
    quote,
    status,
    pattern,
    alsoBy,
    ...(observed.length > 0 && { observed }),
    finder: {
      ...strongest.finder,
      lens,
      partition: grounded.finder.partition,
      tier: members.map(({ finder }) => finder.tier ?? 'sonnet').reduce(higherTier),
      ceiling: SEVERITIES.find((severity) =>
        members.some(({ finder }) => (finder.ceiling ?? 'Block') === severity),
      ),
    },
    confidence: strongest.confidence === 'uncertain' && alsoBy.length > 0 ? 'likely' : strongest.confidence,
    aliases: unique(members.map(({ title }) => title)).filter((title) => title !== strongest.title),
    related: [
      ...new Map(
        members.flatMap(({ related }) => related).map((one) => [formatPlace(one.place), one]),
      ).values(),
    ],
    notes: [
      ...strongest.notes,
      ...(owner === strongest ? [] : [`In the words of ${lens}: ${owner.rationale}`]),
    ],
    members: [owner, ...members.filter((member) => member !== owner)].map((member) =>
      withId(member, quote.occurrence),
    ),
  };
  return withId(finding, quote.occurrence);
}
