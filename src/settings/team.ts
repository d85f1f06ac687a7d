import '../base/zod';
import * as z from 'zod';
import { reviewError } from '../base/errors';
import { globUnder } from '../base/globs';
import { parseJsonc } from '../base/jsonc';
import type { Tree } from '../change/tree';
import { schemaOf } from './setting';
import { BUDGETS, POLICY, type Policy } from './table';

export const TEAM_CONFIG = '.review/config.json';

export const TEAM_FILE_REMEDY = 'Correct or delete the file, and include that in the change.';

export type TeamConfig = Policy & { overrides?: (Policy & { paths: string[] })[] };

const override = schemaOf(POLICY, ({ team }) => team === 'path').extend({
  paths: z.array(z.string()).min(1),
});

/** It has no key for an endpoint, a key, a command or a place to write, and allows no others. */
export const teamConfigSchema = schemaOf(POLICY, ({ team }) => team).extend({
  $schema: z.string().optional(),
  overrides: z
    .array(override)
    .optional()
    .describe('Settings for the files that match `paths`. A later override wins.'),
});

/** Without `lensIds`, the names of lenses go unchecked. */
export async function readTeamConfig(
  tree: Tree,
  lensIds?: string[],
  path = TEAM_CONFIG,
): Promise<TeamConfig> {
  const text = await tree.read(path);
  if (text === undefined && (await tree.paths()).includes(path))
    throw reviewError('bad_file', path, 'not readable as UTF-8 text', TEAM_FILE_REMEDY);
  const schema = (teamConfigSchema as z.ZodType<TeamConfig>).superRefine(({ lenses = {} }, context) => {
    const id = Object.keys(lenses).find((name) => lensIds && !lensIds.includes(name));
    const message = `the lenses are ${lensIds?.join(', ')}`;
    if (id !== undefined) context.addIssue({ code: 'custom', path: ['lenses', id], message });
  });
  return parseJsonc(path, inSchemaCase(text ?? ''), schema, TEAM_FILE_REMEDY);
}

/** A package's config is an override for its own files. Budgets are the whole repository's. */
export function withPackage(
  team: TeamConfig,
  folder: string,
  { overrides = [], budgets, ...own }: TeamConfig,
): TeamConfig {
  const under = (globs: string[]): string[] => globs.map((glob) => globUnder(folder, glob));
  const added = [{ ...own, paths: ['/**'] }, ...overrides].map((layer) => ({
    ...layer,
    paths: under(layer.paths),
    exclude: under(layer.exclude ?? []),
  }));
  return { ...team, overrides: [...(team.overrides ?? []), ...added] };
}

const KEYS = Object.keys({ ...teamConfigSchema.shape, ...BUDGETS });

/** Respells keys and one-word values in the text itself, so that errors keep their lines. Globs are left alone. */
function inSchemaCase(text: string): string {
  return text.replace(/(?<=")[\w-]+(?="\s*:)|(?<=:\s{0,20}")\w+(?=")/g, (word) => {
    const lower = word.toLowerCase();
    return KEYS.find((key) => key.toLowerCase() === lower) ?? lower;
  });
}
