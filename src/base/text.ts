export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** A file's lines without their ends. A final line end starts no further line. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** Orders by code unit, so that results do not depend on the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function truncate(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** A few names in a sentence, with the rest counted. */
export function listNames(names: string[], most = 5): string {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** Errs on the high side for code, since budgets rest on it. */
export const CHARS_PER_TOKEN = 3;

export function estimateTokens(text: string): number {
  return Math.ceil(text.length / CHARS_PER_TOKEN);
}

/** Makes terminal escapes and text-direction overrides visible, so that they cannot act. */
export function showControls(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, asEscapes);
}

/**
 * Text that neither a terminal nor a CI log will obey: `::name::` and `##[name]` of GitHub Actions, `##vso[…]` of
 * Azure Pipelines, `##teamcity[…]`. The escapes are JSON's own, so JSON keeps its values.
 */
export function inert(text: string): string {
  return showControls(text)
    .replace(/^([^\S\n]*):(?=:)/gm, `$1${asEscapes(':')}`)
    .replace(/(?<=#)#(?=[a-z]*\[)/gi, asEscapes);
}

function asEscapes(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** What stands where a secret was, or something that is not text for reading. */
export const REDACTED = /\[(?:REDACTED|ELIDED):[\w-]+\]/;
export const ELIDED = /\[ELIDED:\w+\]/;

/** Whether a line is the redacted one, with any text where its secrets were. */
export function fitsRedacted(redacted: string, line: string): boolean {
  if (redacted === line || !REDACTED.test(redacted)) return redacted === line;
  const [first = '', ...pieces] = redacted.split(REDACTED);
  const last = pieces.pop() ?? '';
  let offset = first.length;
  for (const piece of pieces) {
    const at = line.indexOf(piece, offset);
    if (at < 0) return false;
    offset = at + piece.length;
  }
  return line.startsWith(first) && line.endsWith(last) && offset < line.length - last.length;
}

/** Without whitespace, which code may gain or lose and stay the same. */
export function squash(text: string): string {
  return text.replace(/\s+/g, '');
}

/** With one space for each run of whitespace, and none at the ends. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function isHttpUrl(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text);
}

export const indentOf = (line = ''): string => /^[ \t]*/.exec(line)?.[0] ?? '';

/** For use inside a regular expression. */
export const escaped = (word: string): string => word.replace(/\W/g, '\\$&');

export function holdsWord(text: string, word: string): boolean {
  return new RegExp(String.raw`(?<![\w$])${escaped(word)}(?![\w$])`).test(text);
}
