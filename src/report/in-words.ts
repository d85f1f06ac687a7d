import { listNames, plural } from '../base/text';
import { isOpen, type Finding } from '../findings/finding';
import type { LensResult } from '../findings/verdict';
import {
  gaveVerdict,
  isOnlyIncomplete,
  noveltyOf,
  openFindings,
  uncheckedOthers,
  type LensAccount,
  type Review,
} from './review';

// A review in the words that every screen uses. The audit file keeps its own, which programs read.

export function verdictInWords(review: Review): string {
  if (isOnlyIncomplete(review)) return 'Incomplete';
  return { PASS: 'Pass', 'NEEDS-WORK': 'Needs work', 'DEFERRED-TO-UAT': 'Pass, with checks for a person' }[
    review.verdict.result
  ];
}

/** Such as "5 lenses read 3 files." Empty where the review does not say. */
export function checkedInWords({ lenses, coverage: { files }, gaps }: Review): string {
  const asked = lenses.filter(({ result }) => result !== 'SKIPPED');
  const answered = asked.filter(({ result }) => gaveVerdict(result));
  const read = files.filter(({ status }) => status === 'reviewed');
  if (gaps.some(({ kind }) => kind === 'no_model')) return 'Only the local checks ran.';
  if (answered.length === 0 || read.length === 0) return '';
  const some = (part: unknown[], all: unknown[]): string =>
    part.length < all.length ? `${part.length} of ` : '';
  const who = `${some(answered, asked)}${asked.length} ${asked.length === 1 ? 'lens' : 'lenses'}`;
  return `${who} read ${some(read, files)}${plural(files.length, 'file')}.`;
}

/** Such as "1 new, 2 resolved since the last review". Empty when there is nothing to compare. */
export function comparisonInWords(review: Review): string {
  const novelties = openFindings(review).map((finding) => noveltyOf(finding, review));
  const counts = {
    new: novelties.filter((novelty) => novelty === 'new').length,
    persisting: novelties.filter((novelty) => novelty === 'persisting').length,
    resolved: review.comparison?.resolved.length ?? 0,
    'not checked':
      novelties.filter((novelty) => novelty === 'not checked').length + uncheckedOthers(review).length,
  };
  const parts = Object.entries(counts).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));
  return parts.length > 0 ? `${parts.join(', ')} since the last review` : '';
}

export type ShownResult = LensResult | 'NOT-RUN' | 'STOPPED' | 'UNDECIDED';

export function isRaisedBy(lens: string, { finder, alsoBy }: Finding): boolean {
  return finder.lens === lens || alsoBy.includes(lens);
}

/** The stored result is PASS for a lens whose finding was merged into another's, and FAILED for one that was never asked. */
export function shownResult({ id, result, failure }: LensAccount, { findings }: Review): ShownResult {
  if (failure === 'no_model') return 'NOT-RUN';
  if (failure === 'budget') return 'STOPPED';
  if (result !== 'PASS') return result;
  const raised = findings.filter((finding) => isRaisedBy(id, finding));
  if (raised.some((finding) => isOpen(finding) && finding.severity !== 'FYI')) return 'NEEDS-WORK';
  return raised.some(({ severity, status }) => severity === 'Block' && status.is === 'unverified')
    ? 'UNDECIDED'
    : 'PASS';
}

const MOST_EFFECTS = 3;

/** What the change does, going by its diff. Empty when no model summed it up. */
export function purposeOf({ change_map: map }: Review): string[] {
  return map?.intent ? [map.intent, ...map.changed_behaviour.slice(0, MOST_EFFECTS)] : [];
}

/** A sentence for the rule files that were followed, and one for each reason why others were not. */
export function rulesInWords({ rules = [] }: Review): string[] {
  const opening = { used: 'Followed', not_yet: 'Not followed yet', skipped: 'Not followed' };
  const kinds = new Map(rules.map((rule) => [rule.status + rule.reason, rule]));
  return [...kinds.values()].map(({ status, reason }) => {
    const paths = rules.flatMap((rule) =>
      rule.status === status && rule.reason === reason ? rule.path : [],
    );
    return `${opening[status]}: ${listNames(paths, 20)}${reason && ` (${reason})`}.`;
  });
}

export const GRADES = {
  A: 'shown by the quoted code or a test',
  B: 'clear from the code and well-known behaviour',
  C: 'a step is guessed',
};

export function gateCountsOf({ gates: { snippet, claim } }: Review): Record<string, string | undefined> {
  return {
    Quotes:
      snippet && `${snippet.examined} looked for in the code, ${snippet.demoted} not found in the change`,
    Verifier: claim && `${claim.sent} sent, ${claim.verdicts} answered, ${claim.refuted} disproved`,
  };
}
