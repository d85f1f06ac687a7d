import { unique } from '../../base/collections';
import { isSource, isTest } from '../../change/file-kinds';
import type { Match, Tree } from '../../change/tree';

// A draft may catch a crash and assert on it. Where the crash is its own use of a name that is not there, the assertion shows nothing.

const MISSING_VALUE = /([\w$]+)[)']? is not (?:a function|a constructor)/g;
const UNDEFINED = /([\w$]+)'? is not defined/g;
const MISSING_MEMBER = /'(?!NoneType)[A-Z]\w*\\?' object has no attribute \\?'(\w+)/g;
const WRONG_ARGUMENTS =
  /(\w+)(?:\.__init__)?\(\) (?:missing \d|takes (?:\d|no|from)|got (?:an unexp|multiple))/g;
const MISSING_IMPORT =
  /(?:module '[\w.]+' has no attribute|cannot import name|No module named|Cannot find (?:module|package)) \\?'(?:[^']*\/)?([\w.-]+)/g;

const wordsOf = (text: string): string[] => text.match(/[\w$]+/g) ?? [];
const membersOf = (text: string): string[] => text.match(/(?<=\.)[\w$]+/g) ?? [];

/** Whether a failure's message says that a name which the draft itself uses is missing. */
export function tellsOfMissingName(message: string, content: string): boolean {
  const namesOf = (pattern: RegExp): string[] => [...message.matchAll(pattern)].map(([, name = '']) => name);
  // A name that is only in the test's title, or is an argument's, may be missing in the code under test.
  const called = new Set(content.match(/[\w$]+(?=\(|\.\w)/g));
  const written = new Set(wordsOf(content));
  // What the draft imports is defined there, so it is the code under test that forgot to.
  const imports = content.match(/^\s*(?:from \S+ )?import .*|^.*(?==\s*require\()/gm) ?? [];
  const imported = new Set(wordsOf(imports.join(' ').replace(/from \S+/g, '')));
  return (
    [MISSING_VALUE, WRONG_ARGUMENTS].flatMap(namesOf).some((name) => called.has(name)) ||
    namesOf(UNDEFINED).some((name) => called.has(name) && !imported.has(name)) ||
    namesOf(MISSING_MEMBER).some((name) => membersOf(content).includes(name)) ||
    namesOf(MISSING_IMPORT).some((name) => wordsOf(name).every((word) => written.has(word)))
  );
}

/** Whether a caught crash may as well be the draft's own: vitest has cut it short, or the draft reads that property too. */
export function mayBeOwnCrash(message: string, content: string): boolean {
  const [, property = ''] = /of undefined \(reading \\?'([\w$]+)/.exec(message) ?? [];
  return (
    /'(?:TypeError: (?!Cann)|Reference)[^']*…' was thrown/.test(message) ||
    membersOf(content).includes(property)
  );
}

/** Whether the draft takes a name from one of the project's modules that neither side has. JavaScript lets it. */
export async function importsUnknownName(content: string, sides: Tree[]): Promise<boolean> {
  const lists = content.matchAll(/\{([^{}]*)\}\s*(?:from\s*|=\s*(?:require|await import)\()['"]\./g);
  const names = [...lists].flatMap(([, list = '']) =>
    list.split(',').flatMap((item) => /^\s*(?!type |default\b)(\w+)/.exec(item)?.[1] ?? []),
  );
  if (names.length === 0) return false;
  const known = new Set(
    (await Promise.all(sides.map((side) => mentions(side, names)))).flat().flatMap(words),
  );
  return names.some((name) => !known.has(name));
}

/** Whether the draft calls a function or class that the change defines, and that no code of the base names. */
export async function callsNewName(content: string, head: Tree, base: Tree): Promise<boolean> {
  const called = unique(content.match(/\b[A-Za-z_]\w*(?=\()/g) ?? []).filter(
    (name) => !defines(content, name),
  );
  if (called.length === 0) return false;
  const isCode = ({ path }: Match): boolean => isSource(path) && !isTest(path);
  const [now, before] = await Promise.all([mentions(head, called), mentions(base, called)]);
  const old = new Set(before.filter(isCode).flatMap(words));
  return called.some((name) => !old.has(name) && now.some((one) => isCode(one) && defines(one.text, name)));
}

const mentions = (tree: Tree, names: string[]): Promise<Match[]> => tree.search(names, { wholeWord: true });
const words = ({ text }: Match): string[] => wordsOf(text);

function defines(text: string, name: string): boolean {
  const declared = `\\b(?:function\\*?|def|class)\\s+${name}\\b`;
  const assigned = `\\b${name}\\s*[=:]\\s*(?:async\\s*)?(?:function\\b|class\\b|\\([^()]*\\)[^=;]*=>|\\w+\\s*=>)`;
  const method = `^\\s*(?:(?:static|async|public)\\s+)*(?!(?:if|for|while|switch|catch)\\b)${name}\\([^()]*\\)(?::[^=;]*)?\\s*\\{`;
  return new RegExp(`${declared}|${assigned}|${method}`, 'm').test(text);
}
