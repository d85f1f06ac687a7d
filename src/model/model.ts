import type { Tier } from './tiers';

export type JsonSchema = Record<string, unknown>;

/** For a provider that cannot enforce a schema. */
export function schemaInWords(schema: JsonSchema): string {
  return `Reply with one JSON object that follows this schema, and nothing else:\n${JSON.stringify(schema)}`;
}

export interface ToolSpec {
  name: string;
  description: string;
  inputSchema: JsonSchema;
}

export interface ToolCall {
  id: string;
  name: string;
  input: unknown;
}

export interface ModelRequest {
  /** Sent as `x-review-deep-task`. */
  task: string;
  tier: Tier;
  effort: 'low' | 'medium';
  maxTokens: number;
  system: string;
  /** The diff and its context. Requests share it, so a provider should cache it. */
  material: string;
  /** PNGs in base64, shown between the material and the instruction. */
  images?: string[];
  instruction: string;
  /** The last part that other requests will repeat. A cache write costs more than a plain read, so none by default. */
  cacheUpTo?: 'material' | 'instruction';
  /** Earlier replies that called tools, each with one result per call. */
  rounds: { reply: ModelReply; results: string[] }[];
  tools: ToolSpec[];
  replySchema: JsonSchema;
}

export interface TokenUsage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export const NO_USAGE: TokenUsage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export interface ModelReply {
  stop: 'done' | 'tools' | 'cut_off' | 'refused' | 'too_long';
  text: string;
  toolCalls: ToolCall[];
  usage: TokenUsage;
  /** The provider's own form of the reply, which a tool loop must send back unchanged. */
  raw?: unknown;
}

/** One request to a provider, with no retry. It throws `ModelFailure`, or the signal's reason. */
export interface Model {
  /** Tells endpoints apart in the reply cache. */
  readonly endpoint: string;
  /** Without it, no request holds images, and the lens that needs them is a gap. */
  readonly takesImages?: boolean;
  modelId(tier: Tier): string;
  /** Calls `onStart` at the first content block, from when the material can be read from the cache. */
  send(request: ModelRequest, signal: AbortSignal, onStart: () => void): Promise<ModelReply>;
}
