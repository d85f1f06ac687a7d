import { FAKE_KEY, isServed } from '../fake-api-rules';

// Chat completions, with what any compatible service insists on. A request is turned into the Messages form, and a reply back.

const FIELDS =
  'model messages stream stream_options max_tokens max_completion_tokens reasoning_effort response_format tools';
const FINISHES = {
  end_turn: 'stop',
  tool_use: 'tool_calls',
  max_tokens: 'length',
  refusal: 'content_filter',
};

function problemOf(given, { takes = FIELDS }) {
  const stranger = Object.keys(given).find((name) => !takes.split(' ').includes(name));
  if (stranger) return `Unsupported parameter: '${stranger}' is not supported with this model.`;
  const { messages, tools, response_format: format } = given;
  if (tools?.length === 0) return "Invalid 'tools': empty array.";
  if (tools?.some(({ type, function: one }) => type !== 'function' || one.parameters.type !== 'object'))
    return 'Invalid schema for function.';
  for (const [i, message] of messages.entries()) {
    if (message.content === null && !message.tool_calls?.length) return 'content must be a string';
    const answers = messages.slice(i + 1, i + 1 + (message.tool_calls?.length ?? 0));
    if (
      message.tool_calls?.some(({ id }, n) => answers[n]?.role !== 'tool' || answers[n].tool_call_id !== id)
    )
      return "An assistant message with 'tool_calls' must be followed by a message for each 'tool_call_id'.";
    if (message.tool_calls?.some((call) => !call.extra_content)) return 'A call is missing its signature.';
    if (message.tool_calls?.some((call) => typeof call.function.arguments !== 'string'))
      return 'arguments must be a string';
  }
  if (format && !/^[\w-]{1,64}$/.test(format.json_schema.name)) return 'Invalid name.';
  return format?.json_schema.strict && !isStrict(format.json_schema.schema) && 'Invalid schema.';
}

function isStrict({ type, properties = {}, required = [], additionalProperties, items, ...rest }) {
  if (['allOf', 'not', 'default', '$schema'].some((name) => name in rest) || !type) return false;
  if (type === 'array') return isStrict(items);
  const fields = Object.entries(properties);
  return (
    type !== 'object' ||
    (additionalProperties === false &&
      fields.every(([name, one]) => required.includes(name) && isStrict(one)))
  );
}

function asMessages({ model, messages: [system, first, ...rest], ...given }) {
  const text = typeof first.content === 'string' ? first.content : '';
  const at = Math.max(0, text.lastIndexOf('\n\n<task>'));
  const content = text
    ? [text.slice(0, at), text.slice(at)].map((part) => ({ type: 'text', text: part }))
    : first.content.map((part) =>
        part.image_url ? { type: 'image', source: { data: part.image_url.url.split(',')[1] } } : part,
      );
  const results = rest.filter(({ role }) => role === 'tool');
  return {
    model,
    system: system.content,
    tools: given.tools,
    max_tokens: given.max_completion_tokens ?? given.max_tokens,
    output_config: { effort: given.reasoning_effort, format: given.response_format },
    messages: [
      { role: 'user', content },
      ...results.map((one) => ({ role: 'user', content: [{ type: 'tool_result', content: one.content }] })),
    ],
  };
}

/** `quirks`: `takes` (the fields that it accepts), `isOpen` (it wants no key) and `listed` (more about the model). */
export const openai = {
  model: 'custom-gpt',
  env: (url) => ({ OPENAI_API_KEY: FAKE_KEY, OPENAI_BASE_URL: `${url}/v1` }),

  aside: ({ url }, _, { listed }) =>
    url === '/v1/models' && { object: 'list', data: [{ id: openai.model, object: 'model', ...listed }] },

  read({ url, headers }, text, quirks) {
    const given = JSON.parse(text);
    const body = asMessages(given);
    const refuse = (status, message) => ({ body, rejection: { status, message } });
    if (!/^\/v1\/chat\/completions(\?|$)/.test(url)) return refuse(404, 'Invalid URL');
    if (!quirks.isOpen && headers.authorization !== `Bearer ${FAKE_KEY}`)
      return refuse(401, `Incorrect API key provided: ${headers.authorization?.slice(7)}.`);
    if (!isServed(body.model)) return { body, rejection: openai.notServed(body.model) };
    return problemOf(given, quirks) ? refuse(400, problemOf(given, quirks)) : { body };
  },

  notServed: (model) => ({
    status: 404,
    code: 'model_not_found',
    message: `The model \`${model}\` does not exist.`,
  }),

  error: ({ status, message, code = null }) => ({
    status: status === 529 ? 503 : status,
    body: {
      error: { message, type: status < 500 ? 'invalid_request_error' : 'server_error', param: null, code },
    },
  }),

  open(response, { usage }) {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const write = (data) => response.write(`data: ${JSON.stringify(data)}\n\n`);
    const say = (delta, finish_reason = null) =>
      write({ object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason }] });
    const call = (index, fields) => say({ tool_calls: [{ index: index - 1, ...fields }] });
    return ({ type, index, content_block: block, delta, ...event }) => {
      if (type === 'message_start') say({ role: 'assistant', content: '' });
      if (type === 'ping') response.write(': keep-alive\n\n');
      if (type === 'error') write({ error: { type: 'server_error', message: event.error.message } });
      if (block?.type === 'tool_use')
        call(index, {
          id: block.id,
          type: 'function',
          function: { name: block.name, arguments: '' },
          extra_content: 'signed',
        });
      if (delta?.partial_json) call(index, { function: { arguments: delta.partial_json } });
      if (delta?.thinking) say({ reasoning: delta.thinking });
      if (delta?.text) say({ content: delta.text });
      if (type === 'message_delta') say({}, FINISHES[delta.stop_reason] ?? delta.stop_reason);
      if (event.usage)
        write({
          choices: [],
          usage: { prompt_tokens: usage.input_tokens, completion_tokens: usage.output_tokens },
        });
      if (type === 'message_stop') response.write('data: [DONE]\n\n');
    };
  },
};
