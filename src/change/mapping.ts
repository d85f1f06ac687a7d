import { isDeepStrictEqual } from 'node:util';
import { memoized } from '../base/collections';
import { hashOf } from '../base/hash';
import { linesAt, type Place } from '../base/place';
import { fitsRedacted, splitLines, squash } from '../base/text';
import type { Hunk } from './change';
import { compareLines } from './compare-lines';
import { headerNames, headersOf, nameIn } from './headers';

// The one mapping from reviewed text to present text: for markers, links, fixes, dismissals and comparison.

/** Lines as a review saw them. */
export interface Anchor {
  place: Place;
  /** The whole file as it was reviewed. Where that is not kept, the rest must do. */
  text?: string[];
  code?: string;
  surroundings?: string;
  headers?: string[];
}

export interface Mapped {
  /**
   * `same`: unchanged but for whitespace. `changed`: edited, and `place` is what they became. `removed`: deleted.
   * `lost`: it cannot be told. For these two, `place` is only somewhere near.
   */
  lines: 'same' | 'changed' | 'removed' | 'lost';
  place: Place;
}

/** Where reviewed lines are now. A line that merely looks the same is never taken for them. */
export function mapToPresent(anchor: Anchor, present: string[]): Mapped {
  const { lines, start, end } = anchor.text
    ? byDiff(pairOf(anchor.text, present), anchor.place)
    : byQuote(anchor, present);
  const within = (line: number): number => Math.max(1, Math.min(line, present.length));
  return { lines, place: { file: anchor.place.file, start: within(start), end: within(end) } };
}

/** Tells apart two places that hold the same code, where there is no reviewed text to compare with. */
export function surroundingsOf(lines: string[], start: number): string {
  return hashOf(lines.slice(Math.max(0, start - 3), start - 1).map(squash)).slice(0, 8);
}

/** Whether the code stands at a line, whitespace and redaction aside. */
export function standsAt(lines: string[], start: number, code: string[]): boolean {
  const there = lines.slice(start - 1, start - 1 + code.length);
  return (
    there.length === code.length && there.every((line, i) => isAlike(squash(code[i] ?? ''), squash(line)))
  );
}

/** Whether the code stands anywhere in the lines. */
export function holdsCode(lines: string[], code: string): boolean {
  const wanted = splitLines(code);
  return lines.some((_, i) => standsAt(lines, i + 1, wanted));
}

type Result = Pick<Mapped, 'lines'> & Omit<Place, 'file'>;

const isAlike = (a: string, b: string): boolean => fitsRedacted(a, b) || fitsRedacted(b, a);

function occurrences(code: string[], squashed: string[]): number[] {
  const starts: number[] = [];
  for (let at = 0; code.length > 0 && at + code.length <= squashed.length; at++)
    if (code.every((line, i) => isAlike(line, squashed[at + i] ?? ''))) starts.push(at + 1);
  return starts;
}

function byQuote({ place, code = '', surroundings, headers }: Anchor, present: string[]): Result {
  const wanted = splitLines(code).map(squash);
  const found = occurrences(wanted, present.map(squash)).filter(
    (at) => !headers || isDeepStrictEqual(headerNames(present, at), headers),
  );
  const [start, rival] =
    found.length > 1 ? found.filter((at) => surroundingsOf(present, at) === surroundings) : found;
  return start && !rival
    ? { lines: 'same', start, end: start + wanted.length - 1 }
    : { ...place, lines: 'lost' };
}

/** Two texts, diffed from both ends: where twin lines leave a choice, the two diffs choose differently. */
interface Pair {
  reviewed: string[];
  present: string[];
  before: string[];
  after: string[];
  forward: Hunk[];
  backward: Hunk[];
}

/** A file's findings are mapped one after another, and share its diff. */
const lastPairs = new WeakMap<string[], Pair>();

function pairOf(reviewed: string[], present: string[]): Pair {
  const last = lastPairs.get(reviewed);
  if (last?.present === present) return last;
  const before = last?.before ?? reviewed.map(squash);
  const after = present.map(squash);
  const forward = compareLines(before, after, isAlike);
  const backward = compareLines(before.toReversed(), after.toReversed(), isAlike)
    .map((hunk) => ({
      ...hunk,
      oldStart: before.length + 2 - hunk.oldStart - hunk.oldCount,
      newStart: after.length + 2 - hunk.newStart - hunk.newCount,
    }))
    .reverse();
  const pair = { reviewed, present, before, after, forward, backward };
  lastPairs.set(reviewed, pair);
  return pair;
}

function byDiff(pair: Pair, place: Place): Result {
  const { reviewed, before, after } = pair;
  const either = [through(pair.forward, place), through(pair.backward, place)] as const;
  const [ahead, behind] = either;
  const inBlocks = (lines: Result['lines']): Result[] =>
    either.filter((one) => one.lines === lines && isInSameBlocks(pair, place.start, one.start));
  if (ahead.start === behind.start && inBlocks('same').length === 2) return ahead;

  // Its twins are the places that hold its code, and its peers those of them that are in the same blocks.
  const code = linesAt(before, place);
  const twinsBefore = occurrences(code, before);
  const twinsAfter = occurrences(code, after);
  const headersAt = (line: number): string[] => headersOf(reviewed, line).map((at) => before[at - 1] ?? '');
  const own = headersAt(place.start);
  const peersBefore = twinsBefore.filter((at) => isDeepStrictEqual(headersAt(at), own));
  const peersAfter = twinsAfter.filter((at) => isInSameBlocks(pair, place.start, at, own.length));
  const lost: Result = { ...ahead, lines: 'lost' };
  if (peersAfter.length >= peersBefore.length) {
    // A diff cannot follow a move. Its neighbours must show that it is one, unless it is long enough to speak for itself.
    const start = peersAfter[peersBefore.indexOf(place.start)] ?? 0;
    const { length: neighbours } = [-1, code.length].filter((offset) =>
      isAlike(before[place.start - 1 + offset] ?? '', after[start - 1 + offset] ?? ''),
    );
    const needed = peersAfter.length > 1 ? 2 : Number(code.length < 3);
    const isMoved = start > 0 && peersAfter.length === peersBefore.length && neighbours >= needed;
    return isMoved ? { lines: 'same', start, end: start + code.length - 1 } : lost;
  }
  // A diff shows a block that has moved as removed, with whatever was edited in it.
  const hasMoved = headersOf(reviewed, place.start).some(
    (at) =>
      through(pair.forward, { ...place, start: at, end: at }).lines !== 'same' &&
      occurrences(before.slice(at - 1, at), after).length >=
        occurrences(before.slice(at - 1, at), before).length,
  );
  const isGone = !hasMoved && inBlocks('same').length === 0 && twinsAfter.length < twinsBefore.length;
  return inBlocks('changed')[0] ?? either.find(({ lines }) => isGone && lines === 'removed') ?? lost;
}

/** What one diff makes of some lines. */
function through(hunks: Hunk[], { start, end }: Place): Result {
  const edge = (line: number, side: 'first' | 'last'): number => {
    const hunk = hunks.findLast(({ oldStart }) => oldStart <= line);
    if (!hunk) return line;
    const past = line - hunk.oldStart - hunk.oldCount;
    if (past >= 0) return hunk.newStart + hunk.newCount + past;
    return side === 'first' ? hunk.newStart : hunk.newStart + hunk.newCount - 1;
  };
  const first = edge(start, 'first');
  const last = edge(end, 'last');
  if (last < first) return { lines: 'removed', start: first, end: first };
  const isTouched = hunks.some(({ oldStart, oldCount }) => oldStart <= end && oldStart + oldCount > start);
  return { lines: isTouched ? 'changed' : 'same', start: first, end: last };
}

const setOf = memoized((lines: string[]) => new Set(lines));

/** A diff gladly pairs the last line of one function with that of the next. Their headers tell them apart. */
function isInSameBlocks(pair: Pair, oldLine: number, newLine: number, depth?: number): boolean {
  const { reviewed, present, before, after, forward } = pair;
  const was = headersOf(reviewed, oldLine);
  const is = headersOf(present, newLine);
  const isGone = (old: number): boolean => !setOf(after).has(before[old - 1] ?? '');
  const hasNamesake = (header: string, lines: string[], others: string[]): boolean =>
    lines.some((line) => !setOf(others).has(line) && nameIn(line) === nameIn(header));
  const corresponds = (old: number, now: number): boolean => {
    const oldText = before[old - 1] ?? '';
    const newText = after[now - 1] ?? '';
    if (isAlike(oldText, newText)) return true;
    if (!isGone(old) || setOf(before).has(newText)) return false;
    const isEditedInPlace = forward.some(
      (hunk) => hunk.oldStart === old && hunk.newStart === now && hunk.oldCount === 1 && hunk.newCount === 1,
    );
    // A header that kept its name and changed its parameters has a better claim than one that took its place.
    const isRenamed =
      isEditedInPlace && !hasNamesake(oldText, after, before) && !hasNamesake(newText, before, after);
    return isRenamed || nameIn(oldText) === nameIn(newText);
  };
  const left = was.filter((old) => !is.some((now) => corresponds(old, now)));
  if (depth !== undefined) return left.length === 0 && is.length === depth;
  // It may have been wrapped in a new block, or have lost one, but not have changed one for another.
  return (
    left.length === 0 || (left.every(isGone) && is.every((now) => was.some((old) => corresponds(old, now))))
  );
}
