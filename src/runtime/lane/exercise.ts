import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { abortsAfter } from '../../base/cancellable';

type Screenshot = (label: string) => Promise<void>;
type Exercise = (page: Page, helpers: { screenshot: Screenshot }) => unknown;

const TIMEOUT_SECONDS = 120;

/** Runs the user's script on the page. Rejects when it fails, takes too long or is cancelled. */
export async function exercise(
  path: string,
  page: Page,
  screenshot: Screenshot,
  signal: AbortSignal,
): Promise<void> {
  signal.throwIfAborted();
  const stop = AbortSignal.any([signal, abortsAfter(1000 * TIMEOUT_SECONDS)]);
  await Promise.race([
    load(path).then((run) => run(page, { screenshot })),
    once(stop, 'abort').then(() => Promise.reject(new Error(`it did not finish in ${TIMEOUT_SECONDS} s`))),
  ]);
}

/** Read afresh each time, since the editor's thread outlives an edit to the script. */
async function load(path: string): Promise<Exercise> {
  const modules = createRequire(path);
  delete modules.cache[modules.resolve(path)];
  const { default: run } = (await import(`${pathToFileURL(path).href}?${randomUUID()}`)) as {
    default?: unknown;
  };
  if (typeof run !== 'function') throw new Error('its default export is not a function');
  return run as Exercise;
}
