import { reviewError } from '../base/errors';
import type { ModelAccess } from '../lenses/run-lens';
import type { Model } from '../model/model';
import { ModelSession } from '../model/session';
import { ENVIRONMENT } from '../settings/table';
import { estimateCost } from './estimate';
import type { Prepared } from './prepare';
import type { ReviewHost, ReviewRequest } from './request';

const ASK_ABOVE_USD = 1;

/** Opens the review's line to its model, once the user has agreed to a high cost. Undefined with no model. */
export async function connect(
  prepared: Prepared,
  request: ReviewRequest,
  host: ReviewHost,
): Promise<ModelAccess | undefined> {
  const { model, styleModel, confirmCost } = host;
  if (!model) return undefined;
  const estimate = estimateCost(prepared, (tier) => model.modelId(tier)) ?? 0;
  if (estimate > ASK_ABOVE_USD && confirmCost && !(await confirmCost(estimate)))
    throw reviewError('cancelled');
  return {
    session: sessionFor(model, prepared, request, host),
    styleSession: styleModel && sessionFor(styleModel, prepared, request, host),
    catalog: prepared.catalog,
    toolbox: prepared.context.toolbox,
  };
}

export function sessionFor(
  model: Model,
  { context, settings }: Prepared,
  { environment }: ReviewRequest,
  { signal, emit, hints }: ReviewHost,
): ModelSession {
  const { redact } = context.redactor;
  return new ModelSession(model, {
    signal,
    redact,
    hints,
    limit: settings.budgets,
    replyTokens: settings.budgets.replyTokens,
    retryDelayMs: 1000 * (environment.retryDelay ?? ENVIRONMENT.retryDelay.default),
    cacheDir: environment.cacheDir,
    log: (message) => emit({ type: 'log', message: redact(message) }),
  });
}
