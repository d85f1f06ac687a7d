import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { reviewError } from '../base/errors';
import { findProgram } from '../base/process';
import { runLane, type Lane } from '../runtime/lane/lane';
import type { RuntimeOptions } from '../settings/table';
import type { Prepared } from './prepare';
import type { ReviewHost, Target } from './request';

/** The runtime lane's look at the app. Undefined for a review of code alone. */
export async function runApp(
  { snapshot, context }: Prepared,
  { folder, reviewers = 'code', runtime }: Target,
  { model, signal, emit }: ReviewHost,
): Promise<Lane | undefined> {
  if (reviewers === 'code' || !runtime) return undefined;
  const options = {
    ...(runtime as RuntimeOptions),
    browserPath: runtime.browserPath ? await browserAt(runtime.browserPath, folder) : undefined,
    exerciseScript: runtime.exerciseScript ? scriptAt(resolve(folder, runtime.exerciseScript)) : undefined,
  };
  const log = (message: string): void => emit({ type: 'log', message });
  const onWait = (message?: string): void => emit({ type: 'waiting', message });
  return runLane({ reviewers, options, folder, snapshot, context, model, signal, log, onWait });
}

async function browserAt(given: string, folder: string): Promise<string> {
  const path = await findProgram(/[\\/]/.test(given) ? resolve(folder, given) : given);
  if (!path)
    throw reviewError('bad_option', 'The browser', given, 'the path of the Chrome, Edge or Chromium program');
  return path;
}

function scriptAt(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return path;
  throw reviewError('bad_file', path, 'there is no such exercise script', 'Check its path.');
}
