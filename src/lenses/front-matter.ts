import { isMap, isNode, LineCounter, parseDocument } from 'yaml';
import type * as z from 'zod';
import { messageOf, reviewError } from '../base/errors';
import { firstIssue } from '../base/jsonc';
import { splitLines } from '../base/text';

/** Reads a Markdown file with YAML front matter. Keys may be in any case, with `-` or spaces for `_`. */
export function parseFrontMatter<T>(
  path: string,
  text: string,
  schema: z.ZodType<T>,
  remedy: string,
): T & { body: string } {
  const lines = splitLines(text).map((line) => line.trimEnd());
  const open = lines.findIndex(Boolean);
  const close = lines.indexOf('---', open + 1);
  const fail = (line: number, cause: string): Error =>
    reviewError('bad_file', `${path}:${Math.max(1, open + 1 + line)}`, cause, remedy);
  if (lines[open] !== '---' || close < 0)
    throw fail(0, 'it must start with front matter between two `---` lines');

  const lineCounter = new LineCounter();
  const document = parseDocument(lines.slice(open + 1, close).join('\n'), {
    lineCounter,
    prettyErrors: false,
    logLevel: 'error',
  });
  const [error] = document.errors;
  if (error)
    throw fail(
      lineCounter.linePos(error.pos[0]).line,
      `the front matter is not valid YAML (${error.message})`,
    );
  let data: unknown;
  try {
    data = withPlainKeys(document.toJS());
  } catch (problem) {
    throw fail(1, `the front matter is not valid YAML (${messageOf(problem)})`);
  }

  const parsed = schema.safeParse(data);
  if (!parsed.success) {
    const { path: keys, cause } = firstIssue(parsed.error);
    const key =
      isMap(document.contents) &&
      document.contents.items.find((item) => plainKey(String(item.key)) === keys[0])?.key;
    throw fail(isNode(key) ? lineCounter.linePos(key.range[0]).line : 0, cause);
  }
  const body = lines
    .slice(close + 1)
    .join('\n')
    .trim();
  if (!body) throw fail(close - open, 'there is no text after the front matter');
  return { ...parsed.data, body };
}

function plainKey(key: string): string {
  return key.trim().toLowerCase().replace(/[ -]/g, '_');
}

function withPlainKeys(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [plainKey(key), withPlainKeys(item ?? undefined)]),
  );
}
