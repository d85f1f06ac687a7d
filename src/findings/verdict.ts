import { plural } from '../base/text';
import { isWithdrawn } from './conversation';
import { isOpen, reasonOf, type Finding } from './finding';

export const LENS_RESULTS = [
  'PASS',
  'NEEDS-WORK',
  'NO-EVIDENCE',
  'FAILED',
  'SKIPPED',
  'NEEDS-CLARIFICATION',
] as const;
export type LensResult = (typeof LENS_RESULTS)[number];

export const GAP_KINDS = [
  'no_model',
  'lens',
  'unreviewed',
  'undecided_block',
  'runtime',
  'login_gate',
  'ledger',
  'unchecked_nits',
] as const;

/** A reason why a review is incomplete. */
export interface Gap {
  kind: (typeof GAP_KINDS)[number];
  /** The cause and its remedy. */
  message: string;
  finding_id?: string;
}

export const RESULTS = ['PASS', 'NEEDS-WORK', 'DEFERRED-TO-UAT'] as const;
export const ASSESSMENTS = [
  'Incorrect',
  'Unable to verify',
  'Correct with non-blocking issues',
  'Correct',
] as const;

export interface Verdict {
  result: (typeof RESULTS)[number];
  rationale: string;
  complete: boolean;
  assessment: (typeof ASSESSMENTS)[number];
  /** The findings alone fail the gate, whether or not there is a gap. */
  findings_fail: boolean;
}

/** Lenses whose Nits are matters of taste, and so never add up to NEEDS-WORK. */
const ADVISORY_LENSES = ['style', 'maintainability'];

/** Such a lens makes the review incomplete. */
export function isUnfinished(result: LensResult): boolean {
  return ['FAILED', 'NO-EVIDENCE', 'NEEDS-CLARIFICATION'].includes(result);
}

export function lensResult(lens: string, findings: Finding[]): 'PASS' | 'NEEDS-WORK' {
  const counts = (finding: Finding): boolean =>
    finding.finder.lens === lens && isOpen(finding) && finding.severity !== 'FYI';
  return findings.some(counts) ? 'NEEDS-WORK' : 'PASS';
}

const mayCount = ({ severity, finder }: Finding): boolean =>
  severity === 'Nit' && !ADVISORY_LENSES.includes(finder.lens);
const isCountedNit = (one: Finding): boolean => mayCount(one) && isOpen(one) && one.confidence === 'verified';

/** A gap when the Nits whose verifier failed could decide the verdict. One request may hold them all. */
export function uncheckedNits(findings: Finding[], nitThreshold: number): Gap[] {
  const failed = findings.filter(
    (one) => mayCount(one) && one.status.is === 'unverified' && one.ruling?.result === 'failed',
  );
  const counted = findings.filter(isCountedNit).length;
  const [first] = failed;
  if (!first || counted >= nitThreshold || counted + failed.length < nitThreshold) return [];
  const message = `${plural(failed.length, 'possible Nit')} went unchecked, enough to fail the review. ${reasonOf(first)}`;
  return [{ kind: 'unchecked_nits', message }];
}

const isSetAsideByUser = (one: Finding): boolean => one.status.is === 'dismissed' || isWithdrawn(one);

export function reachVerdict(
  findings: Finding[],
  gaps: Gap[],
  deferrals: number,
  nitThreshold: number,
): Verdict {
  const open = findings.filter(isOpen);
  const blocks = open.filter(({ severity }) => severity === 'Block').length;
  const nits = open.filter(({ severity }) => severity === 'Nit');
  const counted = findings.filter(isCountedNit).length;
  const withdrawn = findings.filter(isWithdrawn).length;
  const tooManyNits = counted >= nitThreshold;
  const complete = gaps.length === 0;
  const findingsFail = blocks > 0 || tooManyNits;

  const reasons = [
    blocks > 0 && `${plural(blocks, 'Block')} to fix before merging.`,
    tooManyNits && `${plural(counted, 'confirmed Nit')}, at or above the threshold of ${nitThreshold}.`,
    !complete && 'The review is incomplete, so it is not a pass.',
    !findingsFail &&
      complete &&
      (nits.length > 0
        ? `Nothing blocks; ${plural(nits.length, 'Nit')} to consider.`
        : `No Block or Nit ${findings.some(isSetAsideByUser) ? 'is open' : 'was found'}.`),
    withdrawn > 0 && `${plural(withdrawn, 'finding')} withdrawn after a question.`,
    deferrals > 0 && `${plural(deferrals, 'item')} for a person to confirm.`,
  ];
  return {
    result: findingsFail || !complete ? 'NEEDS-WORK' : deferrals > 0 ? 'DEFERRED-TO-UAT' : 'PASS',
    rationale: reasons.filter(Boolean).join(' '),
    complete,
    assessment: assess(blocks, nits.length, complete),
    findings_fail: findingsFail,
  };
}

function assess(blocks: number, nits: number, complete: boolean): Verdict['assessment'] {
  if (blocks > 0) return 'Incorrect';
  if (!complete) return 'Unable to verify';
  return nits > 0 ? 'Correct with non-blocking issues' : 'Correct';
}
