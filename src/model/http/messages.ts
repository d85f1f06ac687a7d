import type Anthropic from '@anthropic-ai/sdk';
import { noReply, type ModelReply, type ModelRequest } from '../model';
import { inputOf, NO_TOOLS_SAID, systemOf, type Call, type Dialect } from './over-http';

// Anthropic's Messages API, which Bedrock and Vertex speak too.

const FEATURES = {
  effort: /effort/i,
  caching: /cache_control|prompt cach/i,
  schema: /output_config|output_format|structured.output|json_schema|grammar|schema is too/i,
  tools: NO_TOOLS_SAID,
};
type Feature = keyof typeof FEATURES;

const TAKES_NO_EFFORT = /claude-(3|haiku-4|sonnet-4[-.@](5|2025)|opus-4[-.@](1|2025))/;

export type MessagesClient = { messages: Pick<Anthropic['messages'], 'create'> };

/** The options that every client of this API gets: retries and deadlines are ours. */
export function clientOptions(headers: Record<string, string | null> = {}): {
  maxRetries: 0;
  logLevel: 'off';
  defaultHeaders: Record<string, string | null>;
} {
  return { maxRetries: 0, logLevel: 'off', defaultHeaders: headers };
}

/** `load` is called at the first request. */
export function messagesDialect(load: () => Promise<MessagesClient>): Dialect<Feature> {
  let client: Promise<MessagesClient> | undefined;
  return {
    features: FEATURES,
    async exchange(request, call) {
      const { messages } = await (client ??= load());
      return replyOf(await messages.create(paramsOf(request, call), call.options), call);
    },
  };
}

function paramsOf(request: ModelRequest, { has }: Call<Feature>): Anthropic.MessageCreateParamsStreaming {
  const { model, material, images = [], instruction, rounds, tools, replySchema, cacheUpTo } = request;
  const cached = has('caching') ? { cache_control: { type: 'ephemeral' as const } } : {};
  const output: Anthropic.OutputConfig = {
    ...(has('effort') && !TAKES_NO_EFFORT.test(model) && { effort: request.effort }),
    ...(has('schema') && { format: { type: 'json_schema', schema: replySchema } }),
  };
  return {
    model,
    stream: true,
    max_tokens: request.maxTokens,
    system: systemOf(request, { showsSchema: has('schema'), hasTools: has('tools') }),
    ...(Object.keys(output).length > 0 && { output_config: output }),
    ...(tools.length > 0 &&
      has('tools') && {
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

/** The SDK's own reader fails on a gateway's stream that leaves out a count or an event. */
async function replyOf(
  events: AsyncIterable<Anthropic.RawMessageStreamEvent>,
  { onContent, giveUp }: Call<Feature>,
): Promise<ModelReply> {
  const blocks = new Map<number, Record<string, unknown>>();
  const counts: Record<string, number> = {};
  const count = (usage?: object): void => {
    for (const [name, value] of Object.entries(usage ?? {})) if (value > 0) counts[name] = value as number;
  };
  let end: Partial<Anthropic.RawMessageDeltaEvent['delta']> | undefined;
  for await (const event of events) {
    if (event.type.startsWith('content_block')) onContent();
    if (event.type === 'message_start') count({ ...event.message?.usage, output_tokens: 0 });
    if (event.type === 'content_block_start') blocks.set(event.index, { ...event.content_block });
    if (event.type === 'content_block_delta') {
      const block = blocks.get(event.index) ?? { type: 'text' };
      for (const [field, more] of Object.entries(event.delta))
        if (field !== 'type' && typeof more === 'string')
          block[field] = `${(block[field] as string) ?? ''}${more}`;
      blocks.set(event.index, block);
    }
    if (event.type === 'message_delta') {
      count(event.usage);
      if (event.delta?.stop_reason) end = event.delta;
    }
    if (event.type === 'message_stop') end ??= {};
  }
  if (!end) throw new Error('the reply ended early');

  const content = [...blocks.values()].map(({ partial_json: json, ...block }) =>
    json ? { ...block, input: inputOf(json as string) } : block,
  ) as unknown as Anthropic.ContentBlock[];
  const usage = {
    input: counts.input_tokens ?? 0,
    output: counts.output_tokens ?? 0,
    cacheRead: counts.cache_read_input_tokens ?? 0,
    cacheWrite: counts.cache_creation_input_tokens ?? 0,
  };
  const toolCalls = content.flatMap((block) =>
    block.type === 'tool_use' ? [{ id: block.id, name: block.name, input: block.input }] : [],
  );
  switch (end.stop_reason) {
    case 'refusal':
      return { ...noReply('refused', end.stop_details?.category ?? undefined), usage };
    case 'schema_enforcement_failed':
      giveUp('schema');
      return { ...noReply('done'), usage };
  }
  const isWhole = ['end_turn', 'stop_sequence', 'tool_use'].includes(end.stop_reason ?? 'end_turn');
  const cut = end.stop_reason === 'model_context_window_exceeded' ? 'too_long' : 'cut_off';
  return {
    stop: !isWhole ? cut : toolCalls.length > 0 ? 'tools' : 'done',
    text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    raw: content.filter((block) => block.type !== 'text' || block.text),
    toolCalls,
    usage,
  };
}
