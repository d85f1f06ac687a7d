import '../base/zod';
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

/** The JSON objects in a text, outermost only, since a model may write around its reply. */
export function jsonObjectsIn(text: string): Record<string, unknown>[] {
  const objects: Record<string, unknown>[] = [];
  let resumeAt = 0;
  // The bound keeps a text full of unclosed braces from costing quadratic time.
  let triesLeft = 50;
  for (const { index } of text.matchAll(/\{\s*"/g)) {
    if (index < resumeAt) continue;
    const end = endOfObject(text, index);
    try {
      objects.push(JSON.parse(text.slice(index, end)) as Record<string, unknown>);
      resumeAt = end;
    } catch {
      if (--triesLeft === 0) break;
    }
  }
  return objects;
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
