import { appendFile } from 'node:fs/promises';
import { reviewError, ReviewError } from '../base/errors';
import type { Scope } from '../change/scope';
import type { Job } from '../forge/forge';
import { jobIn } from '../review';
import { modelsFor } from './models';
import type { Options } from './options';
import { useProxyVariables } from './proxy';
import { progress } from './terminal';

const SKIPPED =
  "Skipped, so nothing was reviewed: this run is a fork's or Dependabot's, which gets no secrets. A maintainer can push its commits to a branch of this repository.";

/** The job that `--post` runs in. Undefined for one that is skipped, once that has been said. */
export async function jobFor(
  options: Options,
  scope: Scope,
): Promise<(Job & { number: number }) | undefined> {
  if (!['staged', 'branch', 'range', 'pr'].includes(scope.kind))
    throw reviewError(
      'bad_option',
      '--diff',
      options.diff,
      'no --diff with --post, which reviews the pull request',
    );
  const job = jobIn(process.env);
  const number =
    typeof options.post === 'number' ? options.post : scope.kind === 'pr' ? scope.number : job.number;
  if (!number) throw reviewError('no_pull');
  if (job.isUntrusted && (job.missing.length > 0 || !(await hasModel(options)))) {
    progress.say(SKIPPED);
    const { GITHUB_STEP_SUMMARY: summary } = process.env;
    if (summary) await appendFile(summary, `Review Deep: ${SKIPPED}\n`).catch(() => undefined);
    return undefined;
  }
  if (job.missing.length > 0) throw reviewError('no_forge_variable', job.forge, job.missing);
  await useProxyVariables();
  // What the job says of its own pull request does not hold for another.
  return number === (job.number ?? number)
    ? { ...job, number }
    : { ...job, number, head: undefined, baseBranch: undefined };
}

async function hasModel(options: Options): Promise<boolean> {
  try {
    return (await modelsFor(options, () => undefined)).model !== undefined;
  } catch (error) {
    if (error instanceof ReviewError && error.code === 'no_key') return false;
    throw error;
  }
}
