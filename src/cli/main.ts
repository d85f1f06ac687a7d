import { setFlagsFromString } from 'node:v8';
import { CommanderError } from 'commander';
import { reviewError, ReviewError } from '../base/errors';
import { DEFAULT_MODEL_IDS } from '../model/tiers';
import { headline } from '../report/review';
import {
  auditOf,
  dryRun,
  renderEmptySarif,
  renderMarkdown,
  renderProof,
  renderSarif,
  review,
  reviewAndFix,
  type ReviewHost,
  type ReviewRequest,
} from '../review';
import { dismissCommand } from './dismiss-command';
import { EXIT, exitCodeOf } from './exit-code';
import { makeFixes } from './fix-command';
import { renderForecast } from './forecast';
import { HINTS } from './hints';
import { modelsFor } from './models';
import { commandLine, requestOf, type Options } from './options';
import { Progress } from './progress';
import { proveFinding } from './prove-command';

// A review ends before the optimising compiler has paid for the time that it takes from git.
setFlagsFromString('--liftoff-only');

// Standard output is the report alone.
const progress = new Progress(process.stderr);

async function main(): Promise<number> {
  if (process.argv[2] === 'dismiss') {
    await dismissCommand(print).parseAsync(process.argv.slice(3), { from: 'user' });
    return EXIT.pass;
  }
  const options = commandLine().parse().opts<Options>();
  const request = await requestOf(options);
  // Until here there is nothing to clean up, so Ctrl-C simply ends the process, as does a second one.
  const interrupt = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => interrupt.abort());
  try {
    return await (options.dryRun ? printForecast : options.prove ? printProof : printReview)(
      request,
      options,
      interrupt.signal,
    );
  } catch (error) {
    if (interrupt.signal.aborted) throw reviewError('cancelled');
    if (error instanceof ReviewError && error.code === 'empty_change' && options.format !== 'markdown')
      print(options.format === 'sarif' ? renderEmptySarif() : asJson(null));
    throw error;
  }
}

async function hostFor(options: Options, signal: AbortSignal): Promise<ReviewHost> {
  const models = await modelsFor(options, (message) => progress.say(message));
  return { ...models, signal, hints: HINTS, emit: (event) => progress.show(event) };
}

async function printReview(request: ReviewRequest, options: Options, signal: AbortSignal): Promise<number> {
  const host = await hostFor(options, signal);
  const fixing = options.fix ? await reviewAndFix(request, host) : undefined;
  const { review: done, jsonPath, unsaved } = fixing?.first ?? (await review(request, host));
  for (const message of unsaved) progress.say(message);
  if (options.format === 'markdown') print(renderMarkdown(done, jsonPath));
  else {
    print(options.format === 'json' ? asJson(auditOf(done)) : renderSarif(done));
    // The report is bound for a file or a program, so this is all that a job's log shows of it.
    progress.say(`${headline(done)}: ${done.verdict.rationale}`);
  }
  if (fixing) {
    const summary = await makeFixes(fixing);
    if (options.format === 'markdown') print(`\n${summary}`);
    else progress.say(summary);
  }
  // Fixes are not staged, so the verdict on what was reviewed stands.
  return exitCodeOf(done, options.failOn);
}

async function printProof(request: ReviewRequest, options: Options, signal: AbortSignal): Promise<number> {
  const proof = await proveFinding(
    request,
    options.prove ?? '',
    options.testCmd ?? '',
    await hostFor(options, signal),
  );
  print(options.format === 'json' ? asJson(proof) : renderProof(proof));
  return { reproduced: EXIT.findings, not_reproduced: EXIT.pass, inconclusive: EXIT.incomplete }[
    proof.result
  ];
}

async function printForecast(request: ReviewRequest, options: Options, signal: AbortSignal): Promise<number> {
  const forecast = await dryRun(
    request,
    signal,
    (tier) => options.modelId?.[tier] ?? DEFAULT_MODEL_IDS[tier],
  );
  print(options.format === 'json' ? asJson(forecast) : renderForecast(forecast));
  return EXIT.pass;
}

function asJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

function print(text: string): void {
  progress.clear();
  process.stdout.write(text);
}

function exitCodeOfError(error: unknown): number {
  progress.clear();
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.pass : EXIT.badInput;
  if (!(error instanceof ReviewError)) {
    const detail = error instanceof Error ? error.stack : String(error);
    progress.say(`the review stopped on an unexpected error, so it is not a pass.\n${detail}`);
    return EXIT.incomplete;
  }
  progress.say([error.message, HINTS[error.code]].filter(Boolean).join(' '));
  if (error.code === 'empty_change') return EXIT.pass;
  return error.code === 'cancelled' ? EXIT.interrupted : EXIT.badInput;
}

// A reader that closes the pipe early, such as `head`, must not change the exit code.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
void main()
  .catch(exitCodeOfError)
  .then((code) => (process.exitCode = code));
