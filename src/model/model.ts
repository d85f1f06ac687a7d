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
  /** The provider's id of the model. */
  model: string;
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

type Ability = 'schema' | 'tools' | 'caching';

export interface ModelReply {
  stop: 'done' | 'tools' | 'cut_off' | 'refused' | 'too_long';
  text: string;
  toolCalls: ToolCall[];
  /** Zero stands for unknown. */
  usage: TokenUsage;
  /** Why it stopped short, such as the category of a refusal. */
  detail?: string;
  /** What the endpoint would not take, so that the request went without it. */
  lacks?: Ability[];
  /** The provider's own form of the reply, which a tool loop must send back unchanged. */
  raw?: unknown;
}

/** The reply of a model that gave no content. */
export function noReply(stop: ModelReply['stop'], detail?: string): ModelReply {
  return { stop, detail, text: '', toolCalls: [], usage: NO_USAGE };
}

/** Plain data, so that it can cross to another thread. */
export interface ModelTraits {
  /** Tells endpoints apart in the reply cache. */
  readonly endpoint: string;
  readonly ids: Record<Tier, string>;
  /** In tokens. Without it, any request is taken to fit. */
  readonly contextSize?: number;
  /** Without it, no request holds images, and the lens that needs them is a gap. */
  readonly takesImages?: boolean;
  /** Each request draws on an allowance that we cannot see, so the user is asked first. */
  readonly billsByRequest?: boolean;
  /** The coding agent that called us. Each task costs it a turn, so it gets few. */
  readonly isAgent?: boolean;
}

export interface Model extends ModelTraits {
  /**
   * One request, with no retry. It throws `ModelFailure`, or the signal's reason. It calls `onStart` at the first
   * content, from when the material can be read from the cache.
   */
  send(request: ModelRequest, signal: AbortSignal, onStart: () => void): Promise<ModelReply>;
  /** Loads its SDK ahead of the first request. It sends nothing. */
  warmUp?: () => void;
  /** Returns an unusable reply to one who can mend it later. */
  sendBack?(request: ModelRequest): Promise<never>;
}

/** An agent has no line of its own: each review opens one, through files. */
export type Answerer = Model | (ModelTraits & { isAgent: true });
