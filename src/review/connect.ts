import { reviewError } from '../base/errors';
import type { ModelAccess } from '../lenses/run-lens';
import type { Model } from '../model/model';
import { ModelSession } from '../model/session';
import { ENVIRONMENT } from '../settings/table';
import { estimate, unreadWarning } from './estimate';
import type { Prepared } from './prepare';
import type { ReviewHost, ReviewRequest } from './request';

const ASK_ABOVE_USD = 1;

/** Opens the review's line to its model, once the user has agreed to a high cost. `forewarning` is still to be said. */
export async function connect(
  prepared: Prepared,
  request: ReviewRequest,
  host: ReviewHost,
): Promise<{ models?: ModelAccess; forewarning?: string }> {
  const { model, styleModel, confirmCost } = host;
  if (!model) return {};
  const models = {
    session: sessionFor(model, prepared, request, host),
    styleSession: styleModel && sessionFor(styleModel, prepared, request, host),
    catalog: prepared.catalog,
    toolbox: prepared.context.toolbox,
  };
  const likely = await estimate(prepared, (tier) => model.modelId(tier), models);
  const forewarning = unreadWarning(likely, models.session.isCached);
  if (!confirmCost || (likely.usd ?? 0) <= ASK_ABOVE_USD) return { models, forewarning };
  if (!(await confirmCost(likely.usd ?? 0, forewarning))) throw reviewError('cancelled');
  return { models };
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
