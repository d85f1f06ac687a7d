import { addedLines, type Change } from '../change/change';
import { isTest } from '../change/file-kinds';
import type { LintResult } from '../context/linters/lint-report';
import { claimOf, type Claim } from '../findings/claim';
import type { Found, Search } from './finder';

export function linters({ lint, context }: Search): Partial<Found> {
  return {
    claims: claimsOf(lint?.results ?? [], context.change),
    limitations: lint?.toolsSkipped.map(({ tool, reason }) => `${tool} was skipped: ${reason}`),
  };
}

/** Each linter result on a changed line, as an FYI. */
function claimsOf(results: LintResult[], change: Change): Claim[] {
  const added = new Map(
    change.files.map((file) => [file.path, new Map(addedLines(file).map(({ line, text }) => [line, text]))]),
  );
  return results.flatMap(({ tool, rule, file, line, message, style }) => {
    const excerpt = added.get(file)?.get(line);
    if (excerpt === undefined) return [];
    return claimOf({
      finder: {
        lens: style ? 'style' : isTest(file) ? 'test-quality' : 'bugs',
        source: 'linter',
        certain: true,
      },
      place: { file, start: line, end: line },
      excerpt,
      severity: 'FYI',
      impact: 'low',
      title: `${tool} ${rule}: ${message}`,
      rationale: `Already-flagged by ${tool} ${rule}: ${message}`,
      category: style ? 'style' : 'other',
    });
  });
}
