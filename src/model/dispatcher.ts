import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { hashOf } from '../base/hash';
import { CHARS_PER_TOKEN, estimateTokens } from '../base/text';
import { ModelFailure } from './failure';
import { NO_USAGE, type Model, type ModelReply, type ModelRequest } from './model';
import { Spend, type SpendLimit } from './spend';

export interface DispatchOptions {
  signal: AbortSignal;
  limit: SpendLimit & { requestsInFlight: number };
  retryDelayMs: number;
  log: (message: string) => void;
}

const MAX_RETRY_AFTER_MS = 60_000;
const MAX_RATE_LIMIT_WAITS = 3;

/** An image is billed by its area, not its bytes. This covers the largest screenshot. */
const IMAGE_TOKENS = 3000;

/** Below this many tokens of material, waiting for the prompt cache costs more time than it saves money. */
const WORTH_CACHING_TOKENS = 2000;
const MAX_CACHE_WAIT_MS = 20_000;

/** Sends one review's requests: in turn for the prompt cache, within the limits, and again after a passing fault. */
export class Dispatcher {
  readonly spend: Spend;
  private readonly slots: LimitFunction;
  private readonly cachedMaterial = new Map<string, Promise<void>>();
  /** Aborted, with the failure as its reason, once no request can succeed. */
  private readonly halt = new AbortController();

  constructor(
    readonly model: Model,
    private readonly options: DispatchOptions,
  ) {
    this.spend = new Spend(options.limit);
    this.slots = pLimit(options.limit.requestsInFlight);
  }

  async send(request: ModelRequest): Promise<ModelReply> {
    let [retried, waits] = [false, 0];
    for (;;) {
      try {
        return await this.sendInTurn(request);
      } catch (error) {
        if (!(error instanceof ModelFailure) || error.stopsReview || error.details.permanent) throw error;
        const { retryAfterMs } = error.details;
        if (error.reason === 'rate_limited') {
          this.slots.concurrency = Math.ceil(this.slots.concurrency / 2);
          if (++waits > MAX_RATE_LIMIT_WAITS || (retryAfterMs ?? 0) > MAX_RETRY_AFTER_MS) throw error;
        } else if (retried) throw error;
        else retried = true;
        const delay = retryAfterMs ?? this.options.retryDelayMs;
        this.options.log(`${request.task}: ${error.reason}; retrying in ${Math.round(delay / 1000)} s`);
        await this.wait(delay);
      }
    }
  }

  /** A cache entry is readable only once a reply has begun, so one request goes ahead of all that share its material. */
  private async sendInTurn(request: ModelRequest): Promise<ModelReply> {
    let release = (): void => undefined;
    if (request.cacheUpTo && estimateTokens(request.material) >= WORTH_CACHING_TOKENS) {
      const key = hashOf(this.model.modelId(request.tier), request.effort, request.material);
      const cached = this.cachedMaterial.get(key);
      if (cached) await cached;
      else this.cachedMaterial.set(key, new Promise((resolve) => (release = resolve)));
    }
    try {
      return await this.slots(() => this.sendWithinLimit(request, release));
    } finally {
      release();
    }
  }

  private async sendWithinLimit(request: ModelRequest, onStart: () => void): Promise<ModelReply> {
    const { signal } = this.options;
    const { images = [], ...words } = request;
    const input =
      Math.ceil(Buffer.byteLength(JSON.stringify(words)) / CHARS_PER_TOKEN) + images.length * IMAGE_TOKENS;
    const impatience = setTimeout(onStart, MAX_CACHE_WAIT_MS);
    let settle;
    let usage = NO_USAGE;
    try {
      this.throwIfStopped();
      settle = await this.spend.reserve(this.model.modelId(request.tier), {
        ...NO_USAGE,
        cacheWrite: input,
        output: request.maxTokens,
      });
      this.throwIfStopped();
      const reply = await this.model.send(request, signal, () => {
        // A stream that breaks reports no usage, yet its input is billed.
        usage = { ...NO_USAGE, input };
        onStart();
      });
      usage = reply.usage;
      return reply;
    } catch (error) {
      // Requests in flight are paid for, so they may finish.
      // Our own limit, which refuses before `settle` is set, may still have room for a verifier.
      if (error instanceof ModelFailure && error.stopsReview && settle) this.halt.abort(error);
      throw error;
    } finally {
      clearTimeout(impatience);
      settle?.(usage);
    }
  }

  private async wait(ms: number): Promise<void> {
    const signal = AbortSignal.any([this.options.signal, this.halt.signal]);
    await sleep(ms, undefined, { signal }).catch(() => this.throwIfStopped());
  }

  private throwIfStopped(): void {
    this.options.signal.throwIfAborted();
    this.halt.signal.throwIfAborted();
  }
}
