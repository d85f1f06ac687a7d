import { parseTree, type ParseError } from 'jsonc-parser';
import { jsonIn } from '../../base/jsonc';
import { splitLines } from '../../base/text';
import { isProse } from '../../change/file-kinds';
import { withSyntax } from '../../context/code/syntax';
import { languageOf } from '../../languages/list';
import { unbalancedBy } from './balance';

/** How an edit would break a file's syntax, if it would. A check that the file failed before proves nothing now. */
export async function damageOf(path: string, before: string, after: string): Promise<string | undefined> {
  const { strictness, embedded, beyondGrammar } = languageOf(path) ?? {};
  if (strictness && !strictness.isMet(after) && strictness.isMet(before))
    return `${path} would no longer parse, because of ${strictness.about}`;
  const isSound = await parses(path, after);
  if (isProse(path)) return undefined;
  if (isSound) {
    if ((await countFaults(path, after)) > (await countFaults(path, before)))
      return `${path} would no longer parse`;
    // What the grammar did not read is still to be checked.
    const rest = (text: string): string => {
      const read = embedded?.(path, text)?.text;
      return read === undefined
        ? ''
        : text.replace(/\S/g, (char, at: number) => (read[at] === ' ' ? char : ''));
    };
    return unbalanced(path, rest(before), rest(after));
  }
  const old = new Set(splitLines(before));
  const isExcused = splitLines(after).some((line) => !old.has(line) && beyondGrammar?.test(line));
  if (isSound === false && !isExcused && (await parses(path, before))) return `${path} would no longer parse`;
  if (/\.jsonc?$/.test(path) && isLooseJson(before) && !isLooseJson(after))
    return `${path} would no longer parse`;
  return unbalanced(path, before, after);
}

function unbalanced(path: string, before: string, after: string): string | undefined {
  const what = unbalancedBy(path, before, after);
  return what && `it would unbalance the ${what} of ${path}`;
}

async function countFaults(path: string, text: string): Promise<number> {
  return (await withSyntax(path, text, (root, { faultsIn }) => faultsIn?.(root).length)) ?? 0;
}

/** Undefined where there is no parser. */
async function parses(path: string, text: string): Promise<boolean | undefined> {
  if (/\.ya?ml$/.test(path))
    return (await import('yaml')).parseAllDocuments(text).every(({ errors }) => errors.length === 0);
  if (!/\.jsonc?$/.test(path)) return withSyntax(path, text, (root) => !root.hasError);
  return jsonIn(text) !== undefined;
}

function isLooseJson(text: string): boolean {
  const errors: ParseError[] = [];
  parseTree(text, errors, { allowTrailingComma: true });
  return errors.length === 0;
}
