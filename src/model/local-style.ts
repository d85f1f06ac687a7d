import { anthropicModel } from './anthropic';
import { ModelFailure } from './failure';
import type { Model } from './model';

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
  const id = modelId || 'local';
  const model = anthropicModel({
    apiKey: 'no-key',
    baseUrl: url,
    withoutCustomHeaders: true,
    modelIds: { haiku: id, sonnet: id, opus: id },
  });
  return {
    ...model,
    send: (request, signal, onStart) =>
      model
        .send(request, AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]), onStart)
        .catch((error: unknown) => {
          signal.throwIfAborted();
          const detail =
            error instanceof ModelFailure ? error.details.detail : `no answer in ${timeoutMs / 1000} s`;
          throw new ModelFailure('network', { detail, permanent: true });
        }),
  };
}
