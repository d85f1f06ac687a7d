import { IMPACTS, SEVERITIES } from '../base/severity';
import { compareText } from '../base/text';
import type { Finding } from './finding';

/** Most severe first, then by impact. Among equals, what more lenses found comes first. */
export function bySeverity(a: Finding, b: Finding): number {
  return (
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    IMPACTS.indexOf(a.impact) - IMPACTS.indexOf(b.impact) ||
    b.alsoBy.length - a.alsoBy.length ||
    compareText(a.place.file, b.place.file) ||
    a.place.start - b.place.start ||
    compareText(a.id, b.id)
  );
}
