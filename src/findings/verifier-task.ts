import { joinSections, section } from '../context/material';
import { ownerOfTag, type Catalog } from '../lenses/catalog';
import { renderExhibit, type Exhibit } from '../lenses/exhibit';
import type { Issue } from './candidate';
import type { Finding } from './finding';

const MUST_QUOTE = {
  quote: 'Its quote was not found in the file. To confirm it, quote the changed code that is at fault.',
  cause:
    'It points at code that the change does not touch. To confirm it, quote the changed code that causes it.',
};

const CARRIED =
  'An earlier review found it in code that is not committed yet. Judge whether it still holds, even if this diff does not show that code.';

export function verifierTask(issues: Issue[], catalog: Catalog, brief?: string): string {
  const tags = issues
    .map(({ finding }) => finding.anti_pattern ?? '')
    .filter((tag) => ownerOfTag(tag, catalog));
  const patterns = catalog.patterns
    .filter(({ id }) => tags.includes(id))
    .map(({ id, body }) => `### The pattern ${id}\n\n${body}`);
  const exhibits = exhibitsOf(issues).map(renderExhibit);
  return joinSections(
    `<task>\n${catalog.prompts.verify}`,
    ...patterns,
    exhibits.length > 0 && joinSections(catalog.prompts.verifyRuntime, ...exhibits),
    brief,
    ...issues.map(candidateBlock),
    '</task>',
  );
}

export function exhibitsOf(issues: Issue[]): Exhibit[] {
  return [...new Set(issues.flatMap(({ exhibits = [] }) => exhibits))];
}

function candidateBlock({ finding, claims, lacks }: Issue): string {
  return [
    `<candidate id="${finding.id}" severity="${finding.severity}">`,
    ...(lacks ? [MUST_QUOTE[lacks]] : []),
    ...(finding.source === 'carried' ? [CARRIED] : []),
    ...claims.map((claim) => section('claim', describeClaim(claim))),
    '</candidate>',
  ].join('\n');
}

export function describeClaim(claim: Finding): string {
  const fields = {
    title: claim.title,
    place: claim.file_line + (claim.side === 'old' ? ' (removed code)' : ''),
    quote: claim.excerpt,
    rationale: claim.rationale,
    'root cause': claim.root_cause,
    scenario: claim.scenario,
    expected: claim.expected,
    actual: claim.actual,
    observed: claim.observed?.map(({ source, excerpt }) => `${source}: ${excerpt}`).join('\n'),
    pattern: claim.anti_pattern,
    related: claim.related.map(({ file_line, excerpt }) => `${file_line}: ${excerpt}`).join('\n'),
  };
  return Object.entries(fields)
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}: ${value}`)
    .join('\n');
}
