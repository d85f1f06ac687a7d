import type * as vscode from 'vscode';
import { isCredential } from '../../base/credentials';
import { reviewError } from '../../base/errors';
import type { Model } from '../../model/model';
import type { ProviderName } from '../../model/providers/list';
import { TIERS } from '../../model/tiers';
import type { ReviewHost } from '../../review';
import { HINTS } from '../hints';
import { loadProviders } from '../load-engine';
import { chosen, providerOption, setting } from '../settings';
import type { ApiKeys } from './api-key';

export interface ChosenModels extends Pick<ReviewHost, 'styleModel' | 'hints'> {
  model?: Model;
}

/** The models that the settings name. */
export class Models {
  constructor(private readonly keys: ApiKeys) {}

  async forReview(root?: vscode.Uri): Promise<ChosenModels> {
    const provider = setting('provider');
    if (provider === 'none' || (provider === 'anthropic' && !(await this.hasAnthropicKey())))
      return { hints: HINTS };
    const { connectTo, editorModel, localStyleModel, PROVIDERS, providersIn } = await loadProviders();
    const valid = [...providersIn('editor'), 'none'];
    if (!valid.includes(provider))
      throw reviewError('bad_option', '`reviewDeep.provider`', provider, `one of ${valid.join(', ')}`);
    const model = provider === 'vscode' ? chosen('languageModel') : chosen('model');
    const tiers = model || provider === 'vscode' ? [] : TIERS;
    const ids = Object.fromEntries(tiers.map((tier) => [tier, chosen(`models.${tier}`, root)]));
    const env = await this.environmentOf(provider);
    const url = setting('localStyle.url');
    const [endpoint] =
      Object.entries(PROVIDERS[provider].options ?? {}).find(([, one]) => one.isEndpoint) ?? [];
    return {
      model: (await connectTo({ provider, model, ids, env, editorModel })) as Model,
      styleModel: url ? localStyleModel({ url, modelId: setting('localStyle.model') }) : undefined,
      hints: { ...HINTS, network: endpoint && `The endpoint is the setting \`reviewDeep.${endpoint}\`.` },
    };
  }

  /** A token that lies in the environment counts only once the user has chosen this provider. */
  async hasAnthropicKey(isChosen = chosen('provider') === 'anthropic'): Promise<boolean> {
    const { ANTHROPIC_API_KEY: key, ANTHROPIC_AUTH_TOKEN: token } = process.env;
    return Boolean((await this.keys.read('anthropic')) ?? (key?.trim() || (isChosen && token?.trim())));
  }

  /** The environment, under the settings and the saved key. */
  private async environmentOf(provider: ProviderName): Promise<NodeJS.ProcessEnv> {
    const { key, options = {} } = (await loadProviders()).PROVIDERS[provider];
    const env = { ...process.env };
    for (const [name, { variable, isEndpoint, asked }] of Object.entries(options)) {
      const value = providerOption(name);
      // The environment's key is for the environment's endpoint, not for any server that the settings name.
      if (value && isEndpoint && key?.isOptional && value !== (env[variable] || asked))
        for (const secret of Object.keys(env).filter(isCredential)) delete env[secret];
      if (value) env[variable] = value;
    }
    if (key) env[key.variable] = (await this.keys.read(provider)) ?? env[key.variable];
    return env;
  }
}
