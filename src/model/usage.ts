import { CHARS_PER_TOKEN, estimateTokens } from '../base/text';
import { NO_USAGE, type ModelReply, type ModelRequest, type TokenUsage } from './model';
import { allInput } from './prices';

/** An image is billed by its area, not its bytes. This covers the largest screenshot. */
const IMAGE_TOKENS = 3000;

/** On the high side. */
export function inputTokensOf({ images = [], ...words }: ModelRequest): number {
  return Math.ceil(Buffer.byteLength(JSON.stringify(words)) / CHARS_PER_TOKEN) + images.length * IMAGE_TOKENS;
}

/** What a reply is counted as. Where the server gives no count, ours keeps the spend limit. */
export function usageOf(request: ModelRequest, { usage, text, stop }: ModelReply): TokenUsage {
  if (stop === 'too_long' && !text) return usage;
  const input = allInput(usage) > 1 ? usage : { ...NO_USAGE, input: inputTokensOf(request) };
  return { ...input, output: usage.output > 1 ? usage.output : estimateTokens(text) };
}

/** Some servers cut a long prompt and say nothing. Gives the sign of that, if their own count shows it. */
export function signOfCutPrompt(request: ModelRequest, { usage }: ModelReply): string | undefined {
  const { system, material, instruction, rounds, tools, replySchema } = request;
  const read = allInput(usage);
  // A run of spaces or of one mark can be a single token.
  const tokensIn = (...texts: string[]): number =>
    Math.round(
      texts
        .join(' ')
        .replace(/\s+/g, ' ')
        .replace(/(.)\1{2,80}/g, '$1').length / 4,
    );
  const words = tokensIn(system, material, instruction, ...rounds.flatMap(({ results }) => results));
  const all = words + tokensIn(JSON.stringify([tools, replySchema]));
  // Tokenizers differ, so only a wide gap counts, unless the count is a usual size of context.
  const isUsualSize = read > 500 && Math.abs(read - 2 ** Math.round(Math.log2(read))) <= 3;
  return read > 1 && read < (isUsualSize ? 0.95 * all : 0.55 * words)
    ? `the server read ${read} tokens of about ${all}`
    : undefined;
}
