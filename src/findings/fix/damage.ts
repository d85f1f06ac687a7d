import { isProse } from '../../change/file-kinds';
import { languageOf, withSyntax } from '../../context/code/syntax';
import { isWellIndented } from './python-indentation';

const STRING_OR_COMMENT = /"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'|(?<!\S)(?:\/\/|#\s|--\s).*/g;

/** How an edit would break a file's syntax, if it would. A check that the file failed before proves nothing now. */
export async function damageOf(path: string, before: string, after: string): Promise<string | undefined> {
  if (languageOf(path) === 'python' && !isWellIndented(after) && isWellIndented(before))
    return `${path} would no longer parse, because of its indentation`;
  const isSound = await parses(path, after);
  if (isSound || isProse(path)) return undefined;
  if (isSound === false && (await parses(path, before))) return `${path} would no longer parse`;
  const [was, is] = [openBrackets(before), openBrackets(after)];
  return is.some((count, i) => count !== 0 && count !== was[i])
    ? `it would unbalance the brackets of ${path}`
    : undefined;
}

/** Undefined where there is no parser. */
async function parses(path: string, text: string): Promise<boolean | undefined> {
  if (/\.ya?ml$/.test(path))
    return (await import('yaml')).parseAllDocuments(text).every(({ errors }) => errors.length === 0);
  if (!/\.jsonc?$/.test(path)) return withSyntax(path, text, (root) => !root.hasError);
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function openBrackets(text: string): number[] {
  const code = text.replace(STRING_OR_COMMENT, '');
  return ['()', '[]', '{}'].map(
    ([open = '', close = '']) => code.split(open).length - code.split(close).length,
  );
}
