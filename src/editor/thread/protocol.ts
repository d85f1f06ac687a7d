import type { ErrorCode } from '../../base/errors';
import type { Proof } from '../../findings/finding';
import type { ModelFailure } from '../../model/failure';
import type { ModelReply, ModelRequest, ModelTraits } from '../../model/model';
import type {
  Answered,
  AskRequest,
  Check,
  Estimate,
  FixResult,
  ProofHost,
  ProofRequest,
  ReviewEvent,
  ReviewHost,
  ReviewRequest,
  ReviewResult,
} from '../../review';

// A review runs on its own thread, so that parsing never holds up typing. Models stay on the extension host's:
// only there does the editor supply its language models and its proxy-aware `fetch`.

/** The engine's entry points, each with what it takes and gives. */
export interface Jobs {
  review: { request: ReviewRequest; host: ReviewHost; result: ReviewResult };
  reviewAndFix: { request: ReviewRequest; host: ReviewHost; result: FixResult };
  prove: { request: ProofRequest; host: ProofHost; result: Proof };
  ask: { request: AskRequest; host: ReviewHost; result: Answered };
  diagnose: { request: ReviewRequest; host: ReviewHost; result: Check[] };
}
export type Job = keyof Jobs;

export type DraftedTest = Parameters<ProofHost['approveTest']>[0];

export type Role = 'model' | 'styleModel';

/** Errors lose their class between threads, so the expected ones cross as data. */
export type JobOutcome =
  { result: Jobs[Job]['result'] } | { code: ErrorCode; message: string; instead?: string };
type SendOutcome = { reply: ModelReply } | Pick<ModelFailure, 'reason' | 'details'>;

export interface ThreadSide {
  run(
    id: number,
    job: Job,
    request: Jobs[Job]['request'],
    models: Partial<Record<Role, ModelTraits>>,
    hints: ReviewHost['hints'],
  ): Promise<JobOutcome>;
  cancel(id: number): void;
  started(sendId: number): void;
}

export interface HostSide {
  emit(id: number, event: ReviewEvent): void;
  confirmCost(id: number, likely: Estimate, warning?: string): Promise<boolean>;
  approveTest(id: number, draft: DraftedTest): Promise<string | undefined>;
  send(id: number, sendId: number, role: Role, request: ModelRequest): Promise<SendOutcome>;
}
