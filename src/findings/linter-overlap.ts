import { distance } from '../base/place';
import type { LintResult } from '../context/linters/lint-report';
import { isOpen, type Finding } from './finding';

/** Credits the linter that flags the same lines. A Nit then has nothing to add; a Block stays a Block. */
export function withLinterOverlap(finding: Finding, lint: LintResult[]): Finding {
  if (!isOpen(finding) || finding.kind === 'absence' || finding.finder.source === 'linter') return finding;
  const result = lint.find(
    ({ file, line }) => distance(finding.place, { file, start: line, end: line }) === 0,
  );
  if (!result) return finding;
  const { tool, rule } = result;
  const cited = finding.severity === 'Nit' && {
    severity: 'FYI' as const,
    rationale: `Cited-by-linter: ${tool} ${rule}: ${finding.rationale}`,
  };
  return { ...finding, linter: `${tool}: ${rule}`, ...cited };
}
