import { openFindings, type Review } from '../report/review';
import type { Options } from './options';

export const EXIT = { pass: 0, findings: 1, badInput: 2, incomplete: 3, waiting: 4, interrupted: 130 };

export function exitCodeOf(review: Review, failOn: Options['failOn']): number {
  if (failOn === 'never') return EXIT.pass;
  if (failOn === 'block') return openFindings(review, 'Block').length > 0 ? EXIT.findings : EXIT.pass;
  const { findings_fail, complete } = review.verdict;
  return findings_fail ? EXIT.findings : complete ? EXIT.pass : EXIT.incomplete;
}
