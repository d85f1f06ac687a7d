// Random-looking values near the name of a secret, whatever the syntax between them. Nearness proves little, so
// these are hidden and not reported.
import { indentOf } from '../../base/text';
import { NAME } from './assignments';
import { lineBefore, rule, type Rule } from './secret';
import { kindUnder, looksRandom, wordsOf } from './values';

const { raw } = String;

const NAMES = /[A-Za-z][\w-]*/g;
/** Tried on a name's words, like the next. The telling one may be plural, and need not be last. */
const TELLING =
  /(pass_?(word|wd|phrase)|(store|key|require)pass|secret|(api|access|private|signing|encryption|master)_?key|secure_string|masterauth|(^|_)(pass|pwd|token|credential|auth|jwt))s?(_|$)/;
const OF_SOMETHING_ELSE =
  /(^|_)(u?u?id|guid|name|url|uri|path|file|address|arn|hash|h1|md5|sha\d*|digest|checksum|commit|ref|version|public\w*|(cache|row|partition|sort)_key)s?$/;

/** What may stand before a value that a line above names: a list's dash, a key or a tag. */
const OPENS_LINE = /^[\s-]*(["'<]?(?<key>[\w.-]{1,60})["']?( ?[:=] ?|>))?["']?$/;
const STANDS_FOR_ANY = /(value|default)$/i;
const COMMENT_OR_BLANK = /^\s*(#|\/\/|$)/;
const REACH = 400;

/** The text that says what the value at an offset is: its statement so far, after any line that this continues. */
function introduction(text: string, offset: number): string {
  const line = lineBefore(text, offset);
  const opening = OPENS_LINE.exec(line);
  if (!opening) return line.slice(line.lastIndexOf(';') + 1);
  const above = text
    .slice(Math.max(0, offset - REACH), offset - line.length)
    .split('\n')
    .filter((one) => !COMMENT_OR_BLANK.test(one));
  const parent = above.findLast((one) => indentOf(one).length < indentOf(line).length);
  const previous = STANDS_FOR_ANY.test(opening.groups?.key ?? 'value') ? above.at(-1) : '';
  return [parent, previous, line].join('\n');
}

function isNearName(text: string, offset: number): boolean {
  const names = (introduction(text, offset).match(NAMES) ?? []).map(wordsOf);
  if (OF_SOMETHING_ELSE.test(names.at(-1) ?? '')) return false;
  return names.some((name) => TELLING.test(name) && !OF_SOMETHING_ELSE.test(name));
}

const nearName = (regex: RegExp): Rule =>
  rule(
    regex,
    (value, { input, index }) => looksRandom(value) && isNearName(input, index) && 'secret',
    'possible',
  );

export const nearbyStrings = nearName(/(?<=(?<quote>["']))(?<value>[^\s"'\\]{8,2000})(?=\\?\k<quote>)/);

/** For settings and commands. In code a bare word is a variable, and in prose it is often a commit. */
export const nearbyWords = nearName(
  /(?<=^|[\s=:>[,])(?<value>\w[\w+/.!@#$%^&*~-]{7,2000}={0,2})(?=$|[\s,;<\]])/m,
);

/** For a text of any kind, such as a commit message, so the name must come right before the value. */
export const labelledWords = rule(
  new RegExp(raw`${NAME}(?: ?[:=] ?| is )(?<value>\w[\w+/!@#$%^&*~-]{7,2000}={0,2})(?=\.?(?:\s|$))`, 'i'),
  (value, { groups }) => looksRandom(value) && kindUnder(groups?.name ?? '', value),
  'possible',
);
