import { join, resolve } from 'node:path';
import { changedPaths } from '../change/change';
import { readChange } from '../change/read-change';
import type { Snapshot } from '../change/snapshot';
import { exclusionOf, settingsFor, type Settings } from '../context/config';
import { gatherContext, type Context } from '../context/gather';
import type { LintReport } from '../context/linters/lint-report';
import { runLinters } from '../context/linters/run-linters';
import { findPlanStep } from '../context/plan';
import { readTeamConfig } from '../context/team';
import { detect } from '../detectors/detect';
import type { Hit } from '../detectors/detector';
import type { Finding } from '../findings/finding';
import { loadCatalog, type Catalog } from '../lenses/catalog';
import type { ReadingJob } from '../lenses/read';
import { withTiers } from '../lenses/tiers';
import type { Audit } from '../report/audit';
import { earlierReviews } from '../report/earlier';
import { DEFAULT_OUTPUT_DIR, readAudit } from '../report/store';
import { allFindings } from '../report/summary';
import type { ReviewRequest } from './request';

/** All that is known of a change before any model is asked. */
export interface Prepared {
  settings: Settings;
  catalog: Catalog;
  context: Context;
  routing: ReadingJob['facts'];
  hits: Hit[];
  lint?: LintReport;
  earlier: Audit[];
  priorFindings: Finding[];
}

export function outputDirOf(root: string, outputDir?: string): string {
  return outputDir ? resolve(root, outputDir) : join(root, DEFAULT_OUTPUT_DIR);
}

/** Bad input is refused here, before anything is spent. */
export async function prepare(
  snapshot: Snapshot,
  request: ReviewRequest,
  signal: AbortSignal,
): Promise<Prepared> {
  const { root, branch } = snapshot.repository;
  const [team, shipped, plan, prior, earlier] = await Promise.all([
    readTeamConfig(snapshot.committed),
    loadCatalog(snapshot.committed),
    request.planStep === undefined ? undefined : findPlanStep(request.planStep, [request.folder, root]),
    request.priorSidecar === undefined ? undefined : readAudit(resolve(request.folder, request.priorSidecar)),
    earlierReviews(outputDirOf(root, request.outputDir), branch),
  ]);
  // Checked before the change is read, so that a wrong override is an error even when nothing changed.
  withTiers(shipped, team.lenses ?? {}, request.modelOverrides);

  const isExcluded = exclusionOf(team, request.exclude);
  const change = await readChange(snapshot, isExcluded);
  const settings = settingsFor(changedPaths(change), team, request);
  const [context, lint] = await Promise.all([
    gatherContext({ snapshot, change, settings, plan, isExcluded, intent: request.intent?.trim() ?? '' }),
    request.lint ? runLinters({ root, change, signal }) : undefined,
  ]);
  const { specialists = false, thorough = false } = request;
  return {
    settings,
    catalog: withTiers(shipped, settings.lenses, request.modelOverrides),
    context,
    routing: { settings, specialists, thorough, hasPlanStep: plan?.step !== undefined },
    hits: await detect(context),
    lint: context.redactor.redact(lint),
    earlier,
    priorFindings: prior ? allFindings(prior) : [],
  };
}
