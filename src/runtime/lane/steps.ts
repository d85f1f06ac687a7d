import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '../../base/errors';

/** For each thing that the browser is asked to do, by the review or by a script. */
export const STEP_TIMEOUT_MS = 30_000;

/** Playwright follows its message with a long log. */
export function firstLine(error: unknown): string {
  return stripVTControlCharacters(messageOf(error)).split('\n')[0] ?? '';
}
