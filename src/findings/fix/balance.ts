import { HAS_BLOCK_COMMENTS, MARKUP, SHELL, withoutStringsOrComments } from './lexing';

/** By what they are, how many more things a text opens than it closes. */
type Open = Map<string, number>;

/** What an edit would leave open, or close too often, in text that no parser here can read. */
export function unbalancedBy(path: string, before: string, after: string): string | undefined {
  const was = openIn(path, before);
  return [...openIn(path, after)].find(([what, count]) => count !== 0 && count !== was.get(what))?.[0];
}

const BLOCKS: [files: RegExp, opens: RegExp, closes: RegExp][] = [
  [/\.(ba|z)?sh$/, /(?<=^|[\s;])(if|case|do)(?=\s)/gm, /(?<=^|[\s;])(fi|esac|done)\b/gm],
  [
    /\.(rb|rake|jl)$/,
    /^[ \t]*(if|unless|while|until|for|case|def|class|module|begin|function)\b|\bdo( \|[^|\n]*\|)?[ \t]*$/gm,
    /(?<![.\w])end\b/g,
  ],
  [/\.(lua|exs?)$/, /\b(if(?=.*\bthen\b)|do(?!:)|function|fn)\b/g, /\bend\b/g],
];

/** In these `'` is a letter, a prime or an operator. */
const HAS_LONE_APOSTROPHES = /\.(hs|elm|ml|fsx?|clj[sc]?|lisp|el|jl|m|rs|vb|[ct]sv|ini|properties)$/;
/** A CSS declaration with no `;` before the next. */
const RUN_ON = /^[ \t]*[\w-]+:[^;{}\n]*[^\s;{},(][ \t]*\n(?=\s*[\w-]+:)/gm;

function openIn(path: string, text: string): Open {
  const code = withoutStringsOrComments(path, text);
  const count = (pattern: RegExp | string): number =>
    typeof pattern === 'string' ? code.split(pattern).length - 1 : (code.match(pattern)?.length ?? 0);
  const open: Open = MARKUP.test(path) ? openTags(path, text) : new Map<string, number>();
  for (const [left = '', right = ''] of ['()', '[]', '{}'])
    open.set(`brackets ${left}${right}`, count(left) - count(right));
  for (const [files, opens, closes] of BLOCKS)
    if (files.test(path)) open.set('blocks', count(opens) - count(closes));
  if (HAS_BLOCK_COMMENTS.test(path)) open.set('comments', count('/*') - count('*/'));
  if (/\.(s?css|less)$/.test(path)) open.set('declarations', count(RUN_ON));
  // Between tags, a quote is text.
  if (MARKUP.test(path)) return open;
  open.set('double quotes', count(/(?<!\\)"/g) % 2);
  if (!HAS_LONE_APOSTROPHES.test(path)) open.set('single quotes', count(/(?<!\\)'/g) % 2);
  if (SHELL.test(path)) open.set('backticks', count(/(?<!\\)`/g) % 2);
  return open;
}

const NOT_TAGS = /<!--[^]*?-->|<!\[CDATA\[[^]*?\]\]>|<(script|style)\b[^<>]*(?<!\/)>[^]*?<\/\1>/g;
const TAG = /<(\/?)([a-z][\w:.-]*|!--)(?:=>|"[^"]*"|'[^']*'|[^<>"'])*(>?)/gi;
const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/i;

function openTags(path: string, text: string): Open {
  const open: Open = new Map();
  const add = (what: string, step: number): Open => open.set(what, (open.get(what) ?? 0) + step);
  const isHtml = /\.(html?|vue|svelte)$/.test(path);
  for (const [tag, slash, name = '', end] of text.replace(NOT_TAGS, '').matchAll(TAG)) {
    if (!end) add('tags', 1);
    else if (!tag.endsWith('/>') && !(isHtml && VOID.test(name))) add(`${name} tags`, slash ? -1 : 1);
  }
  return open;
}
