import { parseTree } from 'jsonc-parser';
import { jsonIn } from '../base/jsonc';
import type { JsonSchema, ModelReply } from './model';

// Reading the JSON in a reply. What can mean only one thing is mended; what was cut off never is.

type Json = Record<string, unknown>;

const REASONING_END = /<\/(think|thinking|reasoning|thought)>/i;
const REASONING = /^(?:\s*<(think|thinking|reasoning|thought)>[^]*?(?:<\/\1>|$))+/i;
const OBJECT_START = /\{\s*"/g;

/** The objects that may be a reply's answer. Its content is trusted over its stop reason. */
export function answersIn({ stop, text }: ModelReply, schema: JsonSchema): Json[] {
  if (stop === 'refused') return [];
  const fields = (schema.properties ?? {}) as Record<string, JsonSchema>;
  const objects =
    stop === 'cut_off' || stop === 'too_long'
      ? wholeAnswerIn(text)
      : jsonObjectsIn(text, Object.keys(fields));
  return objects.map((object) => withLists(object, fields));
}

/** A reply that is said to be cut off counts only if it is one whole object that says something. */
function wholeAnswerIn(reply: string): Json[] {
  const text = reply.replace(REASONING, '').replace(/^\s*```\w*|```\s*$/g, '');
  const object = text.trimStart().startsWith('{') ? (jsonIn(text) as Json | undefined) : undefined;
  return object && Object.values(object).some((value) => Array.isArray(value) && value.length > 0)
    ? [object]
    : [];
}

/** Whether a reply ends inside its reasoning or its JSON, whatever its stop reason says. */
export function endsEarly(reply: string): boolean {
  const text = reply.replace(REASONING, '');
  const start = text.search(OBJECT_START);
  return start < 0 ? text === '' && reply !== '' : endOf(text, start) === start;
}

/**
 * The JSON objects in a reply, outermost only, since a model may write around its answer. There are none if one of `keys`
 * is also given outside them, or twice in one: then the real answer may be the one that cannot be read.
 */
export function jsonObjectsIn(reply: string, keys: string[] = []): Json[] {
  const text = reply.replace(REASONING, '');
  const objects: Json[] = [];
  let resumeAt = 0;
  let around = '';
  // Some gateways drop the tag that opens the reasoning.
  const pass = (prose: string): void => {
    const after = prose.split(REASONING_END);
    if (after.length > 1) [objects.length, around] = [0, ''];
    around += `${after.at(-1)}\n`;
  };
  // The bound keeps a text full of unclosed braces from costing quadratic time.
  let triesLeft = 50;
  for (const { index } of text.matchAll(OBJECT_START)) {
    if (index < resumeAt) continue;
    const source = text.slice(index, endOf(text, index));
    const json = mended(source);
    if (json === undefined) {
      if (--triesLeft === 0) break;
      continue;
    }
    const given = parseTree(json)?.children?.map(({ children }) => children?.[0]?.value as unknown) ?? [];
    if (keys.some((key) => given.indexOf(key) !== given.lastIndexOf(key))) return [];
    pass(text.slice(resumeAt, index));
    objects.push(JSON.parse(json) as Json);
    resumeAt = index + source.length;
  }
  pass(text.slice(resumeAt));
  return keys.some((key) => new RegExp(`\\b${key}["'\\\\]*\\s*:\\s*(?:[[{"']|- +\\w+:)`).test(around))
    ? []
    : objects;
}

/** Some models give a list as a string of JSON, or its one item bare. */
function withLists(object: Json, fields: Record<string, JsonSchema>): Json {
  const asList = (value: unknown): unknown => {
    if (typeof value === 'string') return jsonIn((/^\s*\[/.test(value) && mended(value)) || '') ?? value;
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? [value] : value;
  };
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => [
      key,
      fields[key]?.type === 'array' ? asList(value) : value,
    ]),
  );
}

const STRING_OR_LAST_COMMA = /"[^"\\]*(?:\\.[^"\\]*)*"|,(?=\s*[\]}])/gs;

/**
 * The text as valid JSON, if it only has commas too many, or raw tabs and line ends in its strings. A general repair
 * library guesses where a string ends, and so misreads the brackets in quoted code.
 */
function mended(source: string): string | undefined {
  if (jsonIn(source) !== undefined) return source;
  const json = source.replace(STRING_OR_LAST_COMMA, (token) =>
    token === ',' ? '' : token.replace(/\p{Cc}/gu, (char) => JSON.stringify(char).slice(1, -1)),
  );
  return jsonIn(json) === undefined ? undefined : json;
}

/** Where the object that opens at `start` ends, or `start` if it never does. */
function endOf(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let i = start; i < text.length; i++) {
    const char = text[i];
    if (inString && char === '\\') i++;
    else if (char === '"') inString = !inString;
    else if (!inString && char === '{') depth++;
    else if (!inString && char === '}' && --depth === 0) return i + 1;
  }
  return start;
}
