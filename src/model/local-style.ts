import { abortsAfter } from '../base/cancellable';
import { ModelFailure } from './failure';
import { withoutHeadersOf } from './http/over-http';
import type { Model } from './model';
import { anthropicModel } from './providers/anthropic';
import { everyTier } from './tiers';

const DEFAULT_TIMEOUT_MS = 60_000;

/** A local Anthropic-compatible server. It never gets the user's key, and it gets no second chance. */
export function localStyleModel({
  url,
  modelId,
  timeoutMs = DEFAULT_TIMEOUT_MS,
}: {
  url: string;
  modelId?: string;
  timeoutMs?: number;
}): Model {
  const model = anthropicModel({
    apiKey: 'no-key',
    baseUrl: url,
    headers: withoutHeadersOf('ANTHROPIC_CUSTOM_HEADERS'),
    ids: everyTier(modelId || 'local'),
  });
  return {
    ...model,
    send: (request, signal, onStart) =>
      model
        .send(request, AbortSignal.any([signal, abortsAfter(timeoutMs)]), onStart)
        .catch((error: unknown) => {
          signal.throwIfAborted();
          const detail =
            error instanceof ModelFailure ? error.details.detail : `no answer in ${timeoutMs / 1000} s`;
          throw new ModelFailure('network', { detail, permanent: true });
        }),
  };
}
