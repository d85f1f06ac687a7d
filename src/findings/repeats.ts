import { groupBy, minBy, unique } from '../base/collections';
import { distance } from '../base/place';
import { isMoreSevere } from '../base/severity';
import { isOpen, membersOf, titlesOf, type Finding } from './finding';
import { merge, rankOf, type Alike } from './merge';

interface Facts {
  ownerOfTag: (tag: string) => string | undefined;
  /** It has the id of an earlier review's finding. */
  isKnown: (finding: Finding) => boolean;
}

/** Makes one finding of the candidates that their verifiers say repeat each other. The findings keep their order. */
export function withRepeatsMerged(ruled: Finding[], facts: Facts): Finding[] {
  const fresh = new Map(ruled.filter(({ finder }) => !finder.carried).map((one) => [one.id, one]));
  const groups = new Map<Finding, Finding[]>();
  for (const repeat of fresh.values()) {
    const named = fresh.get(repeat.ruling?.sameAs ?? '');
    if (!named?.ruling || !isOpen(named) || !mayFoldInto(repeat, named)) continue;
    const joined = unique([...(groups.get(named) ?? [named]), ...(groups.get(repeat) ?? [repeat])]);
    // Two findings of the ledger keep their own histories.
    if (joined.filter(facts.isKnown).length > 1) continue;
    for (const one of joined) groups.set(one, joined);
  }
  return [...groupBy(ruled, (one) => groups.get(one) ?? one)].map(([key, inOrder]) =>
    Array.isArray(key) ? asOne(key, inOrder, facts) : key,
  );
}

/** An undecided Block stays a question, unless it repeats a confirmed Block. */
function mayFoldInto(repeat: Finding, named: Finding): boolean {
  if (repeat.status.is !== 'unverified') return isOpen(repeat);
  return !isMoreSevere(repeat.severity, named.severity);
}

/** `group` starts with the one that the others named, whose words are kept unless another is more severe. */
function asOne(group: Finding[], inOrder: Finding[], { ownerOfTag, isKnown }: Facts): Finding {
  const lead = minBy(group.filter(isOpen), rankOf) as Finding;
  const { finder, alsoBy, members } = merge(inOrder.flatMap(membersOf) as Alike, ownerOfTag);
  const elsewhere = group.flatMap(({ place, quote, related }) => [
    ...(quote.side === 'new' && quote.code ? [{ place, excerpt: quote.excerpt }] : []),
    ...related,
  ]);
  const sameAs = group
    .map(({ ruling }) => ruling?.sameAs)
    .find((id) => id && !group.some((one) => one.id === id));
  return {
    ...lead,
    id: (group.find(isKnown) ?? lead).id,
    finder: { ...lead.finder, lens: finder.lens },
    ...{ alsoBy, members },
    aliases: unique(group.flatMap(titlesOf)).filter((title) => title !== lead.title),
    // A later review finds it by these, from whichever end it is raised.
    related: elsewhere.filter(
      ({ place }, i) =>
        distance(place, lead.place) > 0 &&
        elsewhere.findIndex((one) => distance(one.place, place) === 0) === i,
    ),
    ruling: lead.ruling && { ...lead.ruling, sameAs },
  };
}
