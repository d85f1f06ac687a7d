import { distance, parsePlace } from '../base/place';
import type { LintResult } from '../context/linters/lint-report';
import type { Issue } from './candidate';

/** Credits the linter that flags the same lines. A Nit then has nothing to add; a Block stays a Block. */
export function withLinterOverlap(issue: Issue, lint: LintResult[]): Issue {
  const { finding } = issue;
  if (finding.status !== 'open' || finding.kind === 'absence' || finding.source === 'linter') return issue;
  const place = parsePlace(finding.file_line);
  const result = lint.find(({ file, line }) => distance(place, { file, start: line, end: line }) === 0);
  if (!result) return issue;
  const { tool, rule } = result;
  const cited = finding.severity === 'Nit' && {
    severity: 'FYI' as const,
    rationale: `Cited-by-linter: ${tool} ${rule}: ${finding.rationale}`,
  };
  return { ...issue, finding: { ...finding, also_flagged_by_linter: `${tool}: ${rule}`, ...cited } };
}
