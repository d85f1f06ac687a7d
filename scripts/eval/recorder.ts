import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { hashOf } from '../../src/base/hash';
import type { TokenUsage } from '../../src/model/model';
import { PromptCache, tokensOf } from '../../test/support/fake-api-rules';

export interface Endpoint {
  url: string;
  apiKey: string;
}

/** One request. Its tokens are estimated from length, and split by the prompt cache's documented rules. */
export interface Call {
  task: string;
  model: string;
  usage: TokenUsage;
  /** Its place in the longest chain of requests that wait for each other. Only a run in step knows it. */
  step: number;
}

/** A run in step ends a step when no request has come for this long. */
const QUIET_MS = Number(process.env.EVAL_QUIET_MS ?? 2000);

/**
 * A loopback proxy that counts a reviewer's requests, and keeps each reply in `folder` so that a rerun asks only what
 * changed. `inStep` ends all open replies together, as if every call took the same time.
 */
export async function recording<T>(
  { endpoint, folder, inStep }: { endpoint: Endpoint; folder: string; inStep?: boolean },
  run: (url: string) => Promise<T>,
): Promise<{ result: T; calls: Call[] }> {
  const calls: Call[] = [];
  const cache = new PromptCache();
  const seen = new Map<string, number>();
  const held: (() => void)[] = [];
  let step = 1;
  const quiet = setTimeout(() => {
    if (held.length > 0) step++;
    for (const release of held.splice(0)) release();
  }, QUIET_MS);
  mkdirSync(folder, { recursive: true });

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const sent = await text(request);
    const body = JSON.parse(sent) as { model: string; messages: unknown[] };
    const billed = cache.read(body);
    const usage = {
      input: billed.input_tokens,
      cacheRead: billed.cache_read_input_tokens,
      cacheWrite: billed.cache_creation_input_tokens,
      output: 0,
    };
    const task = String(request.headers['x-review-deep-task']);
    calls.push({ task, model: body.model, usage, step });
    // A retry of the same request must not get the same unusable reply.
    const key = hashOf(sent);
    seen.set(key, (seen.get(key) ?? 0) + 1);
    const path = join(folder, `${key}-${seen.get(key)}.sse`);
    cache.write(body);

    let events: string;
    if (existsSync(path)) {
      events = readFileSync(path, 'utf8');
      const begun = events.indexOf('\n\n', events.indexOf('content_block_start')) + 2;
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write(events.slice(0, begun));
      quiet.refresh();
      if (inStep) await new Promise<void>((resolve) => held.push(resolve));
      response.write(events.slice(begun));
    } else {
      events = await forward(endpoint, request, sent, response);
      if (events.includes('event: message_stop')) writeFileSync(path, events);
    }
    usage.output = tokensOf(writtenIn(events));
    response.end();
  }

  const server = createServer((request, response) => {
    serve(request, response).catch(() => response.destroy());
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  try {
    return { result: await run(`http://127.0.0.1:${(server.address() as AddressInfo).port}`), calls };
  } finally {
    clearTimeout(quiet);
    server.close().closeAllConnections();
  }
}

async function forward(
  { url, apiKey }: Endpoint,
  request: IncomingMessage,
  body: string,
  response: ServerResponse,
): Promise<string> {
  const passed = Object.entries(request.headers).filter(([name]) => /^(anthropic|x-review)-/.test(name));
  const answer = await fetch(url + request.url, {
    method: 'POST',
    body,
    headers: {
      ...(Object.fromEntries(passed) as Record<string, string>),
      'content-type': 'application/json',
      authorization: `Bearer ${apiKey}`,
    },
  });
  response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') ?? '' });
  const chunks: Uint8Array[] = [];
  for await (const chunk of (answer.body ?? []) as AsyncIterable<Uint8Array>) {
    chunks.push(chunk);
    response.write(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** The answer and the tool calls of a streamed reply, without its thinking. */
function writtenIn(events: string): string {
  return [...events.matchAll(/^data: (.*"content_block_delta".*)$/gm)]
    .map(([, data = '']) => (JSON.parse(data) as { delta: { text?: string; partial_json?: string } }).delta)
    .map((delta) => delta.text ?? delta.partial_json ?? '')
    .join('');
}
