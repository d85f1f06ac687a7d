import type { Severity } from '../base/severity';
import type { Finding } from '../findings/finding';
import { bySeverity } from '../findings/order';
import type { Audit } from './audit';

// What every view says about an audit record. The panel imports this, so it must not need Node.

/** The findings that count, most severe first. */
export function openFindings(audit: Audit, severity?: Severity): Finding[] {
  return audit.lens_verdicts
    .flatMap((lens) => lens.findings)
    .filter((finding) => finding.status === 'open' && (!severity || finding.severity === severity))
    .sort(bySeverity);
}

/** Every candidate, whatever became of it. */
export function allFindings(audit: Audit): Finding[] {
  return [...audit.lens_verdicts.flatMap((lens) => lens.findings), ...audit.set_aside];
}

export function headline(audit: Audit): string {
  const { result } = audit.aggregated_verdict;
  return result === 'NEEDS-WORK' && audit.deferred_uat_items.length > 0
    ? `${result} + DEFERRED-TO-UAT`
    : result;
}

/** An unfinished review with no Block is not a fault in the user's code, so the editor names it apart. */
export function isOnlyIncomplete(audit: Audit): boolean {
  return !audit.aggregated_verdict.complete && openFindings(audit, 'Block').length === 0;
}

/** What became of the candidates. The parts after `candidates` add up to it. */
export function funnel(audit: Audit): Record<'candidates' | Finding['status'], number> {
  const findings = allFindings(audit);
  const counts = {
    candidates: findings.length,
    duplicate: 0,
    unverified: 0,
    rejected: 0,
    dismissed: 0,
    open: 0,
  };
  for (const { status } of findings) counts[status]++;
  return counts;
}

export function formatCost({ cost_usd: cost }: Audit['usage']): string {
  if (cost === null) return 'cost unknown';
  if (cost === 0) return 'no cost';
  return cost < 0.01 ? 'under $0.01' : `about $${cost.toFixed(2)}`;
}

export function formatDuration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds >= 60) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${seconds < 10 ? (ms / 1000).toFixed(1) : seconds} s`;
}
