import '../base/zod';
import * as z from 'zod';
import { distance, parsePlace } from '../base/place';
import { CATEGORIES, isMoreSevere, SEVERITIES } from '../base/severity';
import { isAlive, type Issue } from './candidate';
import type { Finding } from './finding';
import type { Sources } from './quotes';
import { shareHalfTheirWords } from './similarity';

export const dismissalSchema = z.looseObject({
  id: z.string().describe('The id of the finding that was dismissed.'),
  file: z.string(),
  code: z.string().describe('The dismissal lapses when this is no longer in the file.'),
  severity: z.enum(SEVERITIES).describe('It covers nothing more severe.'),
  category: z.enum(CATEGORIES),
  lens_id: z.string(),
  anti_pattern: z.string().optional(),
  title: z.string(),
  reason: z.string().default(''),
  dismissed_at: z.string().default(''),
});
export type Dismissal = z.infer<typeof dismissalSchema>;

export function dismissalOf(finding: Finding, reason: string): Dismissal {
  const { id, severity, category, lens_id, anti_pattern, title } = finding;
  const code = finding.side === 'old' ? finding.excerpt : finding.code || finding.excerpt;
  return {
    id,
    file: parsePlace(finding.file_line).file,
    code,
    severity,
    category,
    lens_id,
    anti_pattern,
    title,
    reason,
    dismissed_at: new Date().toISOString(),
  };
}

export function dismissed(finding: Finding, { id, reason }: Dismissal): Finding {
  return { ...finding, status: 'dismissed', dismissed_by: id, reason: reason || 'No reason was given.' };
}

/** Sets aside each issue that a dismissal covers, however it is worded now and wherever its code has moved. */
export function withDismissals(issues: Issue[], dismissals: Dismissal[], sources: Sources): Issue[] {
  return issues.map((issue) => {
    const { finding } = issue;
    const mayCount = isAlive(issue) || finding.status === 'unverified';
    const dismissal = mayCount && dismissals.find((one) => covers(one, finding, sources));
    return dismissal ? { ...issue, finding: dismissed(finding, dismissal) } : issue;
  });
}

function covers(dismissal: Dismissal, finding: Finding, sources: Sources): boolean {
  const place = parsePlace(finding.file_line);
  if (isMoreSevere(finding.severity, dismissal.severity) || !isSameKind(dismissal, finding)) return false;
  if (sources.resolve(dismissal.file) !== place.file && dismissal.file !== place.file) return false;
  const isSameId = dismissal.id.split('-')[0] === finding.id.split('-')[0];
  // An id holds the code and which occurrence of it, but not the wording, so twins on one line need their titles.
  if (isSameId && (dismissal.id === finding.id || shareHalfTheirWords(dismissal.title, finding.title)))
    return true;
  const occurrences = sources
    .occurrences(place.file, dismissal.code)
    .filter(({ side }) => side === finding.side);
  const isItsOnlyPlace =
    occurrences.length === 1 && occurrences.every((found) => distance(found.place, place) === 0);
  return (
    isItsOnlyPlace &&
    !isSameId &&
    (finding.kind === 'code' || shareHalfTheirWords(dismissal.title, finding.title))
  );
}

function isSameKind(dismissal: Dismissal, finding: Finding): boolean {
  if (dismissal.anti_pattern && finding.anti_pattern) return dismissal.anti_pattern === finding.anti_pattern;
  if (dismissal.category !== 'other' && dismissal.category === finding.category) return true;
  // A model may file one problem under another category the next time, but never a security defect.
  const isSameLens = [finding.lens_id, ...(finding.also_flagged_by ?? [])].includes(dismissal.lens_id);
  if (dismissal.category === finding.category)
    return isSameLens || shareHalfTheirWords(dismissal.title, finding.title);
  return finding.category !== 'security' && shareHalfTheirWords(dismissal.title, finding.title);
}
