import { posix } from 'node:path';
import { countWhile, minBy, remember, unique } from '../base/collections';
import { hashOf } from '../base/hash';
import { distance, linesAt, type Place } from '../base/place';
import { splitLines, squash } from '../base/text';
import { filesAtHand, newSideLine, type Change, type FileChange } from '../change/change';
import { headerNames } from '../change/headers';
import { gapToChange, hunkOver } from '../change/hunks-near';
import { surroundingsOf } from '../change/mapping';
import { isCommentLine } from '../context/code/names';
import type { Evidence } from './claim';

/** Where a quote stands. For removed code, the place is where it stood on the new side. */
export interface Located {
  place: Place;
  side: 'new' | 'old';
  /** The quote as it was found, without diff markers. */
  excerpt: string;
  /** Which occurrence in the file it is, from 0. */
  occurrence: number;
  inChange: boolean;
}

const NUMBER_AND_MARKER = /^\s*(?:\d+[:|]?(?=\s|$))?\s*([+-]?) ?/;

const KEPT_WITHIN = 3;

/** A text searched without regard to whitespace. */
export class SearchableText {
  private readonly text: string;
  /** For each line, the offset just past it. */
  private readonly ends: number[];

  constructor(lines: string[]) {
    const squashed = lines.map(squash);
    let offset = 0;
    this.text = squashed.join('');
    this.ends = squashed.map((line) => (offset += line.length));
  }

  find(quote: string): { start: number; end: number }[] {
    const needle = squash(quote);
    const found = [];
    for (
      let at = needle ? this.text.indexOf(needle) : -1;
      at >= 0;
      at = this.text.indexOf(needle, at + needle.length)
    ) {
      found.push({ start: this.lineAt(at), end: this.lineAt(at + needle.length - 1) });
    }
    return found;
  }

  private lineAt(offset: number): number {
    return 1 + countWhile(this.ends, (end) => end <= offset);
  }
}

/** The texts that some citations name, read beforehand so that checking a quote is pure. */
export class Sources {
  private readonly changed: Map<string, FileChange>;
  private readonly searchable = new Map<string[], SearchableText>();

  constructor(
    readonly files: FileChange[],
    private readonly untouched = new Map<string, string[]>(),
  ) {
    this.changed = new Map(files.map((file) => [file.path, file]));
  }

  static async of(change: Change, citations: Pick<Place, 'file'>[]): Promise<Sources> {
    const files = filesAtHand(change);
    // Of a file that no model reads, only the changed lines are at hand.
    const changed = new Set([...change.files, ...change.withheld].map(({ path }) => path));
    const paths = unique(citations.flatMap(({ file }) => spellingsOf(file))).filter(
      (path) => !changed.has(path),
    );
    const texts = await Promise.all(paths.map(async (path) => [path, await change.head.read(path)] as const));
    const read = new Map(
      texts.flatMap(([path, text]) => (text === undefined ? [] : [[path, splitLines(text)]])),
    );
    const whole = (file: FileChange): FileChange => {
      const lines = changed.has(file.path) ? undefined : read.get(file.path);
      return lines ? { ...file, newLines: lines.map((line, i) => file.newLines[i] || line) } : file;
    };
    return new Sources(files.map(whole), read);
  }

  /** The path of the file that a model means, or undefined when the snapshot has none. */
  resolve(file: string): string | undefined {
    const spellings = spellingsOf(file);
    const exact = spellings.find((path) => this.changed.has(path) || this.untouched.has(path));
    if (exact !== undefined) return exact;
    const [byEnding, rival] = this.files.filter(({ path, oldPath }) =>
      spellings.some((one) => one === oldPath || path.endsWith(`/${one}`)),
    );
    return rival ? undefined : byEnding?.path;
  }

  changeOf(path: string): FileChange | undefined {
    return this.changed.get(path);
  }

  linesOf(path: string): string[] {
    return this.changed.get(path)?.newLines ?? this.untouched.get(path) ?? [];
  }

  codeAt(place: Place): string {
    return linesAt(this.linesOf(place.file), place).join('\n');
  }

  surroundingsOf({ file, start }: Place): string {
    return surroundingsOf(this.linesOf(file), start);
  }

  touchesChange(place: Place): boolean {
    const file = this.changed.get(place.file);
    return file !== undefined && gapToChange(file, place) === 0;
  }

  /** The occurrence nearest the cited lines, on the new side or among the removed lines. */
  locate({ place: { file, start, end }, excerpt }: Evidence): Located | undefined {
    const path = this.resolve(file);
    if (path === undefined) return undefined;
    const cited = { file: path, start, end: Math.max(start, end) };
    const nearness = ({ place, side, inChange }: Located): number =>
      (start > 0 ? distance(place, cited) : 0) +
      (inChange ? 0 : 0.5) +
      (side === 'old' ? 0.25 : 0) +
      (place.start === start ? 0 : 0.1);
    const hasAll = (lines: string[]): boolean =>
      lines.every((line) => !line.trim() || this.occurrences(path, line).length > 0);
    for (const quote of readingsOf(excerpt, hasAll)) {
      const nearest = minBy(this.occurrences(path, quote), nearness);
      if (nearest) return nearest;
    }
    return undefined;
  }

  /** The citations whose quotes are real, each at its true place. A lone bracket is real, but shows nothing. */
  check(citations: Evidence[]): Located[] {
    return citations.flatMap((citation) =>
      /[\p{L}\p{N}]/u.test(citation.excerpt) ? (this.locate(citation) ?? []) : [],
    );
  }

  /** A name for some whole lines and the blocks that they stand in. */
  siteOf(place: Place): string {
    return hashOf(squash(this.codeAt(place)), headerNames(this.linesOf(place.file), place.start)).slice(
      0,
      12,
    );
  }

  /**
   * Whether a quote that was checked once still shows the same: its code is here, or stays removed.
   * Without its `site`, it may be anywhere in its file but in a comment.
   */
  stillHolds({ place, excerpt, isRemoved, site }: Evidence & { site?: string }): boolean {
    const path = this.resolve(place.file);
    const here =
      path === undefined ? [] : this.occurrences(path, excerpt).filter(({ side }) => side === 'new');
    if (isRemoved) return here.length === 0;
    return here.some((one) =>
      site
        ? this.siteOf(one.place) === site
        : isCommentLine(excerpt) || !isCommentLine(this.codeAt(one.place)),
    );
  }

  occurrences(path: string, excerpt: string): Located[] {
    const find = (lines: string[]): { start: number; end: number }[] =>
      remember(this.searchable, lines, () => new SearchableText(lines)).find(excerpt);
    const onNewSide = find(this.linesOf(path)).map((lines, occurrence): Located => {
      const place = { file: path, ...lines };
      return { place, side: 'new', excerpt, occurrence, inChange: this.touchesChange(place) };
    });
    const file = this.changed.get(path);
    if (!file) return onNewSide;
    const removed = find(file.oldLines).flatMap(({ start, end }, occurrence): Located[] => {
      const hunk = hunkOver(file.hunks, 'old', start, end);
      if (!hunk) return [];
      const line = newSideLine({ ...file, hunks: [hunk] }, Math.max(start, hunk.oldStart));
      return [
        { place: { file: path, start: line, end: line }, side: 'old', excerpt, occurrence, inChange: true },
      ];
    });
    // Text that an edited line kept is the new side's, wherever the edit moved it.
    const edited = onNewSide.filter(({ inChange }) => inChange).map(({ place }) => place);
    const kept = ({ place }: Located): boolean => {
      const next = edited[countWhile(edited, ({ end }) => end < place.start - KEPT_WITHIN)];
      return next !== undefined && distance(next, place) <= KEPT_WITHIN;
    };
    return [...onNewSide, ...removed.filter((located) => !kept(located))];
  }
}

export function evidenceOf({ place, excerpt, side }: Located): Evidence {
  return { place, excerpt, ...(side === 'old' && { isRemoved: true }) };
}

function spellingsOf(file: string): string[] {
  const tidy = posix.normalize(file.trim().replaceAll('\\', '/'));
  return unique([file, tidy, tidy.replace(/^[ab]?\/|:\d+(-\d+)?$/g, '')]);
}

/** A quote as given, then without line numbers and diff markers, then as the new side of a quoted diff. */
function* readingsOf(excerpt: string, hasAll: (lines: string[]) => boolean): Generator<string> {
  yield excerpt;
  const rows = excerpt.split('\n');
  yield rows.map((row) => row.replace(/^[+-]/, '')).join('\n');
  const marked = rows.map((row) => ({
    removed: NUMBER_AND_MARKER.exec(row)?.[1] === '-',
    text: row.replace(NUMBER_AND_MARKER, ''),
  }));
  yield marked.map(({ text }) => text).join('\n');
  const textsOf = (wanted: boolean): string[] =>
    marked.filter(({ removed }) => removed === wanted).map(({ text }) => text);
  if (hasAll(textsOf(true))) yield textsOf(false).join('\n');
}
