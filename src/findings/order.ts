import { parsePlace } from '../base/place';
import { IMPACTS, SEVERITIES } from '../base/severity';
import { compareText } from '../base/text';
import type { Finding } from './finding';

/** Most severe first, then by impact and place. */
export function bySeverity(a: Finding, b: Finding): number {
  const [first, second] = [parsePlace(a.file_line), parsePlace(b.file_line)];
  return (
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    IMPACTS.indexOf(a.impact) - IMPACTS.indexOf(b.impact) ||
    compareText(first.file, second.file) ||
    first.start - second.start ||
    compareText(a.id, b.id)
  );
}
