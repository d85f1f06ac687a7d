import { isDeepStrictEqual } from 'node:util';
import { linesAt } from '../../base/place';
import { headerNames } from '../../change/headers';
import { mapToPresent, standsAt, type Anchor } from '../../change/mapping';
import type { Edit } from '../../findings/claim';
import type { FixState } from '../../webview/messages';

/** The lines from `start` to `end`, counted from 1, were edited, and the document grew by `added`. */
export interface LineEdit {
  start: number;
  end: number;
  added: number;
}

/** Follows reviewed lines in a document: by diff at first, and then through live edits, which can tell twins apart. */
export class Follower {
  /** Where the lines start, or started before they were typed in. */
  line?: number;
  /** They are there, unchanged. */
  found = false;
  private code: string[] = [];
  private headers: string[] = [];

  constructor(readonly anchor: Anchor) {}

  get size(): number {
    return this.anchor.place.end - this.anchor.place.start + 1;
  }

  /** The edits are in the order that they were made. Without any, the lines are looked for anew. */
  update(lines: string[], edits: LineEdit[] = []): void {
    let line = edits.length > 0 ? this.line : undefined;
    for (const { start, end, added } of edits) {
      if (line === undefined || start >= line + this.size) continue;
      if (end < line) line += added;
      else if (added !== 0 || end > start) line = undefined;
    }
    this.found = line !== undefined && standsAt(lines, line, this.code);
    // The editor reports a reload from disk as one edit, which may pair the lines with a twin in another function.
    const hasSlid =
      this.found &&
      edits.some(({ added }) => added !== 0) &&
      !isDeepStrictEqual(headerNames(lines, line ?? 1), this.headers);
    if (line === undefined || hasSlid) {
      const mapped = mapToPresent(this.anchor, lines);
      this.found = mapped.lines === 'same';
      line = this.found ? mapped.place.start : undefined;
      // The real text replaces any redaction, so that editing a secret counts as a change.
      if (this.found) this.code = linesAt(lines, mapped.place);
    }
    this.line = line;
    if (this.found) this.headers = headerNames(lines, line ?? 1);
  }
}

export function followerOf({ place, original }: Edit, text?: string[]): Follower {
  return new Follower({ place, code: original, text });
}

/** Whether the fix can be made where its follower is, which must be up to date with the lines. */
export function fixStateOf(
  { place, original, replacement }: Edit,
  follower: Follower,
  lines: string[],
): FixState {
  const {
    line,
    found,
    size,
    anchor: { text },
  } = follower;
  const holds = (start: number | undefined, code: string[]): boolean =>
    start !== undefined && code.every((wanted, i) => lines[start - 1 + i]?.trimEnd() === wanted.trimEnd());
  const added = replacement.split(/\r?\n/);
  const isReady = found && holds(line, original.split('\n'));
  // Only a fix that adds lines leaves its original in place.
  if (isReady && added.length <= size) return 'ready';
  if (added.length >= size && holds(line, added)) return 'applied';

  if (text && lines.some((one) => one.trimEnd() === added[0]?.trimEnd())) {
    // What is left by a fix that takes lines away was there before, so its neighbours must show the gap.
    const margin = added.length < size ? 1 : 0;
    const fixed = text.toSpliced(place.start - 1, size, ...added);
    const there = {
      ...place,
      start: Math.max(1, place.start - margin),
      end: Math.min(fixed.length, place.start + added.length - 1 + margin),
    };
    const mapped = mapToPresent({ place: there, text: fixed }, lines);
    if (mapped.lines === 'same' && holds(mapped.place.start, linesAt(fixed, there))) return 'applied';
  }
  return isReady ? 'ready' : 'changed';
}
