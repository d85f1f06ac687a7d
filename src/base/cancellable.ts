import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { reviewError } from './errors';

const jobSignal = new AsyncLocalStorage<AbortSignal>();

/** Runs a job whose signal aborts when it ends, so that no request or child process outlives it. A cancel is one error. */
export async function cancellable<T>(
  cancel: AbortSignal,
  job: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const ended = new AbortController();
  try {
    return await jobSignal.run(cancel, job, AbortSignal.any([cancel, ended.signal]));
  } catch (error) {
    throw cancel.aborted ? reviewError('cancelled') : error;
  } finally {
    ended.abort();
  }
}

/** Node 20 may collect an `AbortSignal.timeout` that only an `AbortSignal.any` holds, and then it never fires. This one's timer holds it. */
export function abortsAfter(ms: number): AbortSignal {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(new DOMException('It took too long.', 'TimeoutError')), ms).unref();
  return timeout.signal;
}

const MAX_BUSY_MS = 50;
let lastTurnAt = 0;

/** Whether a computation has held the event loop for long enough. */
export const isTurnDue = (): boolean => performance.now() - lastTurnAt > MAX_BUSY_MS;

/** For a long computation to call between its steps: a cancel is heard only when the event loop turns. Throws after one. */
export async function heedCancel(): Promise<void> {
  if (isTurnDue()) {
    // The first wait may end within this turn, before signals and messages are read.
    await nextTurn();
    await nextTurn();
    lastTurnAt = performance.now();
  }
  jobSignal.getStore()?.throwIfAborted();
}

/** `flatMap`, one item after another, heeding a cancel between them. */
export async function flatMapInSteps<T, Result>(
  items: Iterable<T>,
  step: (item: T) => Result[] | Promise<Result[]>,
): Promise<Result[]> {
  const results: Result[][] = [];
  for (const item of items) {
    await heedCancel();
    results.push(await step(item));
  }
  return results.flat();
}
