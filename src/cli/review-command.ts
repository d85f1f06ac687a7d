import { reviewError, ReviewError } from '../base/errors';
import { Waiting } from '../model/agent/exchange';
import { headline } from '../report/review';
import {
  auditOf,
  briefOf,
  dryRun,
  emptyBrief,
  renderEmptySarif,
  renderMarkdown,
  renderProof,
  renderSarif,
  review,
  reviewAndFix,
  type ReviewHost,
  type ReviewRequest,
  type ReviewResult,
} from '../review';
import { EXIT, exitCodeOf } from './exit-code';
import { makeFixes } from './fix-command';
import { renderForecast } from './forecast';
import { modelsFor, plannedModel, providerOf } from './models';
import { requestOf, type Options } from './options';
import { proveFinding } from './prove-command';
import { nextStep, renderTasks } from './tasks';
import { asJson, interruption, print, progress } from './terminal';

/** How each format writes a review, and that there was nothing to review. */
const FORMATS: Record<
  Options['format'],
  { report: (result: ReviewResult) => string; empty?: (why: string) => string; isJson?: true }
> = {
  markdown: { report: ({ review, jsonPath }) => renderMarkdown(review, jsonPath) },
  json: { report: ({ review }) => asJson(auditOf(review)), empty: () => asJson(null), isJson: true },
  findings: {
    report: ({ review, jsonPath }) => asJson(briefOf(review, jsonPath)),
    empty: (why) => asJson(emptyBrief(why)),
    isJson: true,
  },
  sarif: { report: ({ review }) => renderSarif(review), empty: renderEmptySarif },
};

export async function reviewCommand(options: Options): Promise<number> {
  const request = await requestOf(options);
  const signal = interruption();
  const { empty, isJson } = FORMATS[options.format];
  try {
    const run = options.dryRun ? printForecast : options.prove ? printProof : printReview;
    return await run(request, options, signal);
  } catch (error) {
    if (signal.aborted) throw reviewError('cancelled');
    if (error instanceof ReviewError && error.code === 'empty_change' && empty) print(empty(error.message));
    if (!(error instanceof Waiting)) throw error;
    const { tasks } = error;
    if (options.format === 'sarif') progress.write(renderTasks(tasks));
    else print(isJson ? asJson({ tasks }) : renderTasks(tasks));
    progress.say(nextStep(tasks, 'run the same command again'));
    return EXIT.waiting;
  }
}

async function hostFor(options: Options, signal: AbortSignal): Promise<ReviewHost> {
  const models = await modelsFor(options, (message) => progress.say(message));
  return { ...models, signal, emit: (event) => progress.show(event) };
}

async function printReview(request: ReviewRequest, options: Options, signal: AbortSignal): Promise<number> {
  const host = await hostFor(options, signal);
  const fixing = options.fix ? await reviewAndFix(request, host) : undefined;
  const result = fixing?.first ?? (await review(request, host));
  for (const message of result.unsaved) progress.say(message);
  print(FORMATS[options.format].report(result));
  // The report is bound for a file or a program, so this is all that a job's log shows of it.
  if (options.format !== 'markdown')
    progress.say(`${headline(result.review)}: ${result.review.verdict.rationale}`);
  if (fixing) {
    const summary = await makeFixes(fixing);
    if (options.format === 'markdown') print(`\n${summary}`);
    else progress.say(summary);
  }
  // Fixes are not staged, so the verdict on what was reviewed stands.
  return exitCodeOf(result.review, options.failOn);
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
  const forecast = await dryRun(request, signal, plannedModel(options));
  print(options.format === 'json' ? asJson(forecast) : renderForecast(forecast, providerOf(options)));
  return EXIT.pass;
}
