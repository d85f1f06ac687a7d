import { isMoreSevere } from '../base/severity';
import { dismissed, type Dismissal } from '../findings/dismissal';
import type { Finding } from '../findings/finding';
import { isListed, lensResult, reachVerdict, undecidedBlockGap } from '../findings/verdict';
import type { Audit } from './audit';
import { allFindings } from './summary';

/** A stored review as it stands under today's dismissals. The file itself is a trail, and is never rewritten. */
export function asDismissed(audit: Audit, dismissals: Dismissal[]): Audit {
  const before = allFindings(audit);
  const ruled = before.map((finding) => (finding.duplicate_of ? finding : ruleOn(finding, dismissals)));
  if (ruled.every((finding, i) => finding === before[i])) return audit;

  const changed = new Map(
    ruled.filter((finding, i) => finding !== before[i]).map((finding) => [finding.id, finding]),
  );
  const findings = ruled.map((finding): Finding => {
    const { status, reason } = changed.get(finding.duplicate_of ?? '') ?? {};
    return status ? { ...finding, status: status === 'open' ? 'duplicate' : status, reason } : finding;
  });
  const gaps = [
    ...audit.gaps.filter(({ finding_id }) => !changed.has(finding_id ?? '')),
    ...[...changed.values()]
      .filter(
        ({ status, severity, source }) =>
          status === 'unverified' && severity === 'Block' && source !== 'detector',
      )
      .map(undecidedBlockGap),
  ];
  return {
    ...audit,
    gaps,
    lens_verdicts: audit.lens_verdicts.map((lens) => {
      const own = findings.filter((finding) => finding.lens_id === lens.lens_id && isListed(finding));
      const answered = lens.overall_verdict === 'PASS' || lens.overall_verdict === 'NEEDS-WORK';
      return { ...lens, findings: own, overall_verdict: answered ? lensResult(own) : lens.overall_verdict };
    }),
    set_aside: findings.filter((finding) => !isListed(finding)),
    aggregated_verdict: reachVerdict(findings, gaps, audit.deferred_uat_items.length, audit.nit_threshold),
  };
}

function ruleOn(finding: Finding, dismissals: Dismissal[]): Finding {
  const dismissal = dismissals.find(
    ({ id, title, severity }) =>
      ((id === finding.id && title === finding.title) || id === finding.dismissed_by) &&
      !isMoreSevere(finding.severity, severity),
  );
  if (finding.status === 'rejected' || Boolean(dismissal) === (finding.status === 'dismissed'))
    return finding;
  if (dismissal) return dismissed(finding, dismissal);
  // A finding that was dismissed before its review never met a verifier.
  const stands = finding.confidence === 'verified' || (finding.severity === 'FYI' && finding.code !== '');
  return {
    ...finding,
    dismissed_by: undefined,
    status: stands ? 'open' : 'unverified',
    reason: stands ? undefined : 'It was dismissed when this review ran, so no verifier saw it.',
  };
}
