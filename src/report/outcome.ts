import type { Snapshot } from '../change/snapshot';
import type { Settings } from '../settings/resolve';
import type { Context } from '../context/gather';
import type { LintReport } from '../context/linters/lint-report';
import type { Issue } from '../findings/candidate';
import type { Finding } from '../findings/finding';
import type { PlanConformance } from '../findings/plan-conformance';
import type { Catalog } from '../lenses/catalog';
import type { Reading } from '../lenses/read';
import type { Spent } from '../model/spend';
import type { Lane } from '../runtime/lane/lane';
import type { Audit } from './audit';

/** All that the stages of one review produced. */
export interface Outcome {
  request: { scope: { kind: string }; planStep?: string };
  snapshot: Snapshot;
  settings: Settings;
  catalog: Catalog;
  context: Context;
  lint?: LintReport;
  /** Absent when no app was run. */
  lane?: Lane;
  reading: Reading;
  conformance: PlanConformance | null;
  issues: Issue[];
  intentSource: Audit['intent_source'];
  comparison: Audit['comparison'];
  content: Audit['scope']['content'];
  /** The findings of the prior audit file, when one was given. */
  priorFindings: Finding[];
  /** Absent when there was no model. */
  spent?: Spent;
  startedAt: Date;
}
