import { SEVERITIES, type Severity } from '../base/severity';
import type { Finding, Proof } from '../findings/finding';
import type { Audit } from '../report/audit';
import { isOnlyIncomplete, openFindings } from '../report/summary';

// The icons and words that the panel, the views and the status bar share.

export type Tone = 'error' | 'warning' | 'info' | 'success' | 'quiet';

/** A codicon and its colour. */
export interface Look {
  icon: string;
  tone?: Tone;
}

export const SEVERITY_LOOKS: Record<Severity, Look> = {
  Block: { icon: 'error', tone: 'error' },
  Nit: { icon: 'warning', tone: 'warning' },
  FYI: { icon: 'info', tone: 'info' },
};

export function verdictLook(audit: Audit): Look & { title: string } {
  if (isOnlyIncomplete(audit)) return { title: 'Incomplete', icon: 'color-mode', tone: 'quiet' };
  const { result } = audit.aggregated_verdict;
  if (result === 'PASS') return { title: 'Pass', icon: 'pass', tone: 'success' };
  if (result === 'DEFERRED-TO-UAT') return { title: 'Deferred to UAT', icon: 'checklist', tone: 'info' };
  return {
    title: audit.deferred_uat_items.length > 0 ? 'Needs work + deferred to UAT' : 'Needs work',
    ...SEVERITY_LOOKS[openFindings(audit, 'Block').length > 0 ? 'Block' : 'Nit'],
  };
}

/** A v3 file records no scope, run, impact or confidence, so none is shown for it. */
export function isV3(audit: Audit): boolean {
  return audit.scope.fingerprint === '';
}

/** Such as "1 Block, 2 Nit". Empty when nothing is open. */
export function countsInWords(audit: Audit): string {
  return SEVERITIES.flatMap((severity) => {
    const { length } = openFindings(audit, severity);
    return length > 0 ? `${length} ${severity}` : [];
  }).join(', ');
}

/** How an open finding stands to the review before. */
export function noveltyOf({ id, status }: Finding, { comparison }: Audit): 'new' | 'persisting' | undefined {
  if (status !== 'open') return undefined;
  return (['new', 'persisting'] as const).find((novelty) => comparison?.[novelty].includes(id));
}

export const PROOF_LOOKS: Record<Proof['result'], Look & { title: string }> = {
  reproduced: { title: 'Reproduced', icon: 'beaker', tone: 'error' },
  not_reproduced: { title: 'Not reproduced', icon: 'beaker', tone: 'quiet' },
  inconclusive: { title: 'Inconclusive', icon: 'question', tone: 'warning' },
};
