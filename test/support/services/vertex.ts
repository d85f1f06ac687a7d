import { cloudProblem, FAKE_KEY, isServed } from '../fake-api-rules';
import { anthropic } from './anthropic';

// Vertex AI's streamRawPredict, and the token exchange of workload identity federation.

const MODELS = '/v1/projects/dummy-project/locations/us-east5/publishers/anthropic/models/';
const STATUSES = { 401: 'UNAUTHENTICATED', 404: 'NOT_FOUND', 429: 'RESOURCE_EXHAUSTED' };

export const vertex = {
  env: (url) => ({
    CLOUDSDK_AUTH_ACCESS_TOKEN: FAKE_KEY,
    ANTHROPIC_VERTEX_PROJECT_ID: 'dummy-project',
    CLOUD_ML_REGION: 'us-east5',
    ANTHROPIC_VERTEX_BASE_URL: `${url}/v1`,
  }),

  aside: ({ url }, text) =>
    url === '/token' &&
    new URLSearchParams(text).get('subject_token') === 'dummy-identity' && {
      access_token: FAKE_KEY,
      token_type: 'Bearer',
      expires_in: 3600,
    },

  read({ url, headers }, text) {
    const [, id = ''] = new RegExp(`^${MODELS}([^/]+):streamRawPredict$`).exec(url) ?? [];
    const [given, model] = [JSON.parse(text), decodeURIComponent(id)];
    const body = { ...given, model };
    const refuse = (status, message) => ({ body, rejection: { status, message } });
    if (!id) return refuse(404, 'The requested URL was not found on this server.');
    if (headers.authorization !== `Bearer ${FAKE_KEY}` || headers['x-api-key'])
      return refuse(401, 'Request had invalid authentication credentials.');
    if (!isServed(model.replace('@', '-'))) return { body, rejection: vertex.notServed(model) };
    const problem = given.stream ? cloudProblem(given, model, ['model']) : 'stream must be true';
    return problem ? refuse(400, problem) : { body };
  },

  notServed: (model) => ({ status: 404, message: `Publisher Model \`${model}\` was not found.` }),

  /** Google's front end answers in its own form, and passes on the model's. */
  error: ({ status, message }) =>
    STATUSES[status]
      ? { status, body: [{ error: { code: status, message, status: STATUSES[status] } }] }
      : anthropic.error({ status, message }),

  open: anthropic.open,
};
