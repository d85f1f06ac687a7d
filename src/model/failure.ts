export const FAILURE_REASONS = [
  'model_overloaded',
  'rate_limited',
  'refused',
  'invalid_reply',
  'auth',
  'unknown_model',
  'network',
  'budget',
  'no_model',
] as const;
export type FailureReason = (typeof FAILURE_REASONS)[number];

const WORDING: Record<FailureReason, { cause: string; remedy: string }> = {
  model_overloaded: { cause: 'The model is overloaded or down', remedy: 'Retry in a few minutes.' },
  rate_limited: {
    cause: 'The API rate limit was reached',
    remedy: 'Retry later, or lower `requestsInFlight` in the budgets.',
  },
  refused: {
    cause: 'The model declined to answer',
    remedy: 'The same model would decline again, so name a fallback model.',
  },
  invalid_reply: { cause: 'The model gave no usable reply', remedy: 'Retry, or review fewer files at once.' },
  auth: {
    cause: 'The API refused the key',
    remedy: 'Check the key and its account.',
  },
  unknown_model: { cause: 'The endpoint does not know the model', remedy: 'Choose a current model id.' },
  network: {
    cause: 'The connection to the model failed',
    remedy: 'Check the network, the proxy and the endpoint, then retry.',
  },
  budget: {
    cause: 'The spend limit was reached',
    remedy: 'Raise it, or review fewer files.',
  },
  no_model: {
    cause: 'No model ran, only the local checks',
    remedy: 'Add a model for a whole review.',
  },
};

interface FailureDetails {
  /** What the endpoint said, or what was wrong with the reply. */
  detail?: string;
  /** These replace the reason's usual wording. */
  cause?: string;
  remedy?: string;
  /** The shell's own words for which flag or setting to use. Empty where the remedy says it all. */
  hint?: string;
  retryAfterMs?: number;
  /** The same request would fail in the same way. */
  permanent?: boolean;
}

/** A model did not answer. The message gives the cause and the remedy. */
export class ModelFailure extends Error {
  constructor(
    readonly reason: FailureReason,
    readonly details: FailureDetails = {},
  ) {
    const { cause, remedy } = WORDING[reason];
    super(
      `${details.cause ?? cause}${details.detail ? ` (${details.detail})` : ''}. ${details.remedy ?? remedy}${details.hint ? ` ${details.hint}` : ''}`,
    );
  }

  /** No later request of this review can succeed either. */
  get stopsReview(): boolean {
    return this.reason === 'auth' || this.reason === 'budget';
  }
}
