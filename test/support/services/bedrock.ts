import { createHash, createHmac } from 'node:crypto';
import { EventStreamCodec } from '@smithy/eventstream-codec';
import { cloudProblem, FAKE_KEY, isServed } from '../fake-api-rules';

// Bedrock's InvokeModelWithResponseStream: a signed request, and a binary stream of events.

export const AWS = { id: 'dummy-access-key-id', secret: 'dummy-secret-access-key', region: 'eu-west-1' };

const EXCEPTIONS = {
  400: 'ValidationException',
  403: 'AccessDeniedException',
  404: 'ResourceNotFoundException',
  429: 'ThrottlingException',
  500: 'InternalServerException',
  503: 'ServiceUnavailableException',
};
const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (text) => Buffer.from(text),
);

/** Signature Version 4, worked out apart from the SDK. */
function isSigned({ method, url, headers }, text) {
  const [, scope, names, signature] =
    new RegExp(
      `^AWS4-HMAC-SHA256 Credential=${AWS.id}/(\\d{8}/${AWS.region}/bedrock/aws4_request), SignedHeaders=(\\S*host\\S*), Signature=(\\w+)$`,
    ).exec(headers.authorization) ?? [];
  if (!scope) return false;
  const sha = (data) => createHash('sha256').update(data).digest('hex');
  const hmac = (key, data) => createHmac('sha256', key).update(data).digest();
  const signed = names.split(';').map((name) => `${name}:${headers[name]}\n`);
  const path = url.split('/').map(encodeURIComponent).join('/');
  const canonical = [method, path, '', signed.join(''), names, sha(text)].join('\n');
  const toSign = ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope, sha(canonical)].join('\n');
  return hmac(scope.split('/').reduce(hmac, `AWS4${AWS.secret}`), toSign).toString('hex') === signature;
}

export const bedrock = {
  env: (url) => ({
    AWS_ACCESS_KEY_ID: AWS.id,
    AWS_SECRET_ACCESS_KEY: AWS.secret,
    AWS_REGION: AWS.region,
    ANTHROPIC_BEDROCK_BASE_URL: url,
  }),

  read(incoming, text) {
    const [, id = ''] = /^\/model\/([^/]+)\/invoke-with-response-stream$/.exec(incoming.url) ?? [];
    const [given, model] = [JSON.parse(text), decodeURIComponent(id)];
    const body = { ...given, model };
    const refuse = (status, message) => ({ body, rejection: { status, message } });
    if (!id) return refuse(404, 'UnknownOperationException');
    if (incoming.headers.authorization !== `Bearer ${FAKE_KEY}` && !isSigned(incoming, text))
      return refuse(403, 'The security token included in the request is invalid.');
    const [, profile, name] = /^(global\.|us\.|eu\.)?anthropic\.(.+?)(-v1:0)?$/.exec(model) ?? [];
    if (!isServed(name)) return { body, rejection: bedrock.notServed() };
    if (!profile)
      return refuse(400, `Invocation of model ID ${model} with on-demand throughput isn't supported.`);
    const problem = cloudProblem(given, model, ['model', 'stream']);
    return problem ? refuse(400, problem) : { body };
  },

  notServed: () => ({ status: 400, message: 'The provided model identifier is invalid.' }),

  error({ status: given, message }) {
    const status = { 401: 403, 529: 503 }[given] ?? given;
    return { status, headers: { 'x-amzn-errortype': EXCEPTIONS[status] ?? '' }, body: { message } };
  },

  open(response) {
    response.writeHead(200, { 'content-type': 'application/vnd.amazon.eventstream' });
    const frame = (fields, payload) => {
      const entries = Object.entries({ ':content-type': 'application/json', ...fields });
      const headers = Object.fromEntries(entries.map(([name, value]) => [name, { type: 'string', value }]));
      response.write(codec.encode({ headers, body: Buffer.from(JSON.stringify(payload)) }));
    };
    return (event) =>
      event.type === 'error'
        ? frame(
            { ':message-type': 'exception', ':exception-type': 'serviceUnavailableException' },
            event.error,
          )
        : frame(
            { ':message-type': 'event', ':event-type': 'chunk' },
            { bytes: Buffer.from(JSON.stringify(event)).toString('base64') },
          );
  },
};
