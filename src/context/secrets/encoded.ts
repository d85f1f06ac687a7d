// Secrets that show only once they are decoded.
import { GRADES, type Rule, type Secret } from './secret';
import { isPassword, isToken } from './values';

/** An encoded PEM file may be wrapped. Any other value is one run. */
const BASE64 =
  /LS0tLS1CRUdJT[A-Za-z\d+/=]*(?:\r?\n[ \t]{0,40}[A-Za-z\d+/=]{4,100}$){0,300}|(?<![\w+/-])[\w+/-]{16}[\w+/-]*={0,2}/gm;
const LOGIN = /^(?<user>[\w.@-]{1,64}):(?<password>[^\s:]{3,200})\n?$/;

function textOf(base64: string): string | undefined {
  const text = Buffer.from(base64, 'base64').toString();
  return /[^\P{Cc}\t\r\n]|\uFFFD/u.test(text) ? undefined : text;
}

/** Whether this is `user:password` in base64. */
export function isLogin(base64: string): boolean {
  return isPassword(LOGIN.exec(textOf(base64) ?? '')?.groups?.password ?? '', 3);
}

/** The whole of a base64 value whose text holds a secret. It takes the kind and the grade of the surest. */
export const inBase64 =
  (find: Rule): Rule =>
  (text) => {
    const secrets: Secret[] = [];
    for (const { 0: run, index: start } of text.matchAll(BASE64)) {
      const decoded = textOf(run);
      if (!decoded) continue;
      const place = { start, end: start + run.length };
      const [surest] = find(decoded).sort((a, b) => GRADES.indexOf(a.grade) - GRADES.indexOf(b.grade));
      const { user = '', password = '' } = LOGIN.exec(decoded)?.groups ?? {};
      if (surest) secrets.push({ ...surest, ...place });
      // A GraphQL id is `Type:id` in base64.
      else if (/^[a-z]/.test(user) && isToken(password, 6))
        secrets.push({ kind: 'authorization', grade: 'likely', ...place });
    }
    return secrets;
  };

const ESCAPE = /\\[\\"'/nrt]|\\u00[2-7][\da-f]|%[2-7][\da-f]|&quot;/gi;
const MEANINGS: Record<string, string> = { '\\n': '\n', '\\r': '\r', '\\t': '\t', '&quot;': '"' };

function unescaped(escape: string): string {
  const meaning = MEANINGS[escape.toLowerCase()];
  return (
    meaning ?? (escape.length === 2 ? escape.slice(1) : String.fromCharCode(parseInt(escape.slice(-2), 16)))
  );
}

/** For each offset in a line's unescaped form, the offset in the line. */
function offsetsIn(line: string): Uint32Array {
  const offsets = new Uint32Array(line.length + 1);
  let plain = 0;
  let written = 0;
  for (const { 0: escape, index } of line.matchAll(ESCAPE)) {
    while (written <= index) offsets[plain++] = written++;
    written = index + escape.length;
  }
  while (written <= line.length) offsets[plain++] = written++;
  return offsets;
}

/** What is found in a line once it is read as a string or a URL: a notebook's source, or JSON within JSON. */
export const inEscapes =
  (find: Rule): Rule =>
  (text) => {
    const secrets: Secret[] = [];
    for (const { 0: line, index } of text.matchAll(/[^\n]+/g)) {
      const plain = line.replace(ESCAPE, unescaped);
      const found = plain.length < line.length ? find(plain) : [];
      if (found.length === 0) continue;
      const offsets = offsetsIn(line);
      const at = (offset: number): number => index + (offsets[offset] ?? line.length);
      for (const secret of found) secrets.push({ ...secret, start: at(secret.start), end: at(secret.end) });
    }
    return secrets;
  };
