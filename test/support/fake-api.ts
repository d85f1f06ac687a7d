import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { text as textOf } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from './eventually';
import { PromptCache, tokensOf } from './fake-api-rules';
import { anthropic } from './services/anthropic';
import { bedrock } from './services/bedrock';
import { openai } from './services/openai';
import { vertex } from './services/vertex';

export { FAKE_KEY } from './fake-api-rules';

/** By provider, how its service reads a request and writes a reply. */
export const SERVICES = { anthropic, bedrock, vertex, openai };

/** A finding as a lens would give it. */
export function finding(fields) {
  return {
    kind: 'code',
    title: 'Discount is added instead of subtracted',
    severity: 'Block',
    rationale: 'Every discounted order is overcharged.',
    anti_pattern: '',
    actionability: 'auto-fix',
    replacement: '',
    end_line: fields.start_line,
    ...fields,
  };
}

/** An answer to a `verify:` request that says the same of each candidate in it. */
export function verdict(request, fields = {}) {
  const verifications = request.candidateIds.map((id) => ({
    candidate_id: id,
    verdict: 'confirmed',
    severity: new RegExp(`<candidate id="${id}" severity="(\\w+)"`).exec(request.instruction)[1],
    evidence_grade: 'B',
    explanation: 'The path is reachable and nothing guards it.',
    evidence: [],
    ...fields,
  }));
  return { verifications };
}

/** A verifier that finds each candidate mended, and quotes the code that mends it. */
export function mendedBy(file, excerpt) {
  return (request) =>
    verdict(request, { verdict: 'rejected', explanation: 'It is mended.', evidence: [{ file, excerpt }] });
}

function defaultOutput(request) {
  if (request.kind === 'classify') {
    const lists = {
      components: [],
      changed_behaviour: [],
      changed_contracts: [],
      risk_signals: [],
      unknowns: [],
    };
    return { intent: 'An inferred intent', ...lists };
  }
  const empty = { findings: [], deferrals: [], escalations: [], verifications: [] };
  return request.kind === 'verify' ? { ...empty, ...verdict(request) } : empty;
}

/**
 * A provider's service on loopback, as strict as its documentation. It proves plumbing, never review quality.
 *
 * `answers` maps a task (`lens:bugs`), a kind (`lens`, `verify`, `classify`) or `*` to an answer, a list
 * of answers for successive requests (the last repeats), or a function of the request. Unanswered lenses find
 * nothing and unanswered verifiers confirm. An answer holds fields of the reply (`{ findings }`), and any of:
 * `text`, `tools: [{ name, input }]`, `stop`, `status` with `headers` and `message`, `delayMs` (before the first
 * block), `writeMs` (after it), `until` (a promise to wait for after it), `untilOpen` (that many requests at once),
 * `fault` (stall, pings, trickle, reset, stream-error, cut, no-usage, not-served), `usage` (the input to report).
 */
export async function startFakeApi(answers = {}, provider = 'anthropic', quirks = {}) {
  const service = SERVICES[provider];
  const cache = new PromptCache();
  const api = { answers, requests: [], open: 0, mostOpen: 0 };

  async function answerFor(request) {
    const key = [request.task, request.kind, '*'].find((name) => name in api.answers);
    let answer = api.answers[key] ?? {};
    if (Array.isArray(answer)) {
      const earlier = api.requests.filter(({ task }) => task === request.task).indexOf(request);
      answer = answer[Math.min(earlier, answer.length - 1)];
    }
    return (typeof answer === 'function' ? await answer(request) : answer) ?? {};
  }

  async function serve(incoming, response) {
    api.mostOpen = Math.max(api.mostOpen, ++api.open);
    response.on('close', () => api.open--);
    const text = await textOf(incoming);
    const aside = service.aside?.(incoming, text, quirks);
    if (aside || !text.startsWith('{'))
      return sendJson(response, { status: aside ? 200 : 404, body: aside || {} });
    const { body, rejection } = service.read(incoming, text, quirks);
    const request = { ...describe(incoming.headers, body), url: incoming.url };
    api.requests.push(request);
    let answer = rejection ?? (await answerFor(request));
    if (answer.fault === 'not-served') answer = service.notServed(body.model);
    if (answer.status)
      return sendJson(
        response,
        service.error({ message: `Injected ${answer.status}`, ...answer }),
        answer.headers,
      );
    request.usage = answer.usage ? { ...answer.usage } : cache.read(request.body);
    if (answer.delayMs) await sleep(answer.delayMs);
    if (answer.untilOpen)
      answer = { ...answer, until: eventually(() => assert.ok(api.mostOpen >= answer.untilOpen)) };
    await stream(response, service.open(response, request), request, answer, () => cache.write(request.body));
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error) => {
      if (!response.destroyed) console.error(error);
      response.destroy();
    });
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(api, {
    ...{ url, provider, model: service.model },
    /** The dummy credentials, and this endpoint. */
    env: service.env(url),
    /** The requests whose task starts with the text. */
    asked: (task) => api.requests.filter((request) => request.task.startsWith(task)),
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  });
}

function describe(headers, body) {
  const task = headers['x-review-deep-task'] ?? '';
  const [kind, subject = ''] = task.split(':');
  const blocks = body.messages[0].content.map(({ text }) => text ?? '');
  const results = body.messages
    .flatMap(({ content }) => content)
    .filter(({ type }) => type === 'tool_result');
  return {
    task,
    kind,
    headers,
    body,
    at: performance.now(),
    candidateIds: kind === 'verify' ? subject.split(',') : [],
    material: blocks[0],
    images: body.messages[0].content.filter(({ type }) => type === 'image').map(({ source }) => source.data),
    instruction: blocks.at(-1),
    toolResults: results.map(({ content }) => content),
  };
}

function sendJson(response, { status, headers, body }, moreHeaders) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers, ...moreHeaders });
  response.end(JSON.stringify(body));
}

async function stream(response, write, request, answer, onFirstBlock) {
  const { text, tools, stop, fault, until, writeMs, ...fields } = answer;
  delete fields.delayMs;
  delete fields.untilOpen;
  delete fields.usage;
  const send = (type, data) => write({ type, ...data });
  const sendBlock = (index, block, ...deltas) => {
    send('content_block_start', { index, content_block: block });
    for (const delta of deltas) send('content_block_delta', { index, delta });
    send('content_block_stop', { index });
  };

  const message = {
    id: 'msg_fake',
    type: 'message',
    role: 'assistant',
    model: request.body.model,
    content: [],
  };
  send('message_start', {
    message: { ...message, stop_reason: null, usage: { ...request.usage, output_tokens: 2 } },
  });
  if (fault === 'stall') return;
  onFirstBlock();
  sendBlock(
    0,
    { type: 'thinking', thinking: '', signature: '' },
    { type: 'thinking_delta', thinking: 'Reading.' },
    { type: 'signature_delta', signature: 'signed' },
  );
  await until;
  if (writeMs) await sleep(writeMs);
  if (fault === 'pings' || fault === 'trickle') {
    send('content_block_start', { index: 1, content_block: { type: 'text', text: '' } });
    while (!response.destroyed) {
      if (fault === 'pings') send('ping', {});
      else send('content_block_delta', { index: 1, delta: { type: 'text_delta', text: ' ' } });
      await sleep(20);
    }
    return;
  }
  if (fault === 'reset') return response.write('\n', () => response.destroy());
  if (fault === 'stream-error') {
    send('error', { error: { type: 'overloaded_error', message: 'Overloaded' } });
    return response.end();
  }

  const whole = JSON.stringify({ ...defaultOutput(request), ...fields });
  const output = text ?? (stop === 'max_tokens' ? whole.slice(0, -2) : whole);
  if (tools) {
    tools.forEach(({ name, input }, i) => {
      const block = { type: 'tool_use', id: `toolu_${request.body.messages.length}_${i}`, name, input: {} };
      sendBlock(i + 1, block, { type: 'input_json_delta', partial_json: JSON.stringify(input) });
    });
  } else {
    const halves = [output.slice(0, output.length / 2), output.slice(output.length / 2)];
    sendBlock(1, { type: 'text', text: '' }, ...halves.map((half) => ({ type: 'text_delta', text: half })));
  }
  if (fault === 'cut') return response.end();
  request.usage.output_tokens = Math.min(
    request.body.max_tokens,
    answer.outputTokens ?? tokensOf(tools ?? output),
  );
  const delta = { stop_reason: stop ?? (tools ? 'tool_use' : 'end_turn'), stop_sequence: null };
  if (stop === 'refusal') delta.stop_details = { type: 'refusal', category: 'cyber', explanation: null };
  const usage = fault === 'no-usage' ? undefined : { output_tokens: request.usage.output_tokens };
  send('message_delta', { delta, usage });
  send('message_stop', {});
  response.end();
}
