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
