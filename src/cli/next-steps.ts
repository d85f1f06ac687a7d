import { openFindings, type Review } from '../report/review';
import type { Options } from './options';

/** The commands that a person would type next. */
export function nextSteps(review: Review, { diff, provider }: Options): string[] {
  const [worst] = openFindings(review).filter(({ severity }) => severity !== 'FYI');
  const { complete } = review.verdict;
  const same = provider && !process.env.REVIEW_DEEP_PROVIDER ? ` --provider ${provider}` : '';
  const again = (scope: string): string =>
    `review-deep${scope === 'staged' ? '' : ` --diff ${quoted(scope)}`}${same}`;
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
    worst && `To question a finding: review-deep ask ${worst.id} "…"${same}`,
    worst && dismissStep(worst.id),
    review.scope.mode === 'branch' &&
      review.scope.omitted &&
      `With the uncommitted edits: ${again(diff.replace('branch', 'all'))}`,
  ].filter((step) => typeof step === 'string');
}

export const dismissStep = (id: string): string =>
  `If a finding is wrong: review-deep dismiss ${id} --reason "…"`;

const quoted = (word: string): string =>
  /^[\w:./,@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
