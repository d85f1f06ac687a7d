import type { Snapshot } from '../change/snapshot';
import type { Context } from '../context/gather';
import type { LintReport } from '../context/linters/lint-report';
import type { LocalClaim } from '../detectors/detector';
import type { Claim } from '../findings/claim';
import type { Deferral } from '../findings/deferrals';
import type { PlanConformance } from '../findings/plan-conformance';
import type { Gap } from '../findings/verdict';
import type { Catalog } from '../lenses/catalog';
import type { ChangeMap } from '../lenses/change-map';
import type { Escalation } from '../lenses/escalate';
import type { Exhibit } from '../lenses/exhibit';
import type { ReadingJob } from '../lenses/read';
import type { ModelAccess } from '../lenses/run-lens';
import type { ModelFailure } from '../model/failure';

/** A way of finding problems. The gate, the verifier and the report know only what it returns. */
export type Finder = (job: Search) => Partial<Found> | Promise<Partial<Found>>;

/** What every finder is given. */
export interface Search {
  /** Not redacted. What a model or the user may see comes from the context. */
  snapshot: Snapshot;
  context: Context;
  catalog: Catalog;
  routing: ReadingJob['facts'];
  detected: LocalClaim[];
  lint?: LintReport;
  /** What the running app showed, by runtime lens. */
  exhibits?: Record<string, Exhibit>;
  /** Absent when there is no model. */
  models?: ModelAccess;
  onLens: ReadingJob['onLens'];
}

export interface Found {
  claims: Claim[];
  coverage: Covered[];
  /** Besides those that follow from the coverage. */
  gaps: Gap[];
  limitations: string[];
  deferrals: Deferral[];
  testGaps: string[];
  escalations: Escalation[];
  changeMap: ChangeMap | null;
  conformance: PlanConformance | null;
}

/** What became of one part of the change, under one lens's name. */
export interface Covered {
  lens: string;
  part: number;
  outcome: 'read' | 'skipped' | ModelFailure;
  /** Why it was tried, or skipped. */
  reason: string;
  /** Files of the part that it did not read after all. */
  missed?: string[];
}
