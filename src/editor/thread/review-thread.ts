import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { SHARE_ENV, Worker } from 'node:worker_threads';
import { createBirpc, type BirpcReturn } from 'birpc';
import { reviewError, ReviewError } from '../../base/errors';
import type { ModelFailure } from '../../model/failure';
import type { ModelTraits } from '../../model/model';
import type { ProofHost, ReviewHost } from '../../review';
import type { HostSide, Job, Jobs, ThreadSide } from './protocol';

/** The thread keeps its grammars compiled between reviews, and gives its memory back after this long. */
const IDLE_MS = 10 * 60_000;

/** Runs the engine's jobs on a worker thread. */
export class ReviewThread {
  private readonly hosts = new Map<number, ReviewHost & Partial<ProofHost>>();
  private thread?: { worker: Worker; calls: BirpcReturn<ThreadSide, HostSide> };
  private lastStart = Promise.resolve();
  private idle?: NodeJS.Timeout;
  private reviews = 0;

  constructor(private readonly script = join(__dirname, 'worker.js')) {}

  /** Loads the engine ahead of need, such as while the user types the intent. */
  warmUp(): BirpcReturn<ThreadSide, HostSide> {
    clearTimeout(this.idle);
    this.idle = setTimeout(() => (this.hosts.size > 0 ? this.warmUp() : this.dispose()), IDLE_MS).unref();
    return (this.thread ??= this.start()).calls;
  }

  async run<J extends Job>(
    job: J,
    request: Jobs[J]['request'],
    host: Jobs[J]['host'],
  ): Promise<Jobs[J]['result']> {
    if (host.signal.aborted) throw reviewError('cancelled');
    const id = ++this.reviews;
    const calls = this.warmUp();
    const ended = new AbortController();
    const signal = AbortSignal.any([host.signal, ended.signal]);
    setMaxListeners(0, signal);
    this.hosts.set(id, { ...host, signal });
    host.signal.addEventListener('abort', () => void calls.cancel(id), { signal: ended.signal });
    try {
      const outcome = await calls.run(
        id,
        job,
        request,
        {
          model: traitsOf(host.model),
          styleModel: traitsOf(host.styleModel),
        },
        host.hints,
      );
      if ('result' in outcome) return outcome.result;
      throw Object.assign(new ReviewError(outcome.code, outcome.message), outcome);
    } finally {
      ended.abort();
      this.hosts.delete(id);
    }
  }

  private start(): NonNullable<ReviewThread['thread']> {
    const worker = new Worker(this.script, { env: SHARE_ENV });
    const calls = createBirpc<ThreadSide, HostSide>(
      {
        emit: (id, event) => this.hosts.get(id)?.emit(event),
        confirmCost: async (id, likely, warning) =>
          (await this.hosts.get(id)?.confirmCost?.(likely, warning)) ?? true,
        approveTest: async (id, draft) => this.hosts.get(id)?.approveTest?.(draft),
        send: async (id, sendId, role, request) => {
          // Lenses start together. One request per turn keeps their sum from holding up typing.
          await (this.lastStart = this.lastStart.then(() => nextTurn()));
          const host = this.hosts.get(id);
          const model = host?.[role];
          if (!host || !model || !('send' in model)) throw reviewError('cancelled');
          try {
            return { reply: await model.send(request, host.signal, () => void calls.started(sendId)) };
          } catch (error) {
            // It comes from another bundle, with its own copy of the class.
            const { reason, details } = error as Partial<ModelFailure>;
            if (reason && details) return { reason, details };
            throw error;
          }
        },
      },
      {
        post: (message) => worker.postMessage(message),
        on: (receive) => worker.on('message', receive),
        eventNames: ['cancel', 'started'],
        timeout: -1,
      },
    );
    const stop = (cause: unknown): void => {
      if (this.thread?.worker === worker) this.thread = undefined;
      calls.$close(cause instanceof Error ? cause : new Error('The review thread stopped.'));
    };
    worker.once('error', stop).once('exit', stop);
    return { worker, calls };
  }

  dispose(): void {
    clearTimeout(this.idle);
    // A review under way is cancelled by its owner, and needs the thread to remove its snapshot.
    if (this.hosts.size > 0) return this.thread?.worker.unref();
    void this.thread?.worker.terminate();
    this.thread = undefined;
  }
}

function traitsOf(model?: ModelTraits): ModelTraits | undefined {
  return model && ({ ...model, send: undefined, warmUp: undefined } as ModelTraits);
}
