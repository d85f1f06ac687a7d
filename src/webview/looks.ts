import { SEVERITIES, type Severity } from '../base/severity';
import type { Proof } from '../findings/finding';
import { verdictInWords } from '../report/in-words';
import { isOnlyIncomplete, openFindings, type Review } from '../report/review';
import type { Ending } from './messages';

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

export function verdictLook(review: Review): Look & { title: string } {
  const title = verdictInWords(review);
  if (isOnlyIncomplete(review)) return { title, icon: 'color-mode', tone: 'quiet' };
  const { result } = review.verdict;
  if (result === 'PASS') return { title, icon: 'pass', tone: 'success' };
  if (result === 'DEFERRED-TO-UAT') return { title, icon: 'checklist', tone: 'info' };
  return {
    title,
    ...SEVERITY_LOOKS[openFindings(review, 'Block').length > 0 ? 'Block' : 'Nit'],
  };
}

/** A v3 file records no scope, run, impact or confidence, so none is shown for it. */
export function isV3(review: Review): boolean {
  return review.scope.fingerprint === '';
}

/** Such as "1 Block, 2 Nit". Empty when nothing is open. */
export function countsInWords(review: Review): string {
  return SEVERITIES.flatMap((severity) => {
    const { length } = openFindings(review, severity);
    return length > 0 ? `${length} ${severity}` : [];
  }).join(', ');
}

export const ENDING_LOOKS: Record<Ending['ended'], Look & { title: string }> = {
  cancelled: { title: 'Cancelled', icon: 'circle-slash', tone: 'quiet' },
  failed: { title: 'Failed', icon: 'debug-disconnect', tone: 'warning' },
};

export const PROOF_LOOKS: Record<Proof['result'], Look & { title: string }> = {
  reproduced: { title: 'Reproduced', icon: 'beaker', tone: 'error' },
  not_reproduced: { title: 'Not reproduced', icon: 'beaker', tone: 'quiet' },
  inconclusive: { title: 'Inconclusive', icon: 'question', tone: 'warning' },
};
