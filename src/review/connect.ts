import { reviewError } from '../base/errors';
import type { Reader } from '../lenses/run-lens';
import { ModelSession, type SessionOptions } from '../model/session';
import { estimateCost } from './estimate';
import type { Prepared } from './prepare';
import type { ReviewHost, ReviewRequest } from './request';

const ASK_ABOVE_USD = 1;
const DEFAULT_RETRY_DELAY_SECONDS = 30;

/** Opens the review's line to its model, once the user has agreed to a high cost. Undefined with no model. */
export async function connect(
  prepared: Prepared,
  request: ReviewRequest,
  host: ReviewHost,
): Promise<Reader | undefined> {
  const { model, styleModel, signal, emit, confirmCost } = host;
  if (!model) return undefined;
  const estimate = estimateCost(prepared, (tier) => model.modelId(tier)) ?? 0;
  if (estimate > ASK_ABOVE_USD && confirmCost && !(await confirmCost(estimate)))
    throw reviewError('cancelled');

  const { catalog, context, settings } = prepared;
  const { redact } = context.redactor;
  const options: SessionOptions = {
    signal,
    redact,
    limit: settings.budgets,
    replyTokens: settings.budgets.replyTokens,
    retryDelayMs: 1000 * (request.retryDelaySeconds ?? DEFAULT_RETRY_DELAY_SECONDS),
    cacheDir: request.cacheDir,
    log: (message) => emit({ type: 'log', message: redact(message) }),
  };
  const styleSession = styleModel && new ModelSession(styleModel, { ...options, retryDelayMs: 0 });
  return { session: new ModelSession(model, options), styleSession, catalog, toolbox: context.toolbox };
}
