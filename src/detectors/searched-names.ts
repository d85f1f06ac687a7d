import { unique } from '../base/collections';
import type { Change } from '../change/change';
import type { Structure } from '../context/code/map-code';
import { driftNames } from './producer-consumer-drift';
import { wiringNames } from './silent-wiring';

/** Half of the search, so that a large change leaves room for the related code. */
const MAX_NAMES = 200;

/** The names that detectors will ask `mentionsOf` about. They join the one search made for the related code. */
export function namesForDetectors(change: Change, structure: Structure): string[] {
  return unique([...driftNames(change, structure), ...wiringNames(structure)]).slice(0, MAX_NAMES);
}
