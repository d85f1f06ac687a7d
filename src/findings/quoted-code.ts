import type { Finding } from './finding';

/** The text that a finding is about: its whole lines, or its excerpt where that was removed or never placed. */
export function quotedCode({ side, code, excerpt }: Finding): string {
  return side === 'old' ? excerpt : code || excerpt;
}
