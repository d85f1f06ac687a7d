import { formatPlace } from '../base/place';
import type { Severity } from '../base/severity';
import { listNames } from '../base/text';
import { isSource } from '../change/file-kinds';
import type { Deferral } from '../findings/deferrals';
import { isOpen, reasonOf, type Finding, type Status } from '../findings/finding';
import { bySeverity } from '../findings/order';
import {
  lensResult,
  reachVerdict,
  uncheckedNits,
  type Gap,
  type LensResult,
  type Verdict,
} from '../findings/verdict';
import type { FailureReason } from '../model/failure';
import type { RunFacts } from './audit';

// The panel imports this, so it must not need Node.

/** One run: what it found, and the plain facts of how it ran. */
export interface Review extends RunFacts {
  /** Every one, whatever became of it. */
  findings: Finding[];
  deferrals: Deferral[];
  lenses: LensAccount[];
  gaps: Gap[];
  verdict: Verdict;
  comparison: Comparison | null;
}

export type Mention = Pick<Finding, 'id' | 'severity' | 'title' | 'place'>;

export interface Comparison {
  /** The timestamp of the review before. */
  previous: string;
  new: string[];
  persisting: string[];
  resolved: Mention[];
  /** No model ruled on these this time. A Block among them is still open. */
  notChecked: Mention[];
}

export interface LensAccount {
  id: string;
  tier: string;
  authority: string;
  coverageClaim: string;
  result: LensResult;
  failure?: FailureReason;
}

/** The review with all that follows from its findings worked out anew: lens results, gaps and the verdict. */
export function withVerdict(review: Omit<Review, 'verdict'>): Review {
  const { findings, deferrals, lenses, nit_threshold: threshold } = review;
  const gaps = [
    ...review.gaps.filter(({ kind }) => kind !== 'undecided_block' && kind !== 'unchecked_nits'),
    ...findings.flatMap((finding) => undecidedBlock(finding, review) ?? []),
    ...uncheckedNits(findings, threshold),
  ];
  const verdict = reachVerdict(findings, gaps, deferrals.length, threshold);
  const byWhom = review.answered_by ? ['A coding agent answered, perhaps not independently.'] : [];
  return {
    ...review,
    gaps,
    lenses: lenses.map((lens) =>
      gaveVerdict(lens.result) ? { ...lens, result: lensResult(lens.id, findings) } : lens,
    ),
    verdict: { ...verdict, rationale: [verdict.rationale, ...leftOutOf(review), ...byWhom].join(' ') },
  };
}

/** What nobody read by design. What went unread by mishap is a gap. */
function leftOutOf({ coverage, scope }: Pick<Review, 'coverage' | 'scope'>): string[] {
  const named = (status: string): string[] =>
    coverage.files
      .filter((file) => file.status === status && file.reason)
      .sort((a, b) => Number(isSource(b.path)) - Number(isSource(a.path)))
      .map(({ path, reason }) => `${path} (${reason})`);
  const whole = named('excluded');
  const partly = named('reviewed');
  const opening = whole.length === coverage.files.length ? 'No model read any of this change' : 'Not read';
  return [
    ...(scope.omitted ? [scope.omitted] : []),
    ...(whole.length > 0 ? [`${opening}: ${listNames(whole, 3)}.`] : []),
    ...(partly.length > 0 ? [`Read in part: ${listNames(partly, 3)}.`] : []),
  ];
}

/** The verifier rejects an earlier finding that has been fixed, which is not to disprove it. */
export function isResolved({ id }: Pick<Finding, 'id'>, comparison: Comparison | null): boolean {
  return comparison?.resolved.some((one) => one.id === id) ?? false;
}

function undecidedBlock(finding: Finding, review: Omit<Review, 'verdict'>): Gap | undefined {
  const { id, severity, status, finder, place, quote, title, ruling } = finding;
  if (severity !== 'Block') return undefined;
  const gap = (message: string): Gap => ({ kind: 'undecided_block', message, finding_id: id });
  const named = `Block at ${formatPlace(place)}`;
  if (isOpen(finding) && noveltyOf(finding, review) === 'not checked')
    return gap(
      `The ${named} stands, but was not checked again: "${title}". Retry, or check it yourself and dismiss it.`,
    );
  // A local check's lead is a question for a lens, not yet anyone's Block.
  if (status.is !== 'unverified' || finder.source === 'detector') return undefined;
  const isGrounded =
    ruling || ['matched', 'moved'].includes(quote.check) || review.scope.changed_files.includes(place.file);
  if (!isGrounded) return undefined;
  return gap(
    `A possible ${named} is undecided: "${title}". ${reasonOf(finding)} Retry, or check it yourself and dismiss it.`,
  );
}

export function gaveVerdict(result: string): boolean {
  return result === 'PASS' || result === 'NEEDS-WORK';
}

/** The findings that count, most severe first. */
export function openFindings({ findings }: Review, severity?: Severity): Finding[] {
  return findings
    .filter((finding) => isOpen(finding) && (!severity || finding.severity === severity))
    .sort(bySeverity);
}

/** A report with more Blocks and Nits than this opens with the worst of them, a line each. */
const AT_A_GLANCE = 5;

/** The Blocks and Nits in order, as the few to start with and the rest. Both are empty in a short report. */
export function ranking(review: Review): { first: Finding[]; rest: Finding[] } {
  const counted = openFindings(review).filter(({ severity }) => severity !== 'FYI');
  const all = counted.length > AT_A_GLANCE ? counted : [];
  return { first: all.slice(0, AT_A_GLANCE), rest: all.slice(AT_A_GLANCE) };
}

export function findingsThatAre(status: Status['is'], findings: Finding[]): Finding[] {
  return findings.filter((finding) => finding.status.is === status).sort(bySeverity);
}

/** The finding whose fate a duplicate shares. Any other is its own. */
export function survivorOf(finding: Finding, { findings }: Pick<Review, 'findings'>): Finding {
  return findings.find(({ id }) => id === finding.duplicateOf) ?? finding;
}

/** Whether a finding stands under its lens: it is open, or a duplicate of one that is. The others are set aside. */
export function isListed(finding: Finding, review: Pick<Review, 'findings'>): boolean {
  return ['open', 'duplicate'].includes(survivorOf(finding, review).status.is);
}

/** How an open finding stands to the review before. */
export function noveltyOf(
  finding: Finding,
  { comparison }: Pick<Review, 'comparison'>,
): 'new' | 'persisting' | 'not checked' | undefined {
  if (!isOpen(finding)) return undefined;
  if (comparison?.notChecked.some(({ id }) => id === finding.id)) return 'not checked';
  return (['new', 'persisting'] as const).find((novelty) => comparison?.[novelty].includes(finding.id));
}

/** What was not checked and is not shown as a finding of this review. */
export function uncheckedOthers({ comparison, findings }: Review): Comparison['notChecked'] {
  return comparison?.notChecked.filter(({ id }) => !findings.some((finding) => finding.id === id)) ?? [];
}

export function headline({ verdict: { result }, deferrals }: Review): string {
  return result === 'NEEDS-WORK' && deferrals.length > 0 ? `${result} + DEFERRED-TO-UAT` : result;
}

/** An unfinished review whose findings would pass is not a fault in the user's code, so the editor names it apart. */
export function isOnlyIncomplete({ verdict }: Review): boolean {
  return !verdict.complete && !verdict.findings_fail;
}

/** What became of the findings. The parts after `candidates` add up to it. */
export function funnel({ findings }: Review): Record<'candidates' | Status['is'], number> {
  const counts = {
    candidates: findings.length,
    duplicate: 0,
    unverified: 0,
    rejected: 0,
    dismissed: 0,
    open: 0,
  };
  for (const { status } of findings) counts[status.is]++;
  return counts;
}

export function formatCost(cost: number | null): string {
  if (cost === null) return 'cost unknown';
  if (cost === 0) return 'no cost';
  return cost < 0.01 ? 'under $0.01' : `about $${cost.toFixed(2)}`;
}

export function formatDuration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds >= 60) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${seconds < 10 ? (ms / 1000).toFixed(1) : seconds} s`;
}
