import { openFindings, type Review } from '../report/review';
import { commandWith, MODEL_FLAGS, type Options } from './options';

/** The commands that a person would type next. */
export function nextSteps(review: Review, options: Options): string[] {
  const { diff } = options;
  const [worst] = openFindings(review).filter(({ severity }) => severity !== 'FYI');
  const { complete } = review.verdict;
  const again = (scope: string): string => reviewStep(scope, options);
  // What was staged must be staged again to be committed, and a review of that is what the hook will do.
  const canGoOn =
    complete &&
    review.scope.content &&
    ['working', 'uncommitted', 'all', 'branch', 'files'].includes(review.scope.mode);
  return [
    review.gaps.some(({ kind }) => kind === 'no_model') && 'To set up a model: review-deep doctor',
    !complete && !worst && review.usage.requests > 0 && `To finish it: ${again(diff)}`,
    worst &&
      `After ${diff === 'staged' ? 'staging a fix' : 'a fix'}: ${again(canGoOn ? 'since-last' : diff)}`,
    worst &&
      `To question a finding: review-deep ask ${worst.id} "…"${flagsOf(options, [...MODEL_FLAGS, 'outputDir'])}`,
    worst && dismissStep(worst.id, options),
    review.scope.mode === 'branch' &&
      review.scope.omitted &&
      `With the uncommitted edits: ${again(diff.replace('branch', 'all'))}`,
  ].filter((step) => typeof step === 'string');
}

export const dismissStep = (id: string, options: Options): string =>
  `If a finding is wrong: review-deep dismiss ${id} --reason "…"${flagsOf(options, ['outputDir'])}`;

/** The same kind of review, of this scope. */
export function reviewStep(scope: string, options: Options): string {
  const diff = scope === 'staged' ? '' : ` --diff ${quoted(scope)}`;
  // An intent may be long or hold a secret, so it is not repeated.
  const intent = options.intent ? ' --prompt "…"' : '';
  return `review-deep${diff}${flagsOf(options, [...MODEL_FLAGS, 'mode', 'planStep', 'outputDir'])}${intent}`;
}

/** The flags that were given for these settings, but for those that a variable supplies again. */
function flagsOf(options: Record<string, unknown>, settings: string[]): string {
  return commandWith('review-deep', settings)
    .options.flatMap((option) => {
      const given = options[option.attributeName()] as string | number | Record<string, string> | undefined;
      if (given === undefined || (option.envVar && process.env[option.envVar] === given)) return [];
      const values =
        typeof given === 'object' ? Object.entries(given).map((pair) => pair.join('=')) : [given];
      return values.map((value) => ` ${option.long} ${quoted(String(value))}`);
    })
    .join('');
}

/** As a shell takes it. */
export const quoted = (word: string): string =>
  /^[\w:./,@=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
