// Whether a value is a secret, by its looks and by the name that it is given.

const MADE_UP =
  /^(.)\1+$|change[-_ ]?(me|this)|replace[-_ ]?(me|with)|example|placeholder|your[-_ ]|[-_]here$|REDACTED|\*{3}|\.{3}|…/i;
const KEYWORD =
  /^(pass|null|none|true|false|required|optional|string|boolean|hidden|undefined|unknown|(dis|en)abled)[!?]?[,;]?$/i;
const TEMPLATE =
  /\$\{|\{\{|#\{[\w ]|^\$\(|\$\([\w.]{1,60}[ )]|\{[\w.]*\}|\\\(|<%|^%([A-Za-z_]\w*%$|\(|[sdvq]\b)|^<.*>$|^\{.*\}$|^\(.*\)$|^\[.*\]$|^__\w+__$|^@[\w.]+@$|^ENC[[(]/;
const VARIABLE = /^\\?\$(\d|[A-Z_][A-Z\d_]*|[A-Za-z_]+\d?|env:\w+|[A-Za-z_]\w*(\.|->|\[)[a-z_'"].*)$/;
const LOCATION =
  /^([a-z]{2,10}:\/\/|arn:|[.~]{0,2}\/[a-z_./-]*$|[.~]{1,2}\/|\/[a-z]+\/[a-z\d_./-]*$|[A-Z]:\\|#\/)/;
/** A package can be called `password`. */
const VERSION = /^(workspace:|npm:|catalog:|[\^~<>=v]{0,2}\d{1,4}\.\d{1,4}\.[\dx])/;
/** What lies between two strings that are joined. */
const BETWEEN_STRINGS = /^[\s,;)]|\s$|^[+.].*[+.(]$/;
const CALL = /^[A-Za-z_][\w.:>-]*(?!\(\d+\)$)(\(.*[(),]|\(|\[.*\])[,;]?$/;
const MEMBER =
  /^(var|local|data|module|self|this|process|os|env|config|settings|secrets|req|request|args|opts|options)\.[a-z_]/i;
/** The caption of a field, or a selector for it, where its content might have been. */
const CAPTION = /^[#.:@]?(new|old)?pass(word|wd|wort|phrase)s?[:*?,;]?$|^(?=.*[^ -~])[\p{L}\p{M} ]+$/iu;
const SENTENCE_WORD =
  /\b(an?|the|is|are|be|must|should|not?|to|of|for|in|or|and|too|with|de|enter|required|invalid|wrong|missing)\b/;

/** A longer value is judged by its start. */
const JUDGED_LENGTH = 2000;

const hasDigitAndLetter = (value: string): boolean => /\d/.test(value) && /[a-z]/i.test(value);

/** Words in one case, joined by marks: `oauth2_access_token`, `X-V2`. */
export function isJoinedWords(value: string): boolean {
  const words = value.split(/[_.:/-]+/).filter(Boolean);
  const isWord =
    /^(\d{0,3}([a-z]{1,16}|[A-Z]{1,16}|[A-Z][a-z]{1,15})\d{0,4}|[a-z]\d{1,2}[a-z]|[A-Z]\d{1,2}[A-Z]|\d{1,4})$/;
  return words.length > 1 && words.every((word) => isWord.test(word));
}

/** Several words, as code joins them. Random text changes case far more often. */
export function isIdentifier(value: string): boolean {
  if (isJoinedWords(value)) return true;
  if (!/^[\w.:/-]+$/.test(value) || !/[a-z]\d*[A-Z]/.test(value)) return false;
  const pieces = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const words = pieces.filter((piece) => /[a-z]{2}/.test(piece) && /[aeiouy]/i.test(piece));
  return pieces.length * 3 <= value.length && words.join('').length >= 0.6 * value.length;
}

/** An unquoted value that computes the secret or points to it. */
export const isExpression = (value: string): boolean =>
  CALL.test(value) || MEMBER.test(value) || /^[*&!][A-Za-z_-]+( |$)|^[|>][+-]?$|^[{[(]\s/.test(value);

export function isLiteral(value: string): boolean {
  if (value.startsWith('$') && isJoinedWords(value.slice(1))) return false;
  const start = value.slice(0, JUDGED_LENGTH);
  return ![MADE_UP, KEYWORD, TEMPLATE, VARIABLE, LOCATION, VERSION, BETWEEN_STRINGS].some((not) =>
    not.test(start),
  );
}

export function isPassword(value: string, shortest = /\d/.test(value) ? 4 : 6): boolean {
  if (value.length > JUDGED_LENGTH) return isPassword(value.slice(0, JUDGED_LENGTH));
  if (value.length < shortest || !isLiteral(value) || CAPTION.test(value)) return false;
  const speaksOfOne = /pass(word|wd|phrase)/i.test(value) && !/\d\W*$|[a-z]\d[a-z]/.test(value);
  if (speaksOfOne && (/[ =]/.test(value) || isIdentifier(value.replace(/^[#.]|[,;:]$/g, '')))) return false;
  if (!value.includes(' ')) return true;
  // With spaces it is usually a message, unless a word is none or the words make no sentence.
  if (/[a-z]\d{1,3}[a-z]{2}/i.test(value) && /[A-Z]/.test(value)) return true;
  if (SENTENCE_WORD.test(value)) return false;
  return value.split(' ').some(hasDigitAndLetter) || /^[a-z]+( [a-z\d]+){2,}!?$/.test(value);
}

/** Made by a machine. */
export function isToken(value: string, shortest = 12): boolean {
  if (value.length > JUDGED_LENGTH) return isToken(value.slice(0, JUDGED_LENGTH));
  if (value.length < shortest || /\s/.test(value) || !isLiteral(value) || isIdentifier(value)) return false;
  return hasDigitAndLetter(value) || (/^[\w+/=-]{16,}$/.test(value) && /([a-z][A-Z].*?){4}/.test(value));
}

/** Patterns, algorithms, file names and pinned packages, which mix letters and digits too. */
const TECHNICAL = /[[\]{}\\]|sha-?(1|256|384|512)|base64|\.[a-z]{2,4}($|\/)|@[\da-f]{40}/i;
const PATH_OR_SHORT_HEX = /^[a-z_.-]{3,}\/|^(0x)?[\da-f]{1,15}$/;
const WORD_WITH_DIGIT_AND_MARK = /^(?=.*[A-Z])(?=.*\d)(?=.*[!@#$*])\w[\w!@#$*]*$/;

/** Like a secret even when nothing says that it is one. */
export function looksRandom(value: string): boolean {
  if (!isToken(value, 8) || TECHNICAL.test(value) || PATH_OR_SHORT_HEX.test(value)) return false;
  const turns = value.match(/[A-Za-z](?=\d)|\d(?=[A-Za-z])|[a-z](?=[A-Z])/g)?.length ?? 0;
  return turns >= Math.max(3, value.length / 8) || WORD_WITH_DIGIT_AND_MARK.test(value);
}

/** A name in lower case, with `_` between its words. */
export const wordsOf = (name: string): string =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[.-]/g, '_');

/** Words that may follow the telling one, and say which of several secrets it is or how it is written. */
const QUALIFIERS = String.raw`(?:[_-]?(?:\d{1,2}|prod(?:uction)?|stag(?:e|ing)|dev|qa|uat|live|eu|us|uk|east|west|primary|secondary|replica|backup|old|new|value|base(?:_?64)?|b64|hex)){0,4}`;

/** How the name of a secret ends, as part of a regex that ignores case. */
export const NAME_END = String.raw`(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key|cred(?:ential)?s?|auth|bearer)${QUALIFIERS}`;

const NAME = new RegExp(`${NAME_END}$`, 'i');
const LAST_QUALIFIERS = new RegExp(`${QUALIFIERS}$`);
const PASSWORD_NAME = /(pass_?(word|wd|phrase)|pwd|(db|smtp|mail|mysql|redis|admin|user|require)_?pass)$/;
const TOKEN_NAME =
  /(token|cred(ential)?s?|(^|_)auth|bearer|(api|access|private|signing|auth|account|app|encryption|master)_?key)$/;
const LOOKUP_KEY =
  /(^|(pub|public|cache|idempotency|partition|row|sort|primary|foreign|object|storage)_)key$/;

/** The kind of secret that a value is under this name, if it is one. */
export function kindUnder(name: string, value: string): string | false {
  if (!NAME.test(name)) return false;
  const words = wordsOf(name).replace(LAST_QUALIFIERS, '');
  if (PASSWORD_NAME.test(words)) return isPassword(value) && 'password';
  // A compiler and a renderer have passes too.
  if (/(^|_)(pass|pw)$/.test(words)) return isPassword(value) && isToken(value, 6) && 'password';
  if (/secret(_?key)?$/.test(words)) {
    // People choose these, so words count, unless they name the secret.
    const isChosen =
      value.length >= 12 &&
      /^\S+\d\W?$|^\S*\d{3}\S*$/.test(value) &&
      !/v\d$/i.test(value) &&
      isLiteral(value);
    return (isToken(value, 8) || isChosen) && 'token';
  }
  // An identifier seldom holds two long numbers.
  const isCode = /^[\w-]{1,40}\d{4}[\w-]{1,40}\d{4}[\w-]{0,40}$/.test(value) && isLiteral(value);
  if (TOKEN_NAME.test(words)) return (isToken(value) || isCode) && 'token';
  return (
    words.endsWith('_key') &&
    !LOOKUP_KEY.test(words) &&
    /^[\w+/=-]+$/.test(value) &&
    isToken(value, 20) &&
    'token'
  );
}
