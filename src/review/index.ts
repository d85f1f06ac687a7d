// The engine's one public module. The editor and the command line are shells over it, and ESLint keeps them to it.

export { ask, type Answered, type AskRequest } from './ask';
export { diagnose } from './doctor';
export { dryRun, type Forecast } from './dry-run';
export type { Estimate } from './estimate';
export { reviewAndFix, type FixResult } from './fix';
export { reviewAndPost } from './post';
export type { Check } from './probe';
export { prove, type ProofHost, type ProofRequest } from './prove';
export {
  asTheyStand,
  dismiss,
  findingById,
  reviewWith,
  latestReport,
  ledgerFolder,
  openReport,
  pastReviews,
  tick,
  undoDismissal,
  type Report,
  type Site,
} from './reports';
export {
  requestFrom,
  type LensState,
  type ReviewEvent,
  type ReviewHost,
  type ReviewRequest,
  type ReviewResult,
  type Target,
} from './request';
export { review } from './review';

export { findRepository } from '../change/repository';
export { EmptyChange } from '../change/scope';
export { fingerprintOf, isEmpty } from '../change/snapshot';
export { parseSteps } from '../context/plan-parser';
export { jobIn } from '../forge/job';
export { auditOf } from '../report/audit-codec';
export { briefAnswer, briefOf, emptyBrief } from '../report/brief';
export { renderMarkdown, renderProof } from '../report/markdown';
export { renderCodeScanning, renderEmptySarif, renderSarif } from '../report/sarif';
export { fixedText } from '../runtime/fix/edits';
export { writeFixes } from '../runtime/fix/write-fixes';
export { writeNewFile } from '../runtime/proof/copy';
