import { groupBy, minBy, unique } from '../base/collections';
import { distance } from '../base/place';
import { isOpen, membersOf, titlesOf, type Finding } from './finding';
import { merge, rankOf, type Alike } from './merge';

interface Facts {
  ownerOfTag: (tag: string) => string | undefined;
  /** It has the id of an earlier review's finding. */
  isKnown: (finding: Finding) => boolean;
  mayFold: (repeat: Finding, named: Finding) => boolean;
}

/** Makes one finding of the candidates that their verifiers say repeat each other. The findings keep their order. */
export function withRepeatsMerged(ruled: Finding[], facts: Facts): Finding[] {
  const fresh = new Map(ruled.filter(({ finder }) => !finder.carried).map((one) => [one.id, one]));
  const groups = new Map<Finding, Finding[]>();
  for (const repeat of fresh.values()) {
    const named = fresh.get(repeat.ruling?.sameAs ?? '');
    if (!named?.ruling || !isOpen(named) || isRejected(repeat) || !facts.mayFold(repeat, named)) continue;
    const joined = unique([...(groups.get(named) ?? [named]), ...(groups.get(repeat) ?? [repeat])]);
    // Two findings of the ledger keep their own histories.
    if (joined.filter(facts.isKnown).length > 1) continue;
    for (const one of joined) groups.set(one, joined);
  }
  const carried = ruled.filter((one) => one.finder.carried === 'verify' && !isRejected(one));
  return [...groupBy(ruled, (one) => groups.get(one) ?? one).keys()].map((key) => {
    const group = [key].flat();
    const finding = group.length > 1 ? asOne(group, ruled, facts) : (group[0] as Finding);
    if (finding.finder.carried || !finding.ruling) return finding;
    const isOwn = (id?: string): boolean => group.some((one) => one.id === id);
    const links = group.flatMap(({ ruling }) => ruling?.sameAs ?? []).filter((id) => !isOwn(id));
    // An earlier finding keeps its id, even where it is the one that was called the repeat.
    const namedBy = isRejected(finding) ? undefined : carried.find(({ ruling }) => isOwn(ruling?.sameAs));
    return { ...finding, ruling: { ...finding.ruling, sameAs: links[0] ?? namedBy?.id } };
  });
}

const isRejected = ({ status }: Finding): boolean => status.is === 'rejected';

/** `group` starts with the one that the others named, whose words are kept unless another is more severe. */
function asOne(group: Finding[], inOrder: Finding[], { ownerOfTag, isKnown }: Facts): Finding {
  const lead = minBy(group.filter(isOpen), rankOf) as Finding;
  const claims = unique([lead, ...inOrder.filter((one) => group.includes(one))]).flatMap(membersOf);
  const { finder, alsoBy, members = [], pattern, observed } = merge(claims as Alike, ownerOfTag);
  const isOwner = finder.lens === lead.finder.lens;
  const elsewhere = group.flatMap(({ place, quote, related }) => [
    ...(quote.side === 'new' && quote.code ? [{ place, excerpt: quote.excerpt }] : []),
    ...related,
  ]);
  return {
    ...lead,
    id: (group.find(isKnown) ?? lead).id,
    finder: { ...lead.finder, lens: finder.lens },
    alsoBy,
    members,
    pattern,
    ...(observed && { observed }),
    notes: [...lead.notes, ...(isOwner ? [] : [`In the words of ${finder.lens}: ${members[0]?.rationale}`])],
    aliases: unique(group.flatMap(titlesOf)).filter((title) => title !== lead.title),
    // A later review finds it by these, from whichever end it is raised.
    related: elsewhere.filter(
      ({ place }, i) =>
        distance(place, lead.place) > 0 &&
        elsewhere.findIndex((one) => distance(one.place, place) === 0) === i,
    ),
  };
}
