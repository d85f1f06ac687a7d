import { CommanderError } from 'commander';
import { reviewError, ReviewError } from '../base/errors';
import type { Model } from '../model/model';
import { renderMarkdown } from '../report/markdown';
import { review } from '../review/review';
import { EXIT, exitCodeOf } from './exit-code';
import { commandLine, requestOf, type Options } from './options';
import { say, showProgress } from './progress';

async function main(): Promise<number> {
  const options = commandLine().parse().opts<Options>();
  const interrupt = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => interrupt.abort());

  const host = { model: await modelFor(options), signal: interrupt.signal, emit: showProgress };
  const { audit, saved } = await review(requestOf(options), host);
  if (!saved) say(audit.limitations.at(-1) ?? '');
  process.stdout.write(
    options.format === 'json' ? `${JSON.stringify(audit, null, 2)}\n` : renderMarkdown(audit, saved?.json),
  );
  return exitCodeOf(audit, options.failOn);
}

async function modelFor({ provider, modelId }: Options): Promise<Model | undefined> {
  const apiKey = process.env.ANTHROPIC_API_KEY?.trim();
  if (provider === 'none') return undefined;
  if (!apiKey) {
    if (provider) throw reviewError('no_key');
    say('ANTHROPIC_API_KEY is not set, so only the local checks run (provider: none).');
    return undefined;
  }
  const { anthropicModel } = await import('../model/anthropic');
  return anthropicModel({ apiKey, baseUrl: process.env.ANTHROPIC_BASE_URL, modelIds: modelId });
}

function exitCodeOfError(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.pass : EXIT.badInput;
  if (!(error instanceof ReviewError)) {
    say(
      `the review stopped on an unexpected error, so it is not a pass.\n${error instanceof Error ? error.stack : String(error)}`,
    );
    return EXIT.incomplete;
  }
  say(error.message);
  return error.code === 'empty_change'
    ? EXIT.pass
    : error.code === 'cancelled'
      ? EXIT.interrupted
      : EXIT.badInput;
}

// A reader that closes the pipe early, such as `head`, must not change the exit code.
process.stdout.on('error', () => undefined);
void main()
  .catch(exitCodeOfError)
  .then((code) => (process.exitCode = code));
