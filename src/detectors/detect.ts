import type { Context } from '../context/gather';
import { addedSecret } from './added-secret';
import { conflictMarkers } from './conflict-markers';
import type { Detector, Hit } from './detector';

const DETECTORS: Detector[] = [addedSecret, conflictMarkers];

/** Runs every local check. No model is asked. */
export async function detect(context: Context): Promise<Hit[]> {
  const hits = await Promise.all(DETECTORS.map(async (detector) => detector(context)));
  return hits.flat();
}
