import { setFlagsFromString } from 'node:v8';
import { CommanderError } from 'commander';
import { messageOf, reviewError, ReviewError } from '../base/errors';
import { inert } from '../base/text';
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
import { outputTo } from './output';
import { Progress } from './progress';
import { proveFinding } from './prove-command';

// A review ends before the optimising compiler has paid for the time that it takes from git.
setFlagsFromString('--liftoff-only');

// Standard output is the report alone.
const stdout = outputTo(process.stdout, (error) => lose('standard output', error));
const progress = new Progress(outputTo(process.stderr, (error) => lose('standard error', error)));
const usageOutput = { writeOut: print, writeErr: (text: string) => progress.write(text) };

async function main(): Promise<number> {
  if (process.argv[2] === 'dismiss') {
    await dismissCommand(print)
      .configureOutput(usageOutput)
      .parseAsync(process.argv.slice(3), { from: 'user' });
    return EXIT.pass;
  }
  const options = commandLine().configureOutput(usageOutput).parse().opts<Options>();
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
    (text) => progress.write(text),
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
  stdout.write(inert(text));
}

/** Output that is missing or cut short must not be taken for a result. */
function lose(name: string, error: unknown): void {
  progress.say(`${name} could not be written (${messageOf(error)}). Free some space, or send it elsewhere.`);
  if (process.exitCode !== EXIT.interrupted) process.exitCode = EXIT.badInput;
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

void main()
  .catch(exitCodeOfError)
  .then((code) => (process.exitCode = code === EXIT.interrupted ? code : (process.exitCode ?? code)));
