import type { ErrorCode } from '../../base/errors';
import type { ModelFailure } from '../../model/failure';
import type { ModelReply, ModelRequest } from '../../model/model';
import type { Tier } from '../../model/tiers';
import type { ReviewEvent, ReviewRequest, ReviewResult } from '../../review/request';

// A review runs on its own thread, so that parsing never holds up typing. Models stay on the extension host's:
// only there does the editor supply its language models and its proxy-aware `fetch`.

export type Role = 'model' | 'styleModel';

export interface ModelDescription {
  endpoint: string;
  ids: Record<Tier, string>;
}

/** Errors lose their class between threads, so the expected ones cross as data. */
export type ReviewOutcome = { result: ReviewResult } | { code: ErrorCode; message: string };
export type SendOutcome = { reply: ModelReply } | Pick<ModelFailure, 'reason' | 'details'>;

export interface ThreadSide {
  review(
    id: number,
    request: ReviewRequest,
    models: Partial<Record<Role, ModelDescription>>,
  ): Promise<ReviewOutcome>;
  cancel(id: number): void;
  started(sendId: number): void;
}

export interface HostSide {
  emit(id: number, event: ReviewEvent): void;
  confirmCost(id: number, usd: number): Promise<boolean>;
  send(id: number, sendId: number, role: Role, request: ModelRequest): Promise<SendOutcome>;
}
