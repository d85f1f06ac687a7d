import { distance, parsePlace } from '../base/place';
import type { Finding } from './finding';

const FILLER = new Set(
  'a an and are as at be by for from in is it its of on or that the this to when with'.split(' '),
);

function wordsOf(text: string): Set<string> {
  return new Set((text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? []).filter((word) => !FILLER.has(word)));
}

/** Whether at least half of each text's words are in the other. */
export function shareHalfTheirWords(a: string, b: string): boolean {
  const [first, second] = [wordsOf(a), wordsOf(b)];
  const shared = [...first].filter((word) => second.has(word)).length;
  return shared > 0 && 2 * shared >= Math.max(first.size, second.size);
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
  return (
    (apart <= 3 && shareHalfTheirWords(a.title, b.title)) ||
    (apart === 0 && sameTag && a.anti_pattern !== undefined)
  );
}
