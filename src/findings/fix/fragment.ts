import { indentOf } from '../../base/text';
import { withoutComments } from './lexing';
import { CODE_SPAN } from './not-code';
import { likeness, wordsOf, type Site } from './site';

/** Beside an operator or within a word, a new part may bind otherwise than the old one. */
const BINDS_BEFORE = /([-+*/%&|^!.<?]|(?<!=)>|[=!<>]=)\s*$|[\w$]$/;
const BINDS_AFTER = /^\s*[-+*/%&|^!.<>=?]|^[\w([]/;

/**
 * The rows as whole lines: a model that quotes a part of a line may replace that part alone.
 * Undefined when they would drop the rest of the line, and cannot be put in for sure.
 */
export function asWholeLines(
  rows: string[],
  { path, original }: Site,
  excerpt: string,
): string[] | undefined {
  const [line] = original;
  if (line === undefined || original.length > 1) return rows;
  const part = excerpt.trim();
  const text = rows.join('\n');
  const [head = '', tail, ...more] = part ? line.split(part) : [];
  const inside = wordsOf(part);
  const written = wordsOf(text);
  const around = wordsOf(withoutComments(path, `${head} ${tail ?? ''}`));
  const outside = around.filter((word) => !inside.includes(word));
  if (tail === undefined || outside.length === 0) return dropsStart(text, line) ? undefined : rows;

  const kept = outside.filter((word) => written.includes(word));
  if (2 * kept.length >= outside.length) return rows;
  const isIndented = indentOf(text) !== '';
  // Written as a line, with nothing of the part in it, it is a new statement.
  if (isIndented && !written.some((word) => inside.includes(word))) return rows;
  const standsForPart = rows.length === 1 && !isIndented && kept.length === 0 && likeness(text, part) >= 0.4;
  const isPlainPart = more.length === 0 && !BINDS_BEFORE.test(head) && !BINDS_AFTER.test(tail);
  const doublesEnd = /[;,:{]$/.test(text) && tail.trimStart().startsWith(text.slice(-1));
  return standsForPart && isPlainPart && !doublesEnd && !CODE_SPAN.test(text)
    ? [head + text + tail]
    : undefined;
}

/** Whether it rewrites the end of a line and leaves out the start. To take the start away and no more may be the fix. */
function dropsStart(text: string, line: string): boolean {
  const [first] = wordsOf(text);
  if (wordsOf(text).includes(wordsOf(line)[0] ?? '') || line.trimEnd().endsWith(text.trim())) return false;
  return [...line.matchAll(/(?<=\S)\s+/g)]
    .map(({ index }) => line.slice(index))
    .some((end) => wordsOf(end)[0] === first && likeness(text, end) > Math.max(0.5, likeness(text, line)));
}
