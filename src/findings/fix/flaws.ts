import { indentOf, ELIDED, REDACTED, squash } from '../../base/text';
import { isNotebook, isProse } from '../../change/file-kinds';
import { changesJoin } from './line-ends';
import { whyNotCode } from './not-code';
import { hasText, isIndentSensitive, likeness, repeatedAbove, upsideDown, wordsOf, type Site } from './site';
import { FENCE } from './unwrap';

const COMMENT = String.raw`(?:\/\/|\/\*|#|--|<!--)\s*`;
const PLACEHOLDERS = [
  /^\s*(\.{3}|…)[,;]?(\s|$)/,
  /(?<!catch ?)\( ?(\.{3}|…) ?\)|\{ ?(\.{3}|…) ?\}/,
  new RegExp(String.raw`${COMMENT}[[(]?(\.{3}|…)`),
  new RegExp(
    String.raw`${COMMENT}[[(]?((the )?rest of (the )?(code|function|method|class|file|body)|(existing|remaining|other) (code|lines)|same as before|(\w+ ){0,4}unchanged\W*$)`,
    'i',
  ),
];

/** Why no fix may be made in this text, if so: the model saw something other than what the file holds. */
export function whyUnseen(path: string, text: string): string | undefined {
  if (isNotebook(path)) return 'it is in a notebook';
  if (ELIDED.test(text)) return 'it touches data that was left out of the review';
  if (REDACTED.test(text)) return 'it touches a redacted secret';
  return undefined;
}

/** What shows, without a parser, that these rows cannot stand in place of the site's lines. */
export function flawOf(rows: string[], site: Site): string | undefined {
  const { path, original } = site;
  const gains = (pattern: RegExp): boolean =>
    rows.filter((row) => pattern.test(row)).length > original.filter((line) => pattern.test(line)).length;
  if (PLACEHOLDERS.some(gains)) return 'it has a placeholder where code should be';
  if (!isProse(path) && [FENCE, /^\+(?!\+)/, /^@@ /, /^ *\d+ \+ /].some(gains))
    return 'it holds a code fence or diff markers';
  if (overruns(rows, site) || overruns(rows.toReversed(), upsideDown(site)))
    return 'it repeats code from outside the lines that it replaces';
  if (isIndentSensitive(path) && leavesItsBlock(rows, original)) return 'it has lost its indentation';
  if (isProse(path)) return undefined;
  return (
    whyNotCode(rows, site) ?? (changesJoin(rows, site) ? 'it changes where a statement ends' : undefined)
  );
}

/** It starts with a line from just above, so it was written for more lines than it replaces. */
function overruns(rows: string[], site: Site): boolean {
  const [first = ''] = rows;
  if (wordsOf(first).length === 0 || site.original.includes(first)) return false;
  const growth = rows.length - site.original.length;
  return repeatedAbove(rows, site) > 0 || (growth > 0 && site.above.slice(-growth).includes(first));
}

/** At the end of a block, a statement that falls to the margin still parses. */
function leavesItsBlock(rows: string[], original: string[]): boolean {
  const atMargin = (lines: string[]): string | undefined =>
    lines.find((line) => hasText(line) && !indentOf(line));
  const fallen = atMargin(rows);
  if (fallen === undefined || atMargin(original) !== undefined || !original.some(hasText)) return false;
  return !/^(@|(async|def|class|else|elif|except|finally)\b)/.test(fallen);
}

/** Whether the rows rewrite some of the site's lines, and would silently drop others at its start or end. */
export function coversOnlyPart(rows: string[], { original }: Site, quoted: string): boolean {
  const hasWords = (line: string): boolean => wordsOf(line).length > 0;
  const lines = original.filter(hasWords);
  const written = rows.filter(hasWords);
  if (lines.length < 2) return false;
  const isQuoted = (line: string): boolean => squash(quoted).includes(squash(line));
  const onlyRemoves = written.every((row) => lines.includes(row));
  if (onlyRemoves) return !lines.every((line) => written.includes(line) || isQuoted(line));

  const sources = written.map((row) => likestLine(row, lines));
  if (sources.every((source) => source < 0)) return written.length < lines.length && !lines.every(isQuoted);
  const words = new Set(written.flatMap(wordsOf));
  const isLost = (index: number): boolean =>
    !sources.includes(index) && !wordsOf(lines[index] ?? '').every((word) => words.has(word));
  // A new row at an edge stands for the line that was there, unless there are too few rows for that.
  const isShort = written.length < lines.length;
  return (
    (isLost(0) && (isShort || sources[0] !== -1)) ||
    (isLost(lines.length - 1) && (isShort || sources.at(-1) !== -1))
  );
}

/** The index of the line that a row is a version of, or -1. */
function likestLine(row: string, lines: string[]): number {
  const scores = lines.map((line) => likeness(row, line));
  return scores.indexOf(scores.reduce((best, one) => Math.max(best, one), 0.5));
}
