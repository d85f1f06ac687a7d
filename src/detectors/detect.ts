import { heedCancel } from '../base/cancellable';
import type { Context } from '../context/gather';
import { addedSecret } from './added-secret';
import { brokenImport } from './broken-import';
import { codifyingTestDiff } from './codifying-test-diff';
import { conflictMarkers } from './conflict-markers';
import { createTableWithoutMigration } from './create-table-without-migration';
import type { Detector, LocalClaim } from './detector';
import { duplicateShapeConstants } from './duplicate-shape-constants';
import { outsidePlanFiles } from './outside-plan-files';
import { producerConsumerDrift } from './producer-consumer-drift';
import { secretDump } from './secret-dump';
import { silentFallthroughInHotPath } from './silent-fallthrough-in-hot-path';
import { silentFallthroughInLoop } from './silent-fallthrough-in-loop';
import { silentWiring } from './silent-wiring';

export const DETECTORS: Record<string, Detector> = {
  'added-secret': addedSecret,
  'broken-import': brokenImport,
  'codifying-test-diff': codifyingTestDiff,
  'conflict-markers': conflictMarkers,
  'create-table-without-migration': createTableWithoutMigration,
  'duplicate-shape-constants': duplicateShapeConstants,
  'outside-plan-files': outsidePlanFiles,
  'producer-consumer-drift': producerConsumerDrift,
  'secret-dump': secretDump,
  'silent-fallthrough-in-hot-path': silentFallthroughInHotPath,
  'silent-fallthrough-in-loop': silentFallthroughInLoop,
  'silent-wiring': silentWiring,
};

/** Each claim is later sought in its file and compared with every other. Nobody reads more than this. */
const MAX_CLAIMS = 300;

const weightOf = ({ strength, severity }: LocalClaim): number =>
  2 * Number(strength === 'certain') + Number(severity === 'Block');

/** Runs every local check. No model is asked. One that fails is named in the context's limitations; the rest count. */
export async function detect(context: Context, detectors = DETECTORS): Promise<LocalClaim[]> {
  const claims = await Promise.all(
    Object.entries(detectors).map(async ([id, detector]) => {
      try {
        await heedCancel();
        const found = await detector(context);
        if (found.length <= MAX_CLAIMS) return found;
        context.limitations.push(
          `The local check ${id} found ${found.length} places. Only ${MAX_CLAIMS} are listed: mend them, and review again.`,
        );
        return found.toSorted((a, b) => weightOf(b) - weightOf(a)).slice(0, MAX_CLAIMS);
      } catch (error) {
        await heedCancel();
        const cause = context.redactor.redact(String(error));
        context.limitations.push(
          `The local check ${id} failed (${cause}), so what it looks for was not checked.`,
        );
        return [];
      }
    }),
  );
  return claims.flat();
}
