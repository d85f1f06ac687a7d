import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import type * as z from 'zod';
import { reviewError } from './errors';

/** Undefined for a text that is not strict JSON. */
export function jsonIn(text = ''): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Reads JSON that a person may have typed, comments and trailing commas included. An error names the line. */
export function parseJsonc<T>(path: string, text: string, schema: z.ZodType<T>, remedy: string): T {
  const placeOf = (offset = 0): string => `${path}:${text.slice(0, offset).split('\n').length}`;
  const errors: ParseError[] = [];
  let tree;
  try {
    tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    throw reviewError('bad_file', path, 'the JSON is nested too deeply', remedy);
  }
  if (errors[0]) {
    const cause = printParseErrorCode(errors[0].error)
      .replace(/\B(?=[A-Z])/g, ' ')
      .toLowerCase();
    throw reviewError('bad_file', placeOf(errors[0].offset), `not valid JSON (${cause})`, remedy);
  }
  const repeated = tree && repeatedKey(tree);
  if (repeated)
    throw reviewError(
      'bad_file',
      placeOf(repeated.offset),
      `\`${String(repeated.value)}\` is given twice`,
      remedy,
    );
  const parsed = schema.safeParse(tree ? getNodeValue(tree) : {});
  if (parsed.success) return parsed.data;
  const { path: keys, cause } = firstIssue(parsed.error);
  throw reviewError('bad_file', placeOf(tree && findNodeAtLocation(tree, keys)?.offset), cause, remedy);
}

function repeatedKey({ type, children = [] }: Node): Node | undefined {
  const keys = type === 'object' ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  const repeated = keys.find((key) => keys.find(({ value }) => value === key.value) !== key);
  return repeated ?? children.map(repeatedKey).find(Boolean);
}

/** The first thing that a schema found wrong, and the keys that lead to it. */
export function firstIssue({ issues: [issue] }: z.ZodError): { path: (string | number)[]; cause: string } {
  const unknownKey = issue?.code === 'unrecognized_keys' ? issue.keys[0] : undefined;
  const path = [...(issue?.path ?? []), ...(unknownKey === undefined ? [] : [unknownKey])] as (
    string | number
  )[];
  const name = path.length > 0 ? `\`${path.join('.')}\`` : 'the content';
  return {
    path,
    cause: unknownKey === undefined ? `${name} is wrong (${issue?.message})` : `${name} is not a known key`,
  };
}
