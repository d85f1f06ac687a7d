import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { hashOf } from '../base/hash';
import { estimateTokens } from '../base/text';
import { ModelFailure } from './failure';
import { NO_USAGE, noReply, type Model, type ModelReply, type ModelRequest } from './model';
import { spanInWords, Pace, type PaceOptions } from './pace';
import { Spend, type SpendLimit } from './spend';
import { inputTokensOf, signOfCutPrompt, usageOf } from './usage';

export interface DispatchOptions extends Pick<PaceOptions, 'retryDelayMs' | 'onWait'> {
  signal: AbortSignal;
  limit: SpendLimit & { requestsInFlight: number };
}

/** Below this many tokens of material, waiting for the prompt cache costs more time than it saves money. */
const WORTH_CACHING_TOKENS = 2000;
const MAX_CACHE_WAIT_MS = 20_000;
const TELL_EVERY_MS = 15_000;
const LONG_REPLY_MS = 60_000;

/** Sends one review's requests: in turn for the prompt cache, within the limits, and again after a passing fault. */
export class Dispatcher {
  readonly spend: Spend;
  private readonly pace: Pace;
  private readonly cachedMaterial = new Map<string, Promise<void>>();
  /** Aborted, with the failure as its reason, once no request can succeed. */
  private readonly halt = new AbortController();
  private readonly stopped: AbortSignal;
  private readonly unknownModels = new Map<string, ModelFailure>();

  constructor(
    readonly model: Model,
    private readonly options: DispatchOptions,
  ) {
    this.spend = new Spend(options.limit);
    this.pace = new Pace({ ...options, ...options.limit, sleep: (ms) => this.wait(ms) });
    this.stopped = AbortSignal.any([options.signal, this.halt.signal]);
    setMaxListeners(0, this.stopped);
  }

  async send(request: ModelRequest): Promise<ModelReply> {
    try {
      return await this.sendInTurn(request);
    } catch (error) {
      if (!(error instanceof ModelFailure) || error.stopsReview || error.details.permanent) throw error;
      const { retryDelayMs, onWait } = this.options;
      const why = error.reason === 'network' ? 'the connection failed' : 'the model is overloaded';
      onWait(`waiting ${spanInWords(retryDelayMs)} to try again: ${why}`);
      await this.wait(retryDelayMs);
      onWait();
      return this.sendInTurn(request);
    }
  }

  /** A cache entry is readable only once a reply has begun, so one request goes ahead of all that share its material. */
  private async sendInTurn(request: ModelRequest): Promise<ModelReply> {
    let release = (): void => undefined;
    if (request.cacheUpTo && estimateTokens(request.material) >= WORTH_CACHING_TOKENS) {
      const key = hashOf(request.model, request.effort, request.material);
      const cached = this.cachedMaterial.get(key);
      if (cached) await cached;
      else this.cachedMaterial.set(key, new Promise((resolve) => (release = resolve)));
    }
    try {
      return await this.pace.send(async (onStart) => {
        const impatience = setTimeout(release, MAX_CACHE_WAIT_MS);
        return this.sendWithinLimit(request, () => [release, onStart].forEach((call) => call())).finally(() =>
          clearTimeout(impatience),
        );
      });
    } finally {
      release();
    }
  }

  private async sendWithinLimit(request: ModelRequest, onStart: () => void): Promise<ModelReply> {
    const { model, maxTokens } = request;
    const input = inputTokensOf(request);
    this.throwIfStopped(model);
    // Our own limit may refuse this request, and still have room for a verifier.
    const settle = await this.spend.reserve(model, { ...NO_USAGE, cacheWrite: input, output: maxTokens });
    let usage = NO_USAGE;
    const stopTelling = this.tellOfDelay(request, () => usage !== NO_USAGE);
    try {
      this.throwIfStopped(model);
      const reply = await this.model.send(request, this.options.signal, () => {
        // A stream that breaks reports no usage, yet its input is billed.
        usage = { ...NO_USAGE, input };
        onStart();
      });
      usage = usageOf(request, reply);
      const cut = reply.stop !== 'refused' && signOfCutPrompt(request, reply);
      return cut ? noReply('too_long', cut) : reply;
    } catch (error) {
      // Requests in flight are paid for, so they may finish.
      if (error instanceof ModelFailure && error.stopsReview) this.halt.abort(error);
      if (error instanceof ModelFailure && error.reason === 'unknown_model')
        this.unknownModels.set(model, error);
      throw error;
    } finally {
      stopTelling();
      settle(usage);
    }
  }

  /** Says how long a slow request has taken, until the function that it returns is called. */
  private tellOfDelay({ task }: ModelRequest, hasBegun: () => boolean): () => void {
    const who = task.startsWith('verify:') ? 'a verifier' : task.replace(/^lens:/, '');
    let ms = 0;
    let isTold = false;
    const timer = setInterval(() => {
      if ((ms += TELL_EVERY_MS) < LONG_REPLY_MS && hasBegun()) return void (isTold && this.options.onWait());
      isTold = true;
      this.options.onWait(
        `waiting for ${who}: the model has not ${hasBegun() ? 'finished' : 'begun'} its reply after ${ms / 1000} s`,
      );
    }, TELL_EVERY_MS);
    return () => {
      clearInterval(timer);
      if (isTold) this.options.onWait();
    };
  }

  private async wait(ms: number): Promise<void> {
    await sleep(ms, undefined, { signal: this.stopped }).catch(() => this.stopped.throwIfAborted());
  }

  private throwIfStopped(model: string): void {
    this.stopped.throwIfAborted();
    const unknown = this.unknownModels.get(model);
    if (unknown) throw unknown;
  }
}
