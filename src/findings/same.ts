import { distance } from '../base/place';
import { squash } from '../base/text';
import type { Claim } from './claim';
import { titlesOf, type Finding } from './finding';

// "Is this the same problem?" Code answers where it can, and the verifier's `same_as` settles a `maybe`.

const FILLER = new Set(
  'a an and are as at be by for from in is it its of on or that the this to when with'.split(' '),
);

/** Two finders mark one problem this many lines apart at most. */
const NEAR = 3;

export function wordsOf(text: string): Set<string> {
  return new Set((text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? []).filter((word) => !FILLER.has(word)));
}

export function holdsTheWords(text: string, of: string, share = 0.5): boolean {
  const held = wordsOf(text);
  const wanted = [...wordsOf(of)];
  return wanted.length > 0 && wanted.filter((word) => held.has(word)).length >= share * wanted.length;
}

/** Whether some lines in a row could be this code after a small edit. */
export function resembles(lines: string[], code: string, slack = 0): boolean {
  const size = code.split('\n').length + slack;
  return lines.some((_, i) => holdsTheWords(lines.slice(i, i + size).join('\n'), code, 0.75));
}

export function shareWords(a: string, b: string, share = 0.5): boolean {
  return a === b || (holdsTheWords(a, b, share) && holdsTheWords(b, a, share));
}

/** Within one review a likeness is enough, because one verifier then reads both claims. */
export function isSameInReview(a: Claim, b: Claim): boolean {
  if (a.kind === 'absence' && b.kind === 'absence')
    return a.pattern === b.pattern && shareWords(a.rationale, b.rationale);
  const apart = distance(a.place, b.place);
  const sameTag = a.pattern !== undefined && a.pattern === b.pattern;
  // A local check and a lens may mark different ends of one broken contract.
  const sharesEvidence = a.related.some((one) =>
    b.related.some((other) => distance(one.place, other.place) === 0),
  );
  if (isLocal(a) !== isLocal(b) && sharesEvidence && (apart === 0 || sameTag)) return true;
  return (apart <= NEAR && shareWords(a.title, b.title)) || (apart === 0 && sameTag);
}

/**
 * A claim against an earlier finding, which has been mapped to this review's text. A wrong yes would hide a problem,
 * and "price is not checked" is most of "quantity is not checked", so only the very same words settle it.
 */
export function isSameAsEarlier(claim: Claim, earlier: Finding): 'yes' | 'maybe' | 'no' {
  const apart = distance(claim.place, earlier.place);
  const isDismissed = earlier.status.is === 'dismissed';
  const bothAbsent = claim.kind === 'absence' && earlier.kind === 'absence';
  const hasPlace = earlier.quote.code !== '';
  const isSameQuote = squash(claim.quote.excerpt) === squash(earlier.quote.excerpt);
  // An absence drifts within its file, and code that cannot be found has no line. Then only their quotes can be compared.
  // A dismissal never drifts.
  const drifts = bothAbsent && (claim.finder.certain || !isDismissed);
  const isPlaced = !drifts && (hasPlace || (isDismissed && claim.quote.code !== ''));
  const isSameCode = isPlaced ? apart === 0 && hasPlace : isSameQuote && apart < Infinity;
  // Removed code is put on a neighbour, which other removed code may share.
  const isRemoval = [claim, earlier].some(({ quote }) => quote.side === 'old');
  const isSameWords = titlesOf(earlier).some((title) => shareWords(title, claim.title, 1));
  if (isSameCode && isSameWords && (isSameQuote || !isRemoval)) return 'yes';
  // No verifier reads what a program is sure of, and a program words one problem in one way.
  if (claim.finder.certain)
    return isSameCode && !isLocal(earlier) && isSameInReview(claim, earlier) ? 'yes' : 'no';
  const isNear = bothAbsent
    ? (isSameQuote || apart < Infinity) && (hasPlace || !isDismissed)
    : !isDismissed && (isPlaced ? apart <= NEAR : apart < Infinity);
  // One review may mark a broken contract where it is broken, and the next where it breaks something.
  // A teammate's dismissal has no other places, only the other words that were used there.
  const isOtherEnd =
    hasPlace && (cites(claim, earlier) || cites(earlier, claim) || earlier.aliases.includes(claim.title));
  return isSameCode || isOtherEnd || isNear ? 'maybe' : 'no';
}

function cites({ related }: Claim, other: Claim): boolean {
  return related.some(({ place }) => distance(place, other.place) === 0);
}

function isLocal({ finder }: Claim): boolean {
  return finder.source === 'detector';
}
