import '../base/zod';
import * as z from 'zod';
import { plural } from '../base/text';
import { FAILURE_REASONS } from '../model/failure';
import { findingSchema, type Finding } from './finding';

export const lensVerdictSchema = z.object({
  lens_id: z.string(),
  model_tier: z.string(),
  authority: z.string(),
  coverage_claim: z.string(),
  findings: z.array(findingSchema).describe('Open findings, and duplicates as FYI.'),
  overall_verdict: z.enum(['PASS', 'NEEDS-WORK', 'NO-EVIDENCE', 'FAILED', 'SKIPPED', 'NEEDS-CLARIFICATION']),
  failure_reason: z.enum(FAILURE_REASONS).optional(),
});
export type LensVerdict = z.infer<typeof lensVerdictSchema>;

export const gapSchema = z.object({
  kind: z.enum(['no_model', 'lens', 'unreviewed', 'undecided_block', 'runtime', 'login_gate']),
  message: z.string().describe('The cause and its remedy.'),
  finding_id: z.string().optional(),
});
export type Gap = z.infer<typeof gapSchema>;

export const aggregatedVerdictSchema = z.object({
  result: z.enum(['PASS', 'NEEDS-WORK', 'DEFERRED-TO-UAT']),
  rationale: z.string(),
  complete: z.boolean(),
  assessment: z.enum(['Incorrect', 'Unable to verify', 'Correct with non-blocking issues', 'Correct']),
  findings_fail: z.boolean().describe('The findings alone fail the gate, whether or not there is a gap.'),
});
export type AggregatedVerdict = z.infer<typeof aggregatedVerdictSchema>;

/** Lenses whose Nits are matters of taste, and so never add up to NEEDS-WORK. */
const ADVISORY_LENSES = ['style', 'maintainability'];

export function undecidedBlockGap({ id, file_line, title, reason }: Finding): Gap {
  const message = `A possible Block at ${file_line} is undecided: "${title}". ${reason} Retry, or check it yourself and dismiss it.`;
  return { kind: 'undecided_block', message, finding_id: id };
}

/** Such a lens makes the review incomplete. */
export function isUnfinished({ overall_verdict }: Pick<LensVerdict, 'overall_verdict'>): boolean {
  return ['FAILED', 'NO-EVIDENCE', 'NEEDS-CLARIFICATION'].includes(overall_verdict);
}

/** Whether a finding is listed under its lens. The others are set aside. */
export function isListed({ status }: Finding): boolean {
  return status === 'open' || status === 'duplicate';
}

export function lensResult(findings: Finding[]): 'PASS' | 'NEEDS-WORK' {
  return findings.some(({ status, severity }) => status === 'open' && severity !== 'FYI')
    ? 'NEEDS-WORK'
    : 'PASS';
}

export function reachVerdict(
  findings: Finding[],
  gaps: Gap[],
  deferrals: number,
  nitThreshold: number,
): AggregatedVerdict {
  const open = findings.filter(({ status }) => status === 'open');
  const blocks = open.filter(({ severity }) => severity === 'Block').length;
  const nits = open.filter(({ severity }) => severity === 'Nit');
  const counted = nits.filter(
    (nit) => nit.confidence === 'verified' && !ADVISORY_LENSES.includes(nit.lens_id),
  ).length;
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
        : 'No Block or Nit was found.'),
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

function assess(blocks: number, nits: number, complete: boolean): AggregatedVerdict['assessment'] {
  if (blocks > 0) return 'Incorrect';
  if (!complete) return 'Unable to verify';
  return nits > 0 ? 'Correct with non-blocking issues' : 'Correct';
}
