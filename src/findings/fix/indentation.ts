import { indentOf } from '../../base/text';
import { hasText, repeatedAbove, upsideDown, wordsOf, type Site } from './site';

/** The ways to indent a replacement so that it starts where its lines do, likeliest first. None, if that is a guess. */
export function alignments(rows: string[], site: Site): string[][] {
  const span = spanOf(rows, site);
  const lines = span.filter(hasText);
  const [first = '', ...rest] = rows.filter(hasText);
  const given = indentOf(first);
  const wanted = indentOf(lines[0]);
  const isFlat = rest.length > 0 && !rows.some((row) => hasText(row) && indentOf(row));
  if (isFlat && lines.some((line) => indentOf(line) !== wanted)) return lineByLine(rows, span);
  if (given === wanted) return [rows];

  const shift = wanted.length - given.length;
  const shifted = rows.map((row) => {
    if (!hasText(row)) return row;
    return shift > 0 ? wanted.slice(0, shift) + row : row.slice(-shift);
  });
  const canShift = !spansString(rows) && rest.every((row) => indentOf(row).length + shift >= 0);
  // A reply that was trimmed has lost the indentation of its first line alone.
  const least = Math.min(...lines.map((line) => indentOf(line).length));
  const wasTrimmed =
    given === '' &&
    rest.every((row) => indentOf(row).length >= least) &&
    (!/[:{([]\s*$|^- (?=\S+:)/.test(first) || indentOf(rest[0]).length > wanted.length);
  return [
    ...(wasTrimmed ? [rows.with(rows.indexOf(first), wanted + first)] : []),
    ...(canShift ? [shifted] : []),
  ];
}

/** The site's lines, and the neighbours that the rows repeat at any indentation. A lone bracket may be their own. */
function spanOf(rows: string[], site: Site): string[] {
  const trim = (line: string): string => line.trim();
  const above = site.above.slice(site.above.length - repeatedAbove(rows, site, trim));
  const below = site.below.slice(0, repeatedAbove(rows.toReversed(), upsideDown(site), trim));
  return [...above, ...site.original, ...(wordsOf(below.join()).length > 0 ? below : [])];
}

/** When every line has lost its indentation, only lines that pair off with the old ones can get it back. */
function lineByLine(rows: string[], original: string[]): string[][] {
  const pairOff =
    rows.length === original.length &&
    rows.every((row, i) => wordsOf(row)[0] === wordsOf(original[i] ?? '')[0]);
  return pairOff ? [rows.map((row, i) => indentOf(original[i]) + row)] : [];
}

/** Indented with tabs or with spaces, as the file is. */
export function inFileStyle(rows: string[], { path, above, original, below }: Site): string[] {
  const indentsOf = (lines: string[]): string[] => lines.map(indentOf).filter(({ length }) => length > 0);
  const code = [...above, ...original, ...below].filter((line) => hasText(line) && !/^\s*\*/.test(line));
  const own = indentsOf(original.filter(hasText));
  const sample = own.length > 0 ? own : indentsOf(code);
  const tabbed = sample.filter((indent) => indent.startsWith('\t')).length;
  if (sample.length === 0 || spansString(rows)) return rows;
  if (tabbed === 0) {
    // A tab is what starts a recipe.
    if (/\.mk$|makefile$/i.test(path)) return rows;
    const step = ' '.repeat(stepOf(indentsOf(code)));
    return rows.map((row) => row.replace(/^\t+/, (tabs) => step.repeat(tabs.length)));
  }
  if (tabbed < sample.length) return rows;
  const step = ' '.repeat(stepOf(indentsOf(rows)));
  return rows.map((row) => row.replace(/^ +/, (spaces) => spaces.replaceAll(step, '\t')));
}

/** The spaces to a level. A few lines may be aligned with a bracket instead. */
function stepOf(indents: string[]): number {
  const widths = indents.filter((indent) => !indent.includes('\t')).map(({ length }) => length);
  const fits = (step: number): boolean =>
    widths.filter((width) => width % step !== 0).length <= widths.length / 10;
  return [4, 2, 3].find(fits) ?? 4;
}

/** Inside a string of several lines, indentation is data. */
function spansString(rows: string[]): boolean {
  const opens = (row: string): boolean =>
    /<<[-~]?['"]?[A-Z]/.test(row) || ['"""', "'''", '`'].some((quote) => row.split(quote).length % 2 === 0);
  return rows.length > 1 && rows.some(opens);
}
