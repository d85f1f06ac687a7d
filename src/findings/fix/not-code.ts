import { languageOf } from '../../languages/list';
import { MARKUP, STRING } from './lexing';
import { hasText, wordsOf, type Site } from './site';

/** All of a text in single backticks, as Markdown writes code. */
export const CODE_SPAN = /^(\s*)`([^`]+)`\s*$/;
export const startsWithQuote = (lines: string[]): boolean => /^\s*["'`]/.test(lines.join('\n'));

const NO_ANSWER =
  /^[(<[]?(null|none|undefined|n\/a|todo|tbd|empty|removed?|deleted?|unchanged|no changes?)[)>\]]?\.?$/i;
const LINKING_WORD = /\s(the|this|these|to|with|instead|should|must)\s/;
const INSTRUCTION = /^[(<[]?(add|change|delete|move|quote|remove|replace|use|wrap) (the|this|these) \w/i;
const CAPITALIZED = /^\s*[A-Z][a-z]+(,?\s|[.:]?$)/;
const TEMPLATE_OR_PATTERN = /`[^`]*`|(?<![/\w])\/(?![/*\s])[^/]+\//g;

/** Whether a model gave something other than code for lines of code. Much of that parses. */
export function whyNotCode(rows: string[], { path, original }: Site): string | undefined {
  const lines = rows.filter(hasText).map((row) => row.trim());
  const text = lines.join('\n');
  const old = original.join('\n');
  // A lone value may stand for another, and `None` is how a Rust block ends.
  const isValue = wordsOf(old).length === 1 || (text === 'None' && path.endsWith('.rs'));
  if (NO_ANSWER.test(text) && !isValue) return 'it is not code';
  // Comments, strings and pages hold sentences of their own.
  const wasText = CAPITALIZED.test(old) || LINKING_WORD.test(old.replace(STRING, ''));
  if (!wasText && [lines[0], lines.at(-1)].some(isSentence)) return 'it is a sentence, not code';
  if (CODE_SPAN.test(text) && !startsWithQuote(original)) return 'it is wrapped in backticks';

  const bare = (code: string): string => code.replace(STRING, '').replace(TEMPLATE_OR_PATTERN, '');
  const gains = (escape: RegExp): boolean => escape.test(bare(text)) && !escape.test(bare(old));
  if (lines.length === 1 && gains(/(?<!\\)\\n/)) return 'it has an escape where a line should end';
  if (!languageOf(path) && !MARKUP.test(path) && gains(/&(amp|lt|gt|quot);/)) return 'it is escaped as HTML';
  return undefined;
}

function isSentence(line = ''): boolean {
  const bare = line.replace(STRING, '');
  const readsAsOne = /\s\S*\w\.$/.test(bare) || (LINKING_WORD.test(bare) && !/[;{(,]$/.test(bare));
  return INSTRUCTION.test(bare) || (CAPITALIZED.test(bare) && readsAsOne);
}
