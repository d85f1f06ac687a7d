import { distance, parsePlace } from '../base/place';
import type { Finding } from './finding';

const FILLER = new Set(
  'a an and are as at be by for from in is it its of on or that the this to when with'.split(' '),
);

function wordsOf(text: string): Set<string> {
  return new Set((text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? []).filter((word) => !FILLER.has(word)));
}

export function holdsHalfTheWords(text: string, of: string): boolean {
  const [held, wanted] = [wordsOf(text), [...wordsOf(of)]];
  return wanted.length > 0 && 2 * wanted.filter((word) => held.has(word)).length >= wanted.length;
}

export function shareHalfTheirWords(a: string, b: string): boolean {
  return holdsHalfTheWords(a, b) && holdsHalfTheWords(b, a);
}

export function linesApart(a: Finding, b: Finding): number {
  return distance(parsePlace(a.file_line), parsePlace(b.file_line));
}

/** Whether two findings of one review describe one problem, as far as code can tell. */
export function isSameProblem(a: Finding, b: Finding): boolean {
  const sameTag = a.anti_pattern === b.anti_pattern;
  if (a.kind === 'absence' && b.kind === 'absence')
    return sameTag && shareHalfTheirWords(a.rationale, b.rationale);
  const apart = linesApart(a, b);
  // A local check and a lens may mark different ends of one broken contract.
  const oneIsLocal = (a.source === 'detector') !== (b.source === 'detector');
  const sharesEvidence = a.related.some((one) =>
    b.related.some((other) => other.file_line === one.file_line),
  );
  if (oneIsLocal && sharesEvidence && (apart === 0 || (sameTag && a.anti_pattern !== undefined))) return true;
  return (
    (apart <= 3 && shareHalfTheirWords(a.title, b.title)) ||
    (apart === 0 && sameTag && a.anti_pattern !== undefined)
  );
}
