import type { Audit } from '../report/audit';
import { openFindings } from '../report/summary';
import type { Options } from './options';

export const EXIT = { pass: 0, findings: 1, badInput: 2, incomplete: 3, interrupted: 130 };

export function exitCodeOf(audit: Audit, failOn: Options['failOn']): number {
  if (failOn === 'never') return EXIT.pass;
  if (failOn === 'block') return openFindings(audit, 'Block').length > 0 ? EXIT.findings : EXIT.pass;
  const { findings_fail, complete } = audit.aggregated_verdict;
  return findings_fail ? EXIT.findings : complete ? EXIT.pass : EXIT.incomplete;
}
