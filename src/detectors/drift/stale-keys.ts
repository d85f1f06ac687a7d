import { escaped } from '../../base/text';
import { removedLines, type FileChange, type NumberedLine } from '../../change/change';
import { isProductCode } from '../../change/file-kinds';
import type { Match } from '../../change/tree';
import type { CodeMap } from '../../context/code/code-map';
import { removedKeys } from '../../context/code/delta';
import { isCommentLine, isDistinctive } from '../../context/code/names';

/** Header names, media types and paths are agreed with the outside world, which still supplies them. */
const EXTERNAL = /^[A-Z]\w*-|^x-|^content-|\//;

const READS_BEFORE =
  /(\b(get\w*|pop|on|once|subscribe\w*|listen|add\w*Listener|has\w*|containsKey|equals)\(\s*|[!=]==? |\bcase )$/i;
const WRITES_BEFORE = /(\b(emit|publish|dispatch|trigger|fire|send|put|set)\w*\(\s*|\b(json|yaml):)$/i;

function roleOf(text: string, key: string): 'reads' | 'writes' | 'other' | undefined {
  const [before = '', after] = text.split(new RegExp(`["'\`]${escaped(key)}["'\`]`));
  if (after === undefined || isCommentLine(text)) return undefined;
  if (/[\w)\]]\[$/.test(before)) return /^\]\s*=(?!=)/.test(after) ? 'writes' : 'reads';
  if (READS_BEFORE.test(before)) return 'reads';
  return WRITES_BEFORE.test(before) || (/(^|[{,])\s*$/.test(before) && /^\s*:/.test(after))
    ? 'writes'
    : 'other';
}

/** The string keys and event names that a file no longer writes or sends. */
export function droppedKeys(file: FileChange): (Pick<NumberedLine, 'line'> & { key: string })[] {
  if (!isProductCode(file.path)) return [];
  const lines = removedLines(file);
  return removedKeys(file).flatMap((key) => {
    const writer = lines.find(({ text }) => text.includes(key) && roleOf(text, key) === 'writes');
    return writer && isDistinctive(key) && !EXTERNAL.test(key) ? [{ key, line: writer.line }] : [];
  });
}

/** Who still reads a key. Nobody is stranded while other code may supply it. */
export function strandedReaders(key: string, code: CodeMap): Match[] {
  const mentions = (code.mentionsOf(key) ?? []).filter(
    ({ path, text }) => isProductCode(path) && !isCommentLine(text),
  );
  const reads = ({ text }: Match): boolean => {
    const role = roleOf(text, key);
    return role ? role === 'reads' : text.includes(`.${key}`) && !text.includes(`.${key} = `);
  };
  const supplies = (match: Match): boolean =>
    !reads(match) && (roleOf(match.text, key) !== undefined || match.text.includes(`${key}:`));
  return mentions.some(supplies) ? [] : mentions.filter(reads);
}
