import { indentOf, squash } from '../../base/text';
import { withoutComments } from './lexing';
import { hasText, type Site } from './site';

/** No grammar here reads these, and their statements need a `;`. */
const NEEDS_SEMICOLONS = /\.(s?css|less|sql|p[lm]|dart|sol|zig|proto)$/;

const continues = (line = ''): boolean => line.endsWith('\\');

/** Whether the rows end otherwise than the lines did, so that a statement is cut short or runs on into the next. */
export function changesJoin(rows: string[], site: Site): boolean {
  const codeOf = (lines: string[]): string[] =>
    withoutComments(site.path, lines.join('\n')).split('\n').filter(hasText);
  const old = codeOf(site.original);
  const written = codeOf(rows);
  const was = old.at(-1);
  const is = written.at(-1);
  const next = codeOf(site.below)[0];
  if (continues(site.above.at(-1)) && breaksOff(written, indentOf(old[0]))) return true;
  if (was === undefined || is === undefined || next === undefined) return false;
  // Where nothing else differs, the end is the fix.
  const withoutEnd = (lines: string[]): string => squash(lines.join('')).replace(/[\\,;&|]+$/, '');
  if (withoutEnd(old) === withoutEnd(written)) return false;

  if (continues(was) !== continues(is)) return true;
  if (/^\s*[)\]}]/.test(next)) return false;
  const endOf = (line: string): string => line.replace(/\\$/, '').trimEnd();
  const operator = continues(was) ? /[&|;]$/ : /(&&|\|)$/;
  const joiners = [/,$/, operator, ...(NEEDS_SEMICOLONS.test(site.path) ? [/[;{}]$/] : [])];
  return joiners.some((joiner) => joiner.test(endOf(was)) && !joiner.test(endOf(is)));
}

/** Within a continued command, a row that is indented as part of it follows one that ends it. */
function breaksOff(rows: string[], indent: string): boolean {
  return indent !== '' && rows.slice(1).some((row, i) => row.startsWith(indent) && !continues(rows[i]));
}
