import { holdsWord } from '../../base/text';
import type { Tree } from '../../change/tree';
import type { Draft } from './draft';
import { IN_JAVASCRIPT } from './runners/javascript';

// An assertion may fail through the draft's own mistake, or through what a copy lacks, with no defect in the change.

const MISSING_FILE =
  /ENOENT|no such file|(?:File|Module|Class)NotFound|MODULE_NOT_FOUND|cannot find (?:module|package|the (?:file|path))|No module named|Failed to (?:load url|resolve import)/i;

const CATCHES =
  /\bcatch\s*[({]|^\s*(?:except|rescue)\b|\brecover\(\)|catch_unwind|(?:\bthrow|Throw|\breject|Reject)(?:s|Error)?[(.]/m;
const NOTHING_THROWN =
  /Missing expected|did not throw|resolved instead|but it didn't$|\] to throw [\w ]+$|nothing was thrown/m;
const CRASH = /\b(?:Type|Reference|Attribute|Name)Error\b/;
/** What JavaScript makes of a wrong name or a missing argument, where other languages stop. */
const NO_VALUE = /\b(?:undefined|NaN)\b/;

const MISSING_NAMES = [
  /([\w$]+)[)']? is not (?:a function|a constructor|defined)/,
  /(?<!'NoneType' object )(?:has no attribute|cannot import name|No module named|Cannot find (?:module|package)) \\?'(?:[^']*\/)?([\w$]+)/,
  /(\w+)(?:\.__init__)?\(\) (?:missing \d|takes (?:\d|no|from)|got (?:an unexp|multiple))/,
];

/** A copy has no ignored file, and no package that is not installed. */
export const tellsOfMissingFile = (message: string): boolean => MISSING_FILE.test(message);

/** A crash in the code under test looks like one from a wrong call, and a draft that catches it need not report it. */
export function mayHideCrash(message: string, { path, content }: Pick<Draft, 'path' | 'content'>): boolean {
  if (NOTHING_THROWN.test(message)) return false;
  return (
    CATCHES.test(content) ||
    CRASH.test(message) ||
    (IN_JAVASCRIPT.sources.test(path) && NO_VALUE.test(message))
  );
}

/** Whether a failure says that a name in the draft is not there, or is called wrongly. */
export function tellsOfMissingName(message: string, content: string): boolean {
  const names = MISSING_NAMES.flatMap((pattern) => pattern.exec(message)?.[1] ?? []);
  return names.some((name) => holdsWord(content, name));
}

/** Whether the draft takes a name from one of the project's modules that neither side has. JavaScript lets it. */
export async function importsUnknownName(content: string, sides: Tree[]): Promise<boolean> {
  const lists = content.matchAll(/\{([^{}]*)\}\s*(?:from\s*|=\s*(?:require|await import)\()['"]\./g);
  const names = [...lists].flatMap(([, list = '']) =>
    list.split(',').flatMap((item) => /^\s*(?!type |default\b)(\w+)/.exec(item)?.[1] ?? []),
  );
  if (names.length === 0) return false;
  const mentions = (await Promise.all(sides.map((side) => side.search(names, { wholeWord: true })))).flat();
  return names.some((name) => !mentions.some(({ text }) => holdsWord(text, name)));
}
