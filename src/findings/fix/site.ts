import { linesAt, type Place } from '../../base/place';

/** The lines that a fix replaces, and the rest of their file. */
export interface Site {
  path: string;
  above: string[];
  original: string[];
  below: string[];
}

export function siteAt(place: Place, lines: string[]): Site {
  return {
    path: place.file,
    above: lines.slice(0, place.start - 1),
    original: linesAt(lines, place),
    below: lines.slice(place.end),
  };
}

export const hasText = (line: string): boolean => line.trim() !== '';
export const wordsOf = (line: string): string[] => line.match(/[\p{L}\p{N}_]+/gu) ?? [];

/** The share of their words that two texts have in common, from 0 to 1. */
export function likeness(a: string, b: string): number {
  const words = new Set(wordsOf(a));
  const others = new Set(wordsOf(b));
  return (2 * [...others].filter((word) => words.has(word)).length) / (words.size + others.size);
}

/** Whether a line's indentation decides what it means. */
export function isIndentSensitive(path: string): boolean {
  return /\.(py[iw]?|ya?ml|coffee|sass|pug|haml|nim|hs|elm|fsx?|gd|bzl|star|mk)$|(^|\/)Makefile$/.test(path);
}

/** How many lines just above the site a replacement begins with. */
export function repeatedAbove(rows: string[], { above, original }: Site, key = trimEnd): number {
  const same = (a: string[], b: string[]): boolean => a.map(key).join('\n') === b.map(key).join('\n');
  for (let count = Math.min(rows.length - 1, above.length); count > 0; count--) {
    const head = rows.slice(0, count);
    if (head.some(hasText) && same(head, above.slice(-count)) && !same(head, original.slice(0, count)))
      return count;
  }
  return 0;
}

/** How many lines just below the site it ends with. */
export function repeatedBelow(rows: string[], site: Site): number {
  return repeatedAbove(rows.toReversed(), upsideDown(site));
}

export function upsideDown({ path, above, original, below }: Site): Site {
  return { path, above: below.toReversed(), original: original.toReversed(), below: above.toReversed() };
}

function trimEnd(line: string): string {
  return line.trimEnd();
}
