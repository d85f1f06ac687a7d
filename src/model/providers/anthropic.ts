import { reviewError } from '../../base/errors';
import { hasRoomForWebAssembly } from '../../base/web-assembly';
import type { Patience } from '../deadline';
import { clientOptions, messagesDialect, type MessagesClient } from '../http/messages';
import { baseOf, overHttp } from '../http/over-http';
import type { Model } from '../model';
import { DEFAULT_MODEL_IDS, type Tier } from '../tiers';
import type { Provider } from './provider';

const API = 'https://api.anthropic.com';

export const anthropic: Provider = {
  title: 'Anthropic API',
  about: 'The Anthropic API, or a gateway that speaks it. It needs a key.',
  ids: DEFAULT_MODEL_IDS,
  key: { variable: 'ANTHROPIC_API_KEY', title: 'Anthropic API key' },
  options: {
    baseUrl: {
      variable: 'ANTHROPIC_BASE_URL',
      title: 'Endpoint',
      about:
        'An Anthropic-compatible endpoint, in place of the Anthropic API. Your key and code are sent to it.',
      isEndpoint: true,
    },
    'anthropic.workspace': {
      variable: 'ANTHROPIC_WORKSPACE_ID',
      title: 'Workspace',
      about: 'The id of the workspace to act in, for a key that spans several.',
    },
  },
  connect({ env, ...rest }) {
    const { ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: baseUrl, ANTHROPIC_WORKSPACE_ID: workspace } = env;
    const apiKey = key ?? env.ANTHROPIC_AUTH_TOKEN;
    if (!apiKey) throw reviewError('no_key', 'anthropic');
    const headers = {
      ...(workspace && { 'anthropic-workspace-id': workspace }),
      // The SDK sends the key as a bearer token alone, and some gateways look only here.
      ...(key && baseUrl && !`${baseUrl}/`.startsWith(`${API}/`) && { 'x-api-key': key }),
    };
    return anthropicModel({ ...rest, apiKey, baseUrl, headers });
  },
};

interface Options extends Patience {
  apiKey: string;
  baseUrl?: string;
  ids?: Record<Tier, string>;
  headers?: Record<string, string | null>;
}

export function anthropicModel({
  apiKey,
  baseUrl,
  ids = DEFAULT_MODEL_IDS,
  headers,
  ...patience
}: Options): Model {
  const endpoint = baseOf(baseUrl || API, /\/v1(\/messages)?$/);
  const load = async (): Promise<MessagesClient> =>
    new (await import('@anthropic-ai/sdk')).Anthropic({
      ...clientOptions(headers),
      apiKey,
      authToken: null,
      baseURL: endpoint,
    });
  return {
    endpoint,
    ids,
    takesImages: true,
    send: overHttp(messagesDialect(load), { ...patience, secrets: [apiKey] }),
    // What goes wrong here is reported by the first request.
    warmUp: () => void (hasRoomForWebAssembly() && import('@anthropic-ai/sdk').catch(() => undefined)),
  };
}
