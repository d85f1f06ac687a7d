import '../base/zod';
import { parseTree } from 'jsonc-parser';
import * as z from 'zod';
import type { JsonSchema } from './model';

/** A schema in the subset that structured output takes: closed objects, every field required, no bounds. */
export function strictSchemaOf(schema: z.ZodType): JsonSchema {
  const json: JsonSchema = z.toJSONSchema(schema, {
    override: ({ jsonSchema }) => {
      delete jsonSchema.minimum;
      delete jsonSchema.maximum;
      delete jsonSchema.default;
    },
  });
  delete json.$schema;
  return json;
}

/** An enum that forgives letter case, which structured output does not guarantee. */
export function looseEnum<const Values extends readonly string[]>(values: Values): z.ZodType<Values[number]> {
  const canonical = (value: unknown): unknown =>
    values.find((known) => typeof value === 'string' && known.toLowerCase() === value.trim().toLowerCase()) ??
    value;
  return z.preprocess(canonical, z.enum(values));
}

const REASONING_END = /<\/(think|thinking|reasoning|thought)>/i;
const REASONING = /^\s*<(think|thinking|reasoning|thought)>[^]*?(?:<\/\1>|$)/i;

/**
 * The JSON objects in a reply, outermost only, since a model may write around its answer. There are none if one of `keys`
 * is also given outside them, or twice in one: then the real answer may be the one that cannot be read.
 */
export function jsonObjectsIn(reply: string, keys: string[] = []): Record<string, unknown>[] {
  const text = reply.replace(REASONING, '');
  const objects: Record<string, unknown>[] = [];
  let [resumeAt, around] = [0, ''];
  // Some gateways drop the tag that opens the reasoning.
  const pass = (prose: string): void => {
    const after = prose.split(REASONING_END);
    if (after.length > 1) [objects.length, around] = [0, ''];
    around += `${after.at(-1)}\n`;
  };
  // The bound keeps a text full of unclosed braces from costing quadratic time.
  let triesLeft = 50;
  for (const { index } of text.matchAll(/\{\s*"/g)) {
    if (index < resumeAt) continue;
    const source = text.slice(index, endOfObject(text, index));
    let object;
    try {
      object = JSON.parse(source) as Record<string, unknown>;
    } catch {
      if (--triesLeft === 0) break;
      continue;
    }
    const given = parseTree(source)?.children?.map(({ children }) => children?.[0]?.value as unknown) ?? [];
    if (keys.some((key) => given.indexOf(key) !== given.lastIndexOf(key))) return [];
    pass(text.slice(resumeAt, index));
    objects.push(object);
    resumeAt = index + source.length;
  }
  pass(text.slice(resumeAt));
  return keys.some((key) => new RegExp(`\\b${key}["'\\\\]*\\s*:\\s*(?:[[{"']|- +\\w+:)`).test(around))
    ? []
    : objects;
}

function endOfObject(text: string, start: number): number {
  let [depth, inString] = [0, false];
  for (let i = start; i < text.length; i++) {
    const char = text[i];
    if (inString && char === '\\') i++;
    else if (char === '"') inString = !inString;
    else if (!inString && char === '{') depth++;
    else if (!inString && char === '}' && --depth === 0) return i + 1;
  }
  return start;
}
