import type OpenAI from 'openai';
import { noReply, type ModelReply, type ModelRequest } from '../model';
import { inputOf, NO_TOOLS_SAID, systemOf, type Call, type Dialect } from './over-http';

// OpenAI's chat completions, which most other servers speak too.

const FEATURES = {
  usualLimit: /max_(completion_)?tokens/,
  usage: /stream_options|include_usage/,
  effort: /reasoning.?effort|support (thinking|reasoning)/i,
  schema: /response.format|json.(schema|mode)|structured.output|grammar/i,
  tools: NO_TOOLS_SAID,
};
type Feature = keyof typeof FEATURES;

export function chatDialect(client: OpenAI, { isOpenAi }: { isOpenAi: boolean }): Dialect<Feature> {
  return {
    features: FEATURES,
    exchange: async (request, call) =>
      replyOf(await client.chat.completions.create(paramsOf(request, call, isOpenAi), call.options), call),
  };
}

function paramsOf(
  request: ModelRequest,
  { has }: Call<Feature>,
  isOpenAi: boolean,
): OpenAI.ChatCompletionCreateParamsStreaming {
  const { model, material, images = [], instruction, rounds, tools, replySchema: schema } = request;
  const pictures = images.map((data) => ({
    type: 'image_url' as const,
    image_url: { url: `data:image/png;base64,${data}` },
  }));
  // Most other servers enforce a schema without showing it to the model.
  const system = systemOf(request, { showsSchema: isOpenAi && has('schema'), hasTools: has('tools') });
  return {
    model,
    stream: true,
    // OpenAI's newer models refuse the old name, and some other servers ignore the new one in silence.
    [has('usualLimit') === isOpenAi ? 'max_completion_tokens' : 'max_tokens']: request.maxTokens,
    ...(has('usage') && { stream_options: { include_usage: true } }),
    // Many models refuse the field, and those that take it think enough without it.
    ...(has('effort') && request.effort === 'low' && { reasoning_effort: 'low' }),
    ...(has('schema') && {
      response_format: { type: 'json_schema', json_schema: { name: 'reply', strict: true, schema } },
    }),
    ...(tools.length > 0 &&
      has('tools') && {
        tools: tools.map(({ name, description, inputSchema: parameters }) => ({
          type: 'function',
          function: { name, description, parameters },
        })),
      }),
    messages: [
      { role: 'system', content: system },
      {
        role: 'user',
        content:
          pictures.length > 0
            ? [{ type: 'text', text: material }, ...pictures, { type: 'text', text: instruction }]
            : `${material}\n\n${instruction}`,
      },
      ...rounds.flatMap(({ reply, results }): OpenAI.ChatCompletionMessageParam[] => [
        reply.raw as OpenAI.ChatCompletionAssistantMessageParam,
        ...reply.toolCalls.map(({ id }, i) => ({
          role: 'tool' as const,
          tool_call_id: id,
          content: results[i] ?? '',
        })),
      ]),
    ],
  };
}

const WHOLE = /^(stop|tool_calls|function_call|end_turn|eos(_token)?)$/i;

type Delta = OpenAI.ChatCompletionChunk.Choice.Delta & {
  reasoning?: string;
  reasoning_content?: string;
  reasoning_details?: unknown[];
};

/** The SDK's own reader fails on a server that leaves out a role, an index or an id. */
async function replyOf(
  chunks: AsyncIterable<OpenAI.ChatCompletionChunk>,
  { onContent }: Call<Feature>,
): Promise<ModelReply> {
  let text = '';
  let refusal = '';
  let reasoning = '';
  const calls: { index?: number; id: string; name: string; json: string; extra?: object }[] = [];
  const details: unknown[] = [];
  let finish: string | undefined;
  let counts: OpenAI.CompletionUsage | undefined;
  for await (const { choices, usage } of chunks) {
    const delta: Delta = choices?.[0]?.delta ?? {};
    finish = choices?.[0]?.finish_reason || finish;
    counts = usage ?? counts;
    if (delta.content || delta.refusal || delta.tool_calls || delta.reasoning || delta.reasoning_content)
      onContent();
    text += delta.content ?? '';
    refusal += delta.refusal ?? '';
    reasoning += delta.reasoning_content ?? '';
    details.push(...(delta.reasoning_details ?? []));
    for (const { index, id, function: part, type, ...extra } of delta.tool_calls ?? []) {
      let call = calls.findLast((one) => (id ? one.id === id : one.index === index));
      if (!call || (!id && part?.name && call.json))
        calls.push((call = { index, id: id || `call_${calls.length}`, name: '', json: '' }));
      call.extra = { ...call.extra, ...extra };
      call.name ||= part?.name ?? '';
      call.json += part?.arguments ?? '';
    }
  }
  if (!finish || finish === 'error') throw new Error('the reply ended early');

  const cacheRead = counts?.prompt_tokens_details?.cached_tokens ?? 0;
  const input = Math.max(0, (counts?.prompt_tokens ?? 0) - cacheRead);
  const usage = { input, cacheRead, cacheWrite: 0, output: counts?.completion_tokens ?? 0 };
  if (refusal || finish === 'content_filter')
    return { ...noReply('refused', refusal.slice(0, 200) || 'content filter'), usage };
  const toolCalls = calls.map(({ id, name, json }) => ({ id, name, input: inputOf(json) }));
  return {
    stop: !WHOLE.test(finish) ? 'cut_off' : calls.length > 0 ? 'tools' : 'done',
    text,
    toolCalls,
    usage,
    raw: {
      role: 'assistant',
      content: text || null,
      // A server that gives its reasoning or a signature in fields of its own wants them back.
      ...(details.length > 0 && { reasoning_details: details }),
      ...(reasoning && { reasoning_content: reasoning }),
      tool_calls: toolCalls.map(({ id, name, input }, i) => ({
        ...calls[i]?.extra,
        id,
        type: 'function',
        function: { name, arguments: JSON.stringify(input) },
      })),
    },
  };
}
