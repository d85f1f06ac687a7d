import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf } from '../../src/base/hash';
import { estimateTokens } from '../../src/base/text';
import type { Model, ModelReply, ModelRequest } from '../../src/model/model';

export interface Meter {
  requests: ModelRequest[];
  /** As the endpoint reports them, or estimated from length where it reports none. */
  tokens: number;
}

/** Counts a system's requests, and keeps each reply in `folder`, so that a rerun asks only what changed. */
export function metered(model: Model, folder: string): { model: Model; meter: Meter } {
  const meter: Meter = { requests: [], tokens: 0 };
  const seen = new Map<string, number>();
  mkdirSync(folder, { recursive: true });

  async function send(request: ModelRequest, signal: AbortSignal, onStart: () => void): Promise<ModelReply> {
    const key = hashOf(model.modelId(request.tier), request);
    // A retry of the same request must not get the same unusable reply.
    seen.set(key, (seen.get(key) ?? 0) + 1);
    const path = join(folder, `${key}-${seen.get(key)}.json`);
    let reply: ModelReply;
    try {
      reply = JSON.parse(readFileSync(path, 'utf8')) as ModelReply;
    } catch {
      reply = await model.send(request, signal, onStart);
      writeFileSync(path, JSON.stringify(reply));
    }
    const { input, output, cacheRead, cacheWrite } = reply.usage;
    meter.requests.push(request);
    meter.tokens +=
      input + output + cacheRead + cacheWrite || estimateTokens(JSON.stringify(request) + reply.text);
    return reply;
  }
  return { model: { ...model, send }, meter };
}
