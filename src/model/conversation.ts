import { hashOf } from '../base/hash';
import { CHARS_PER_TOKEN } from '../base/text';
import type { ModelReply, ModelRequest, ToolCall } from './model';
import type { CacheEntry } from './reply-cache';
import { inputTokensOf } from './usage';

const MAX_TOOL_ROUNDS = 4;
const LAST_ROUND = '\n\nThat was the last round of tools. Give your reply now.';
export const NO_MORE_TOOLS = 'Not run: no rounds of tools are left. Give your reply now.';
const NO_ROOM = 'The rest does not fit your context. Give your reply now.';

interface Line {
  send: (request: ModelRequest) => Promise<ModelReply>;
  lookUp: (call: ToolCall) => Promise<string>;
  contextSize?: number;
}

/** Asks, and answers the model's look-ups, until it replies. Look-ups never push the change out of its context. */
export async function converse(
  request: ModelRequest,
  { send, lookUp, contextSize = Infinity }: Line,
): Promise<{ reply: ModelReply; lookups: CacheEntry['lookups'] }> {
  const rounds: ModelRequest['rounds'] = [];
  const lookups: CacheEntry['lookups'] = [];
  for (;;) {
    let reply = await send({ ...request, rounds: [...rounds] });
    const last = rounds.at(-1);
    if (reply.stop === 'too_long' && last) {
      rounds[rounds.length - 1] = { ...last, results: last.results.map(() => NO_ROOM) };
      reply = await send({ ...request, rounds: [...rounds] });
    }
    const roundsLeft = MAX_TOOL_ROUNDS - rounds.length;
    if (reply.stop !== 'tools' || roundsLeft < 0) return { reply, lookups };

    const used = inputTokensOf({ ...request, rounds: [...rounds, { reply, results: [] }] });
    const room = ((contextSize - request.maxTokens - used) * CHARS_PER_TOKEN) / reply.toolCalls.length;
    const results = await Promise.all(
      reply.toolCalls.map(async (call) => {
        // Taking the tools away would invalidate the prompt cache, so the limit is said in words.
        if (roundsLeft === 0) return NO_MORE_TOOLS;
        const result = await lookUp(call);
        lookups.push({ name: call.name, input: call.input, resultHash: hashOf(result) });
        if (result.length > room) return result.slice(0, result.lastIndexOf('\n', room) + 1) + NO_ROOM;
        return roundsLeft === 1 ? result + LAST_ROUND : result;
      }),
    );
    rounds.push({ reply, results });
  }
}
