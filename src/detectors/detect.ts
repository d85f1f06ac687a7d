import type { Context } from '../context/gather';
import { addedSecret } from './added-secret';
import { conflictMarkers } from './conflict-markers';
import { createTableWithoutMigration } from './create-table-without-migration';
import type { Detector, Hit } from './detector';
import { duplicateShapeConstants } from './duplicate-shape-constants';
import { secretDump } from './secret-dump';
import { silentFallthroughInHotPath } from './silent-fallthrough-in-hot-path';
import { silentFallthroughInLoop } from './silent-fallthrough-in-loop';

const DETECTORS: Detector[] = [
  addedSecret,
  conflictMarkers,
  createTableWithoutMigration,
  duplicateShapeConstants,
  secretDump,
  silentFallthroughInHotPath,
  silentFallthroughInLoop,
];

/** Runs every local check. No model is asked. */
export async function detect(context: Context): Promise<Hit[]> {
  const hits = await Promise.all(DETECTORS.map(async (detector) => detector(context)));
  return hits.flat();
}
