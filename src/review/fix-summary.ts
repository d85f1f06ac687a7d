import { plural } from '../base/text';
import type { FixResult } from './fix';

const STOPS: Record<FixResult['stop'], string> = {
  nothing_left: 'nothing is left that may be fixed automatically',
  undid_a_fix: 'a fix would have undone an earlier one, so it was not made',
  error: 'of an error',
  round_limit: 'that is the limit',
};

/** Why the loop stopped, and whether its last edits were reviewed. */
export function describeStop({ rounds, stop, error, fixes, lastEditsReviewed }: FixResult): string {
  const reviewed =
    fixes.length > 0 &&
    (lastEditsReviewed ? 'The last edits were reviewed.' : 'The last edits were NOT reviewed.');
  return [`Stopped after ${plural(rounds, 'round')}, because ${STOPS[stop]}.`, error, reviewed]
    .filter(Boolean)
    .join(' ');
}
