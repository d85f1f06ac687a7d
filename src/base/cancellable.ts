import { reviewError } from './errors';

/** Runs a job whose signal aborts when it ends, so that no request or child process outlives it. A cancel is one error. */
export async function cancellable<T>(
  cancel: AbortSignal,
  job: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const ended = new AbortController();
  try {
    return await job(AbortSignal.any([cancel, ended.signal]));
  } catch (error) {
    throw cancel.aborted ? reviewError('cancelled') : error;
  } finally {
    ended.abort();
  }
}
