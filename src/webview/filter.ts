import type { Finding } from '../findings/finding';

/** An empty part lets everything through. */
export interface Filter {
  text: string;
  severity: string;
  lens: string;
}

export const NO_FILTER: Filter = { text: '', severity: '', lens: '' };

export function isFiltering({ text, severity, lens }: Filter): boolean {
  return Boolean(text.trim() || severity || lens);
}

export function lensesOf(finding: Finding): string[] {
  return [finding.lens_id, ...(finding.also_flagged_by ?? [])];
}

export function matches(finding: Finding, { text, severity, lens }: Filter): boolean {
  if (severity && finding.severity !== severity) return false;
  if (lens && !lensesOf(finding).includes(lens)) return false;
  const content = searchableText(finding).toLowerCase();
  const terms = text.toLowerCase().split(/\s+/);
  return terms.every((term) => content.includes(term));
}

function searchableText(finding: Finding): string {
  const evidence = [...finding.related, ...(finding.verification?.evidence ?? [])];
  return [
    finding.title,
    finding.file_line,
    finding.rationale,
    finding.excerpt,
    finding.code,
    finding.scenario,
    finding.expected,
    finding.actual,
    finding.root_cause,
    finding.reason,
    finding.anti_pattern,
    finding.also_flagged_by_linter,
    finding.verification?.explanation,
    finding.fix.description,
    finding.fix.edit?.replacement,
    ...lensesOf(finding),
    ...evidence.flatMap(({ file_line, excerpt }) => [file_line, excerpt]),
  ].join('\n');
}
