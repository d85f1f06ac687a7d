import { parseTree, type ParseError } from 'jsonc-parser';
import { splitLines } from '../../base/text';
import { isProse } from '../../change/file-kinds';
import { withSyntax } from '../../context/code/syntax';
import { languageOf } from '../../languages/list';

const STRING_OR_COMMENT = /"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'|(?<!\S)(?:\/\/|#\s|--\s).*/g;

/** How an edit would break a file's syntax, if it would. A check that the file failed before proves nothing now. */
export async function damageOf(path: string, before: string, after: string): Promise<string | undefined> {
  const { strictness, embedded, beyondGrammar } = languageOf(path) ?? {};
  if (strictness && !strictness.isMet(after) && strictness.isMet(before))
    return `${path} would no longer parse, because of ${strictness.about}`;
  const isSound = await parses(path, after);
  if (isProse(path)) return undefined;
  if (isSound) {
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
  if (openBlocks(path, after) !== openBlocks(path, before))
    return `it would leave a block or a string of ${path} open`;
  return unbalanced(path, before, after);
}

function unbalanced(path: string, before: string, after: string): string | undefined {
  const [was, is] = [openBrackets(before), openBrackets(after)];
  return is.some((count, i) => count !== 0 && count !== was[i])
    ? `it would unbalance the brackets of ${path}`
    : undefined;
}

/** Undefined where there is no parser. */
async function parses(path: string, text: string): Promise<boolean | undefined> {
  if (/\.ya?ml$/.test(path))
    return (await import('yaml')).parseAllDocuments(text).every(({ errors }) => errors.length === 0);
  if (!/\.jsonc?$/.test(path))
    return withSyntax(path, text, (root, { hasFault }) => !root.hasError && !hasFault?.(root));
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function isLooseJson(text: string): boolean {
  const errors: ParseError[] = [];
  parseTree(text, errors, { allowTrailingComma: true });
  return errors.length === 0;
}

/** For files that cannot be parsed here, what opens and what closes besides brackets. */
const BLOCKS: [files: RegExp, opens: RegExp, closes: RegExp][] = [
  [/\.(ba|z)?sh$/, /(?<=^|[\s;])(if|case|do)(?=\s)/gm, /(?<=^|[\s;])(fi|esac|done)\b/gm],
  [
    /\.(rb|rake|jl)$/,
    /^[ \t]*(if|unless|while|until|for|case|def|class|module|begin|function)\b|\bdo( \|[^|\n]*\|)?[ \t]*$/gm,
    /(?<![.\w])end\b/g,
  ],
  [/\.(lua|exs?)$/, /\b(if(?=.*\bthen\b)|do(?!:)|function|fn)\b/g, /\bend\b/g],
  [/\.toml$/, /["']/g, /$^/g],
];

function openBlocks(path: string, text: string): number {
  const [, opens, closes] = BLOCKS.find(([files]) => files.test(path)) ?? [];
  const code = text.replace(STRING_OR_COMMENT, '');
  return opens && closes ? (code.match(opens)?.length ?? 0) - (code.match(closes)?.length ?? 0) : 0;
}

function openBrackets(text: string): number[] {
  const code = text.replace(STRING_OR_COMMENT, '');
  return ['()', '[]', '{}'].map(
    ([open = '', close = '']) => code.split(open).length - code.split(close).length,
  );
}
