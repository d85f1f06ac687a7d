import { squash } from '../../base/text';
import { isProse } from '../../change/file-kinds';
import { CODE_SPAN, startsWithQuote } from './not-code';
import { hasText, wordsOf, type Site } from './site';

export const FENCE = /^\s*(```|~~~)[`~]*[\w+#-]*\s*$/;
const NUMBER = /^\s*(\d+)(?:\s?[:|] ?| |\t|$)/;

/** A replacement's own lines, without the fence, backticks, line numbers or diff markers that a model put around them. */
export function unwrapped(rows: string[], site: Site): string[] {
  return withoutMarkers(withoutNumbers(withoutBackticks(withoutFence(rows, site), site), site), site);
}

function withoutFence(rows: string[], { path, original }: Site): string[] {
  const first = rows.findIndex(hasText);
  const last = rows.findLastIndex(hasText);
  const isFenced = first < last && [first, last].every((i) => FENCE.test(rows[i] ?? ''));
  // In prose a fence may be the fix itself, unless it says that it holds prose.
  const isContent = isProse(path)
    ? !/(md|markdown|rst|diff)\s*$/.test(rows[first] ?? '')
    : original.some((line) => FENCE.test(line));
  return isFenced && !isContent ? rows.slice(first + 1, last) : rows;
}

function withoutBackticks(rows: string[], { path, original }: Site): string[] {
  const text = rows.join('\n');
  // They may be those of a string.
  const mayBeMeant = isProse(path) || startsWithQuote(original) || text.includes('${');
  const startsAlike = wordsOf(text)[0] === wordsOf(original.join(' '))[0];
  return mayBeMeant || !startsAlike ? rows : text.replace(CODE_SPAN, '$1$2').split('\n');
}

function withoutNumbers(given: string[], { above, original }: Site): string[] {
  // In the diff that a model reads, a removed line has no number.
  const rows = given.filter((row) => !/^ {5}- /.test(row));
  const numbers = rows.filter(hasText).map((row) => Number(NUMBER.exec(row)?.[1]));
  const isNumbered =
    // One line of code may well start with a number.
    (numbers.length > 1 || /^\s*\d+(\s?[:|]| [+ ] {2})/.test(rows.find(hasText) ?? '')) &&
    Math.abs((numbers[0] ?? NaN) - (above.length + 1)) <= rows.length &&
    numbers.every((number, i) => number >= (numbers[i - 1] ?? 0)) &&
    !original.some((line) => NUMBER.test(line));
  if (!isNumbered) return given;
  return rows.map((row) => row.replace(NUMBER, ''));
}

function withoutMarkers(rows: string[], { original }: Site): string[] {
  const body = rows.filter((row) => !/^(@@ .* @@|--- a\/|\+\+\+ b\/)/.test(row));
  const marked = (marker: string): string[] => body.filter((row) => row.startsWith(marker));
  const known = new Set(original.map(squash));
  const isDiff =
    body.every((row) => /^([-+ ]|$)/.test(row)) &&
    marked('-').every((row) => known.has(squash(row.slice(1)))) &&
    marked('+').length > 0 &&
    (marked('-').length > 0 || !original.some((line) => line.trimStart().startsWith('+')));
  return isDiff ? body.filter((row) => !row.startsWith('-')).map((row) => row.slice(1)) : rows;
}
