import Anthropic from '@anthropic-ai/sdk';
import { defined } from '../base/collections';
import { messageOf, reviewError } from '../base/errors';
import { isHttpUrl, truncate } from '../base/text';
import { hasRoomForWebAssembly, MAKE_ROOM, NO_ROOM } from '../base/web-assembly';
import { replyDeadline, STALL_MS, type Patience } from './deadline';
import { ModelFailure } from './failure';
import { NO_USAGE, schemaInWords, type Model, type ModelReply, type ModelRequest } from './model';
import { DEFAULT_MODEL_IDS, type Tier } from './tiers';

export interface AnthropicOptions extends Patience {
  apiKey: string;
  baseUrl?: string;
  modelIds?: Partial<Record<Tier, string>>;
  /** Keeps back ANTHROPIC_CUSTOM_HEADERS, which the SDK would send, and which may hold a gateway's secret. */
  withoutCustomHeaders?: boolean;
}

/** What a compatible endpoint or an older model may lack, each with the words by which a 400 names it. */
const FEATURES = {
  effort: /effort/i,
  caching: /cache_control|prompt cach/i,
  schema: /output_config|output_format|structured output|json_schema/i,
};
type Feature = keyof typeof FEATURES;

const TAKES_NO_EFFORT = /claude-(3|haiku-4|sonnet-4-(5|2025)|opus-4-(1|2025))/;
const TOO_LONG = /prompt is too long|context (length|window|limit)|too many tokens/i;

const STOPS: Record<string, ModelReply['stop']> = {
  end_turn: 'done',
  stop_sequence: 'done',
  tool_use: 'tools',
  refusal: 'refused',
  model_context_window_exceeded: 'too_long',
};

/** The Anthropic Messages API, or any endpoint that speaks it. */
export function anthropicModel({
  apiKey,
  baseUrl,
  modelIds,
  stallMs = STALL_MS,
  replyMs,
  withoutCustomHeaders,
}: AnthropicOptions): Model {
  const endpoint = baseUrl || 'https://api.anthropic.com';
  if (!isHttpUrl(endpoint)) {
    throw reviewError('bad_option', 'The endpoint', endpoint, 'an http or https URL');
  }
  const customHeaders = withoutCustomHeaders
    ? (process.env.ANTHROPIC_CUSTOM_HEADERS?.match(/[\w-]+(?=\s*:)/g) ?? [])
    : [];
  const client = new Anthropic({
    apiKey,
    authToken: null,
    baseURL: endpoint,
    maxRetries: 0,
    defaultHeaders: Object.fromEntries(customHeaders.map((name) => [name, null])),
    streamIdleTimeout: stallMs,
    logLevel: 'off',
  });
  const ids = { ...DEFAULT_MODEL_IDS, ...defined(modelIds) };
  const lacking = new Set<`${string} ${Feature}`>();
  let canConnect: boolean | undefined;

  async function send(request: ModelRequest, signal: AbortSignal, onStart: () => void): Promise<ModelReply> {
    // Node's HTTP client is WebAssembly too, and ends the process if it cannot start.
    if (!(canConnect ??= hasRoomForWebAssembly()))
      throw new ModelFailure('network', { detail: NO_ROOM, remedy: MAKE_ROOM, permanent: true });
    const model = ids[request.tier];
    const features = (Object.keys(FEATURES) as Feature[]).filter(
      (feature) =>
        !lacking.has(`${model} ${feature}`) && !(feature === 'effort' && TAKES_NO_EFFORT.test(model)),
    );
    const stream = client.messages.stream(paramsOf(request, model, features), {
      signal,
      headers: { 'x-review-deep-task': request.task },
    });
    // Keep-alive pings reset the SDK's idle timer, and are not among these events.
    const deadline = replyDeadline({ stallMs, replyMs }, () => stream.abort());
    stream.on('streamEvent', ({ type }) => {
      if (type === 'content_block_start') onStart();
      if (type.startsWith('content_block')) deadline.progress();
    });
    try {
      return replyOf(await stream.finalMessage());
    } catch (error) {
      signal.throwIfAborted();
      deadline.throwIfMissed();
      const { status, said } = answerIn(error);
      if (status === 413 || (status === 400 && TOO_LONG.test(said)))
        return { stop: 'too_long', text: '', toolCalls: [], usage: NO_USAGE };
      const refused =
        (status === 400 || status === 422) && features.find((feature) => FEATURES[feature].test(said));
      if (!refused) throw failureOf(error, request.tier, model, apiKey);
      lacking.add(`${model} ${refused}`);
      deadline.clear();
      return await send(request, signal, onStart);
    } finally {
      deadline.clear();
    }
  }

  return { endpoint, takesImages: true, modelId: (tier) => ids[tier], send };
}

function paramsOf(request: ModelRequest, model: string, features: Feature[]): Anthropic.MessageStreamParams {
  const { system, material, images = [], instruction, rounds, tools, replySchema } = request;
  const cached = features.includes('caching') ? { cache_control: { type: 'ephemeral' as const } } : {};
  const output: Anthropic.OutputConfig = {
    ...(features.includes('effort') && { effort: request.effort }),
    ...(features.includes('schema') && { format: { type: 'json_schema', schema: replySchema } }),
  };
  const { cacheUpTo } = request;
  return {
    model,
    max_tokens: request.maxTokens,
    system: output.format ? system : `${system}\n\n${schemaInWords(replySchema)}`,
    ...(Object.keys(output).length > 0 && { output_config: output }),
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, inputSchema }) => ({
        name,
        description,
        input_schema: { ...inputSchema, type: 'object' },
      })),
    }),
    messages: [
      {
        role: 'user',
        content: [
          { type: 'text', text: material, ...(cacheUpTo && cached) },
          ...images.map((data): Anthropic.ImageBlockParam => ({
            type: 'image',
            source: { type: 'base64', media_type: 'image/png', data },
          })),
          { type: 'text', text: instruction, ...(cacheUpTo === 'instruction' && cached) },
        ],
      },
      ...rounds.flatMap(({ reply, results }, round): Anthropic.MessageParam[] => [
        { role: 'assistant', content: reply.raw as Anthropic.ContentBlockParam[] },
        {
          role: 'user',
          content: reply.toolCalls.map(({ id }, i) => ({
            type: 'tool_result',
            tool_use_id: id,
            content: results[i],
            // The next round repeats all of this one.
            ...(round === rounds.length - 1 && i === results.length - 1 && cached),
          })),
        },
      ]),
    ],
  };
}

function replyOf({ content, stop_reason: stop, usage }: Anthropic.Message): ModelReply {
  return {
    stop: STOPS[stop ?? ''] ?? 'cut_off',
    text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    toolCalls: content.flatMap((block) =>
      block.type === 'tool_use' ? [{ id: block.id, name: block.name, input: block.input }] : [],
    ),
    usage: {
      input: usage.input_tokens || 0,
      output: usage.output_tokens || 0,
      cacheRead: usage.cache_read_input_tokens ?? 0,
      cacheWrite: usage.cache_creation_input_tokens ?? 0,
    },
    raw: content.filter((block) => block.type !== 'text' || block.text),
  };
}

interface AnsweredError extends Error {
  status?: number;
  headers?: Headers;
  error?: { error?: { message?: string } };
}

function answerIn(error: unknown): { status?: number; said: string; headers?: Headers } {
  if (!(error instanceof Anthropic.APIError)) return { said: messageOf(error) };
  const { status, headers, error: body, message } = error as AnsweredError;
  return { status, headers, said: body?.error?.message ?? message };
}

function failureOf(error: unknown, tier: Tier, model: string, apiKey: string): ModelFailure {
  const { status, said, headers } = answerIn(error);
  const detail = truncate(
    `${status ? `HTTP ${status}: ` : ''}${said.replaceAll(apiKey, '[key]').replace(/\s+/g, ' ')}`,
    200,
  );
  if (status === undefined)
    return new ModelFailure(/overloaded/i.test(said) ? 'model_overloaded' : 'network', { detail });
  if (status === 401 || status === 403) return new ModelFailure('auth', { detail });
  if (status === 402 || /credit balance|usage limit/i.test(said)) {
    return new ModelFailure('budget', {
      detail,
      remedy: "Add credit to the key's account, or raise its limit.",
    });
  }
  if (status === 404) {
    const remedy = `Give the ${tier} tier a model that it serves in place of ${model}, or check the endpoint.`;
    return new ModelFailure('unknown_model', { detail, remedy });
  }
  if (status === 429)
    return new ModelFailure('rate_limited', { detail, retryAfterMs: retryAfterMs(headers) });
  if (status >= 500 || status === 408) return new ModelFailure('model_overloaded', { detail });
  const remedy = 'Check that the endpoint and the model id support the Messages API with tools.';
  return new ModelFailure('invalid_reply', { detail, remedy, permanent: true });
}

function retryAfterMs(headers?: Headers): number | undefined {
  const value = headers?.get('retry-after');
  if (!value) return undefined;
  const ms = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
