import { bodyProblem, FAKE_KEY, isServed } from '../fake-api-rules';

const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

export const anthropic = {
  env: (url) => ({ ANTHROPIC_API_KEY: FAKE_KEY, ANTHROPIC_BASE_URL: url }),

  read({ url, headers }, text) {
    const body = JSON.parse(text);
    const refuse = (status, message) => ({ body, rejection: { status, message } });
    if (!url.startsWith('/v1/messages')) return refuse(404, 'Not found');
    if (headers.authorization !== `Bearer ${FAKE_KEY}`) return refuse(401, 'invalid API key');
    if (!isServed(body.model)) return { body, rejection: anthropic.notServed(body.model) };
    return bodyProblem(body) ? refuse(400, bodyProblem(body)) : { body };
  },

  notServed: (model) => ({ status: 404, message: `model: ${model}` }),

  error: ({ status, message }) => ({
    status,
    body: { type: 'error', error: { type: ERROR_TYPES[status] ?? 'api_error', message } },
  }),

  open(response) {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    return (event) => response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  },
};
