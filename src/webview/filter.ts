import { formatPlace } from '../base/place';
import { evidenceFor, reasonOf, type Finding } from '../findings/finding';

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
  return [finding.finder.lens, ...finding.alsoBy];
}

export function matches(finding: Finding, { text, severity, lens }: Filter): boolean {
  if (severity && finding.severity !== severity) return false;
  if (lens && !lensesOf(finding).includes(lens)) return false;
  const content = searchableText(finding).toLowerCase();
  const terms = text.toLowerCase().split(/\s+/);
  return terms.every((term) => content.includes(term));
}

function searchableText(finding: Finding): string {
  const { title, rationale, place, quote, details, pattern, linter, ruling, fix } = finding;
  return [
    ...[title, rationale, formatPlace(place), quote.excerpt, quote.code, ...Object.values(details)],
    ...[reasonOf(finding), pattern, linter, ruling?.explanation, fix.description, fix.edit?.replacement],
    ...lensesOf(finding),
    ...evidenceFor(finding).flatMap((one) => [formatPlace(one.place), one.excerpt]),
  ].join('\n');
}
