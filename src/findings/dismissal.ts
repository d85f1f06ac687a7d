import '../base/zod';
import * as z from 'zod';
import { distance, parsePlace } from '../base/place';
import { CATEGORIES, isMoreSevere, SEVERITIES } from '../base/severity';
import { isAlive, type Issue } from './candidate';
import type { Finding } from './finding';
import { quotedCode } from './quoted-code';
import type { Sources } from './quotes';
import { shareHalfTheirWords } from './similarity';

export const dismissalSchema = z.looseObject({
  id: z.string().describe('The id of the finding that was dismissed.'),
  file: z.string(),
  code: z.string().describe('The dismissal lapses when this is no longer in the file.'),
  surroundings: z.string().optional().describe('Says which one, where the code occurs more than once.'),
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
  const { id, severity, category, lens_id, anti_pattern, title, surroundings } = finding;
  return {
    id,
    file: parsePlace(finding.file_line).file,
    code: quotedCode(finding),
    surroundings,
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
  if (dismissal.file !== place.file && dismissal.file !== sources.changeOf(place.file)?.oldPath) return false;
  // Where one line has had two problems, or an absence has no line of its own, only the words tell them apart.
  const needsWords =
    `${dismissal.id}${finding.id}`.includes('-') ||
    (finding.kind === 'absence' && dismissal.id !== finding.id);
  if (needsWords && !shareHalfTheirWords(dismissal.title, finding.title)) return false;

  const occurrences = sources
    .occurrences(place.file, dismissal.code)
    .filter(({ side }) => side === finding.side);
  if (occurrences.length === 0) return dismissal.id === finding.id && finding.code === '';
  const here = occurrences.find((found) => distance(found.place, place) === 0);
  return (
    here !== undefined &&
    (occurrences.length === 1 || sources.surroundingsOf(here.place) === dismissal.surroundings)
  );
}

function isSameKind(dismissal: Dismissal, finding: Finding): boolean {
  // Redacted, every secret's line reads the same. Its title holds a digest of the value.
  if (finding.source === 'detector' && finding.category === 'security')
    return dismissal.title === finding.title;
  if (dismissal.anti_pattern && finding.anti_pattern) {
    return (
      dismissal.anti_pattern === finding.anti_pattern || shareHalfTheirWords(dismissal.title, finding.title)
    );
  }
  if (dismissal.category !== 'other' && dismissal.category === finding.category) return true;
  // A model may file one problem under another category the next time, but never a security defect.
  const isSameLens = [finding.lens_id, ...(finding.also_flagged_by ?? [])].includes(dismissal.lens_id);
  if (dismissal.category === finding.category)
    return isSameLens || shareHalfTheirWords(dismissal.title, finding.title);
  return finding.category !== 'security' && shareHalfTheirWords(dismissal.title, finding.title);
}
