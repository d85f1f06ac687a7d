import { reviewError } from '../base/errors';
import { Waiting } from '../model/agent/exchange';
import { headline, type Review } from '../report/review';
import {
  dryRun,
  EmptyChange,
  renderProof,
  review,
  reviewAndFix,
  reviewAndPost,
  type ReviewHost,
  type ReviewRequest,
  type ReviewResult,
} from '../review';
import { EXIT, exitCodeOf } from './exit-code';
import { makeFixes } from './fix-command';
import { renderForecast } from './forecast';
import { WRITERS } from './formats';
import { modelsFor, plannedModel, providerOf } from './models';
import { nextSteps, reviewStep } from './next-steps';
import { requestOf, type Options } from './options';
import { jobFor } from './post';
import { proveFinding } from './prove-command';
import { printTasks } from './tasks';
import { asJson, interruption, print, progress } from './terminal';

/** `stepsAfter` gives the commands to type next. */
export async function reviewCommand(
  given: Options,
  stepsAfter = (done: Review): string[] => nextSteps(done, given),
): Promise<number> {
  const options = { ...given, format: given.format ?? (process.stdout.isTTY ? 'text' : 'markdown') };
  const request = await requestOf(options);
  const signal = interruption();
  const { write, empty } = WRITERS[options.format];
  progress.isBrief = options.format === 'text';
  const show = (result: ReviewResult): void => {
    for (const message of result.unsaved) progress.say(message);
    write(result, options.post ? [] : stepsAfter(result.review));
    // The report is bound for a file or a program, so this is all that a job's log shows of it.
    if (empty) progress.say(`${headline(result.review)}: ${result.review.verdict.rationale}`);
  };
  try {
    const run = options.dryRun
      ? printForecast
      : options.prove
        ? printProof
        : options.post
          ? post
          : printReview;
    return await run(request, options, signal, show);
  } catch (error) {
    if (signal.aborted) throw reviewError('cancelled');
    if (error instanceof EmptyChange) {
      if (empty) print(empty(error.message));
      progress.say(
        `${error.message}${error.instead ? `\nTo review that: ${reviewStep(error.instead, options)}` : ''}`,
      );
      return EXIT.pass;
    }
    if (!(error instanceof Waiting)) throw error;
    return printTasks(error.tasks, options.format);
  }
}

type Show = (result: ReviewResult) => void;

async function hostFor(options: Options, signal: AbortSignal): Promise<ReviewHost> {
  const models = await modelsFor(options, (message) => progress.say(message));
  return { ...models, signal, emit: (event) => progress.show(event) };
}

async function printReview(
  request: ReviewRequest,
  options: Options,
  signal: AbortSignal,
  show: Show,
): Promise<number> {
  const host = await hostFor(options, signal);
  const fixing = options.fix ? await reviewAndFix(request, host) : undefined;
  const result = fixing?.first ?? (await review(request, host));
  show(result);
  if (fixing) {
    const summary = await makeFixes(fixing);
    if (options.format === 'markdown' || options.format === 'text') print(`\n${summary}`);
    else progress.say(summary);
  }
  // Fixes are not staged, so the verdict on what was reviewed stands.
  return exitCodeOf(result.review, options.failOn);
}

async function post(
  request: ReviewRequest,
  options: Options,
  signal: AbortSignal,
  show: Show,
): Promise<number> {
  const job = await jobFor(options, request.target.scope);
  if (!job) return EXIT.pass;
  const { outcome, isFailure, ...result } = await reviewAndPost(request, job, await hostFor(options, signal));
  show(result);
  progress.say(outcome);
  return isFailure ? EXIT.badInput : exitCodeOf(result.review, options.failOn);
}

async function printProof(request: ReviewRequest, options: Options, signal: AbortSignal): Promise<number> {
  const proof = await proveFinding(
    request,
    options.prove ?? '',
    options.testCmd?.trim() || undefined,
    await hostFor(options, signal),
    (text) => progress.write(text),
  );
  print(options.format === 'json' ? asJson(proof) : renderProof(proof));
  return { reproduced: EXIT.findings, not_reproduced: EXIT.pass, inconclusive: EXIT.incomplete }[
    proof.result
  ];
}

async function printForecast(request: ReviewRequest, options: Options, signal: AbortSignal): Promise<number> {
  const forecast = await dryRun(request, signal, plannedModel(options));
  print(options.format === 'json' ? asJson(forecast) : renderForecast(forecast, providerOf(options)));
  return EXIT.pass;
}
