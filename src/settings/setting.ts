import '../base/zod';
import * as z from 'zod';

export interface Setting<T = unknown> {
  /** Its error text says what to give, as in "use a whole number". */
  schema: z.ZodType<T>;
  description: string;
  default?: T;
  /** Offers it as `reviewDeep.<name>`. A repository's `.vscode/settings.json` cannot set a `machine` one. */
  editor?: 'resource' | 'machine';
  flag?: string;
  /** Most people need it, so it is listed first. */
  isCommon?: true;
  /** The command line reads this where the flag is not given. */
  variable?: string;
  /** Offers it in `.review/config.json`; `path` offers it in the overrides too. */
  team?: 'repository' | 'path';
  /** The value for the whole review, where overrides make the changed files differ. */
  strictest?(values: T[]): T;
}

export type Table = Record<string, Setting>;

/** What someone chose. */
export type Given<Rows extends Table> = { [Name in keyof Rows]?: z.infer<Rows[Name]['schema']> };

/** With the defaults filled in. */
export type Filled<Rows extends Table> = {
  [Name in keyof Rows]: z.infer<Rows[Name]['schema']> | Extract<Rows[Name]['default'], undefined>;
};

export function setting<T, Default = undefined>(
  schema: z.ZodType<T>,
  description: string,
  offer: Omit<Setting<NoInfer<T>>, 'schema' | 'description'> & { default?: Default } = {},
): Setting<T> & { default: Default extends undefined ? undefined : T } {
  return { schema, description, ...offer, default: offer.default as never };
}

/** An object with a key for each row that `valueOf` has a value for. */
export function valuesOf<Rows extends Table>(
  rows: Rows,
  valueOf: (name: string, row: Setting) => unknown,
): Given<Rows> {
  const values = Object.entries(rows).map(([name, row]) => [name, valueOf(name, row)]);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined)) as Given<Rows>;
}

/** Any of the rows, or of those that `isOffered` picks, and no other key. */
export function schemaOf<Rows extends Table>(
  rows: Rows,
  isOffered: (row: Setting) => unknown = () => true,
): z.ZodObject & z.ZodType<Given<Rows>> {
  const shape = valuesOf(rows, (_, row) =>
    isOffered(row) ? row.schema.optional().describe(row.description) : undefined,
  );
  return z.strictObject(shape as z.ZodRawShape) as z.ZodObject & z.ZodType<Given<Rows>>;
}

/** The rows with their names, the common ones first. */
export function commonFirst(...tables: Table[]): [string, Setting][] {
  return tables
    .flatMap((rows) => Object.entries(rows))
    .sort(([, a], [, b]) => Number(b.isCommon ?? false) - Number(a.isCommon ?? false));
}
