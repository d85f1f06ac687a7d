import { unique } from '../base/collections';
import { reviewError } from '../base/errors';
import { listNames } from '../base/text';
import type { ModelAccess } from '../lenses/run-lens';
import { NO_USAGE, type Model } from '../model/model';
import { costOf } from '../model/prices';
import { ModelSession } from '../model/session';
import { withHint } from '../report/coverage';
import { ENVIRONMENT } from '../settings/table';
import { estimate, unreadWarning } from './estimate';
import { handedOver } from './hand-over';
import type { Prepared } from './prepare';
import type { ReviewHost, ReviewRequest } from './request';

const ASK_ABOVE_USD = 1;

/** Opens the review's line to its model, once the user has agreed to a high cost. `forewarning` is still to be said. */
export async function connect(
  prepared: Prepared,
  request: ReviewRequest,
  host: ReviewHost,
): Promise<{ models?: ModelAccess; forewarning?: string }> {
  const { styleModel, confirmCost, emit, hints } = host;
  if (!host.model) return {};
  const model = 'send' in host.model ? host.model : handedOver(host.model, prepared);
  // The style server does not have the fallback model.
  const { fallbackModel, ...forStyle } = request.environment;
  const models = {
    session: sessionFor(model, prepared, request, host),
    styleSession: styleModel && sessionFor(styleModel, prepared, { ...request, environment: forStyle }, host),
    catalog: prepared.catalog,
    toolbox: prepared.context.toolbox,
  };
  const likely = await estimate(prepared, model.ids, models);
  const forewarning = unreadWarning(likely, models.session.isCached);
  const mustAsk = (likely.usd ?? 0) > ASK_ABOVE_USD || (model.billsByRequest && likely.requests > 0);
  const asks = mustAsk && confirmCost;
  if (asks && !(await confirmCost(likely, forewarning))) throw reviewError('cancelled');

  const used = [...prepared.catalog.lenses.map(({ tier }) => model.ids[tier]), fallbackModel ?? []].flat();
  const unpriced = model.isAgent || likely.requests === 0 ? undefined : priceWarning(unique(used), prepared);
  if (unpriced) emit({ type: 'warning', message: withHint(unpriced, hints?.price), isStanding: true });
  return { models, forewarning: asks ? undefined : forewarning };
}

/** Undefined when the limit in dollars holds for all of these models. */
export function priceWarning(ids: string[], { settings }: Pick<Prepared, 'settings'>): string | undefined {
  const { costUsd, tokens } = settings.budgets;
  const unpriced = ids.filter((id) => costOf(id, NO_USAGE, settings.prices) === undefined);
  if (unpriced.length === 0) return undefined;
  return `No price is known for ${listNames(unpriced)}, so the spend limit of USD ${costUsd} cannot hold. The limit of ${tokens.toLocaleString('en-US')} tokens holds in its place.`;
}

/** The model for a job that must run from start to end in one go. */
export function modelFor(job: string, { model }: ReviewHost): Model {
  if (!model) throw reviewError('needs_model', job);
  if (!('send' in model)) throw reviewError('not_with_agent', job);
  return model;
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
    limit: { ...settings.budgets, prices: settings.prices },
    replyTokens: settings.budgets.replyTokens,
    contextSize: environment.contextSize || model.contextSize,
    fallbackModel: environment.fallbackModel,
    retryDelayMs: 1000 * (environment.retryDelay ?? ENVIRONMENT.retryDelay.default),
    cacheDir: environment.cacheDir,
    log: (message) => emit({ type: 'log', message: redact(message) }),
    onWait: (message) => emit({ type: 'waiting', message }),
  });
}
