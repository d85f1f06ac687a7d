import { countWhile, memoized } from '../base/collections';
import { distance, type Place } from '../base/place';
import { changedPlaces, type FileChange, type Hunk } from './change';

// A file may have thousands of hunks, each asked about in turn. They are in order, so they are found by halving.

/** The first hunk that holds any of these lines of one side. */
export function hunkOver(hunks: Hunk[], side: 'old' | 'new', start: number, end = start): Hunk | undefined {
  const [first, count] =
    side === 'old' ? (['oldStart', 'oldCount'] as const) : (['newStart', 'newCount'] as const);
  for (let i = countWhile(hunks, (hunk) => hunk[first] + hunk[count] <= start); ; i++) {
    const hunk = hunks[i];
    if (!hunk || hunk[first] > end) return undefined;
    if (hunk[count] > 0) return hunk;
  }
}

const placesOf = memoized(changedPlaces);

/** Lines from some of the new side to the nearest that the change touches. */
export function gapToChange(file: FileChange, { start, end }: Omit<Place, 'file'>): number {
  const places = placesOf(file);
  const next = countWhile(places, (place) => place.end < start);
  const neighbours = places.slice(Math.max(0, next - 1), next + 2);
  return Math.min(...neighbours.map((place) => distance(place, { file: file.path, start, end })));
}
