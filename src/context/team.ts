import { reviewError } from '../base/errors';
import { parseJsonc } from '../base/jsonc';
import type { Tree } from '../change/tree';
import { budgetsSchema, teamConfigSchema, type TeamConfig } from './config';

export const TEAM_CONFIG = '.review/config.json';

export const TEAM_FILE_REMEDY =
  'Correct it and commit that: `.review/` is read from the last commit, so a change cannot rewrite its own rules.';

export async function readTeamConfig(committed: Tree): Promise<TeamConfig> {
  const text = await committed.read(TEAM_CONFIG);
  if (text !== undefined)
    return parseJsonc(TEAM_CONFIG, inSchemaCase(text), teamConfigSchema, TEAM_FILE_REMEDY);
  if (!(await committed.paths()).includes(TEAM_CONFIG)) return {};
  throw reviewError('bad_file', TEAM_CONFIG, 'not readable as UTF-8 text', TEAM_FILE_REMEDY);
}

const KEYS = Object.keys({ ...teamConfigSchema.shape, ...budgetsSchema.shape });

/** Respells keys and one-word values in the text itself, so that errors keep their lines. Globs are left alone. */
function inSchemaCase(text: string): string {
  return text.replace(/(?<=")[\w-]+(?="\s*:)|(?<=:\s{0,20}")\w+(?=")/g, (word) => {
    const lower = word.toLowerCase();
    return KEYS.find((key) => key.toLowerCase() === lower) ?? lower;
  });
}
