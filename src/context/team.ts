import { parseJsonc } from '../base/jsonc';
import type { Tree } from '../change/tree';
import { teamConfigSchema, type TeamConfig } from './config';

export const TEAM_CONFIG = '.review/config.json';

export const TEAM_FILE_REMEDY =
  'Correct it and commit that: `.review/` is read from the last commit, so a change cannot rewrite its own rules.';

export async function readTeamConfig(committed: Tree): Promise<TeamConfig> {
  const text = await committed.read(TEAM_CONFIG);
  return text === undefined ? {} : parseJsonc(TEAM_CONFIG, text, teamConfigSchema, TEAM_FILE_REMEDY);
}
