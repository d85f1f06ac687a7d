import { reviewError } from '../base/errors';
import type { ReviewHost } from '../review';
import type { Options } from './options';
import { useProxyVariables } from './proxy';

/** The models that the flags and the environment name. The SDK is loaded only when there is a key. */
export async function modelsFor(
  { provider, modelId, 'localStyle.url': url, 'localStyle.model': styleModelId }: Options,
  say: (message: string) => void,
): Promise<Pick<ReviewHost, 'model' | 'styleModel'>> {
  const apiKey = process.env.ANTHROPIC_API_KEY?.trim();
  if (provider === 'none' || !apiKey) {
    if (provider === 'anthropic') throw reviewError('no_key');
    if (!provider) say('ANTHROPIC_API_KEY is not set, so only the local checks run (provider: none).');
    if (url) say('With no provider, the local style server is not asked either.');
    return {};
  }
  await useProxyVariables(url);
  const { anthropicModel } = await import('../model/anthropic');
  const { localStyleModel } = await import('../model/local-style');
  return {
    model: anthropicModel({ apiKey, baseUrl: process.env.ANTHROPIC_BASE_URL, modelIds: modelId }),
    styleModel: url ? localStyleModel({ url, modelId: styleModelId }) : undefined,
  };
}
