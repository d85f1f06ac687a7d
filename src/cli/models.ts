import { localStyleModel } from '../model/local-style';
import { connectTo, idsOf } from '../model/providers/list';
import type { ModelTraits } from '../model/model';
import type { ReviewHost } from '../review';
import { hintsFor } from './hints';
import type { Options } from './options';
import { useProxyVariables } from './proxy';

/** Only Anthropic's key chooses a provider by itself, so no other variable that lies around sends code anywhere. */
export function providerOf({ provider }: Options): NonNullable<Options['provider']> {
  return provider ?? (process.env.ANTHROPIC_API_KEY?.trim() ? 'anthropic' : 'none');
}

/** The models that the flags and the environment name. */
export async function modelsFor(
  options: Options,
  say: (message: string) => void,
): Promise<Pick<ReviewHost, 'model' | 'styleModel' | 'hints'>> {
  const { model, modelId: ids, 'localStyle.url': url, 'localStyle.model': styleModelId } = options;
  const provider = providerOf(options);
  const hints = hintsFor(provider);
  if (provider === 'none') {
    if (!options.provider)
      say('ANTHROPIC_API_KEY is not set, so only the local checks run (provider: none).');
    if (!options.provider && process.env.ANTHROPIC_AUTH_TOKEN)
      say('To use ANTHROPIC_AUTH_TOKEN, give --provider anthropic.');
    if (url) say('With no provider, the local style server is not asked either.');
    return { hints };
  }
  await useProxyVariables(url);
  return {
    hints,
    model: await connectTo({ provider, model, ids, env: process.env }),
    styleModel: url ? localStyleModel({ url, modelId: styleModelId }) : undefined,
  };
}

/** As much as is known of the model without a request. */
export function plannedModel({
  provider,
  model,
  modelId: ids,
}: Options): Pick<ModelTraits, 'ids' | 'isAgent'> {
  const named = !provider || provider === 'none' ? 'anthropic' : provider;
  return { ids: idsOf({ provider: named, model, ids }), isAgent: provider === 'agent' };
}
