import type OpenAI from 'openai';
import { abortsAfter } from '../../base/cancellable';
import { reviewError } from '../../base/errors';
import { hasRoomForWebAssembly } from '../../base/web-assembly';
import { chatDialect } from '../http/chat-completions';
import { baseOf, overHttp, withoutHeadersOf } from '../http/over-http';
import type { Provider } from './provider';

const API = 'https://api.openai.com/v1';
const LIST_WITHIN_MS = 3000;

export const openai: Provider = {
  title: 'OpenAI or a compatible server',
  about: 'OpenAI, Azure, OpenRouter, or a local server such as Ollama or llama.cpp.',
  key: { variable: 'OPENAI_API_KEY', title: 'API key of this endpoint', isOptional: true },
  options: {
    'openai.baseUrl': {
      variable: 'OPENAI_BASE_URL',
      title: 'Endpoint',
      about:
        'An OpenAI-compatible endpoint, such as http://localhost:11434/v1. Your key and code are sent to it.',
      isEndpoint: true,
      asked: API,
    },
  },
  async connect({ env, ids, ...patience }) {
    const { OPENAI_API_KEY: key, OPENAI_BASE_URL: given = API } = env;
    const url = new URL(baseOf(given));
    const baseURL = baseOf(url.origin + url.pathname, /\/chat\/completions$/);
    if (baseURL === API && !key) throw reviewError('no_key', 'openai');
    const isAzure = url.searchParams.has('api-version') || url.hostname.endsWith('.azure.com');
    const isOpenAi = baseURL === API || isAzure;
    const { OpenAI } = await import('openai');
    const asGiven = new OpenAI({
      baseURL,
      apiKey: key ?? 'no-key',
      adminAPIKey: null,
      maxRetries: 0,
      logLevel: 'off',
      defaultQuery: Object.fromEntries(url.searchParams),
      defaultHeaders: {
        ...(!env.OPENAI_CUSTOM_HEADERS && withoutHeadersOf('OPENAI_CUSTOM_HEADERS')),
        ...(key ? isAzure && { 'api-key': key } : { authorization: null }),
      },
    });
    const { client, listed = [] } = isOpenAi ? { client: asGiven } : await withModelList(asGiven);
    const used = listed.filter(({ id }) => listed.length === 1 || Object.values(ids).includes(id));
    const sizes = used.flatMap((one) => one.context_length ?? one.max_model_len ?? one.meta?.n_ctx ?? []);
    return {
      ids,
      endpoint: baseURL,
      contextSize: sizes.length > 0 ? Math.min(...sizes) : undefined,
      // A server may drop a picture in silence, so it must say that it takes one.
      takesImages:
        isOpenAi ||
        (used.length > 0 && used.every((one) => one.architecture?.input_modalities?.includes('image'))),
      send: overHttp(chatDialect(client, { isOpenAi }), { ...patience, secrets: [key] }),
    };
  },
};

/** What OpenRouter, vLLM and llama.cpp add to a model's entry. */
interface Listed {
  id: string;
  context_length?: number;
  max_model_len?: number;
  meta?: { n_ctx?: number };
  architecture?: { input_modalities?: string[] };
}

/** The list also shows whether a bare address lacks its `/v1`. A review can do without it. */
async function withModelList(given: OpenAI): Promise<{ client: OpenAI; listed?: Listed[] }> {
  const isBare = new URL(given.baseURL).pathname === '/';
  const clients = [given, ...(isBare ? [given.withOptions({ baseURL: `${given.baseURL}/v1` })] : [])];
  for (const client of hasRoomForWebAssembly() ? clients : []) {
    const options = {
      signal: abortsAfter(LIST_WITHIN_MS),
      headers: { 'x-review-deep-task': 'models' },
    };
    const listed = (await client.models.list(options).catch(() => undefined))?.data;
    if (Array.isArray(listed) && listed.length > 0) return { client, listed };
  }
  return { client: given };
}
