import { formatPlace } from '../base/place';
import { joinSections, section } from '../context/material';
import type { Catalog } from '../lenses/catalog';
import { renderExhibit, type Exhibit } from '../lenses/exhibit';
import type { Claim } from './claim';
import { awaited, membersOf, reasonOf, type Finding } from './finding';

const MUST_QUOTE = {
  quote: 'Its quote was not found in the file. To confirm it, quote the changed code that is at fault.',
  cause:
    'It points at code that the change does not touch. To confirm it, quote the changed code that causes it.',
};

const CARRIED =
  'An earlier review of this same work found it, so it is not an old problem, even if this diff does not show its code. The code may have been edited since: judge whether it holds as the code is now. If it has been fixed, reject it and quote the fix.';

const RIVALS =
  'Earlier reviews found the problems below at this code. If every claim of this candidate is one of them in other words, so that fixing that one would fix this, give its finding id in `same_as`. For another problem on the same lines, leave `same_as` empty. Rule on the candidate either way.';

export function verifierTask(
  findings: Finding[],
  catalog: Catalog,
  rivalsOf: (finding: Finding) => Finding[],
  brief?: string,
): string {
  const patterns = catalog.patterns
    .filter(({ id }) => findings.some(({ pattern }) => pattern === id))
    .map(({ id, body }) => `### The pattern ${id}\n\n${body}`);
  const exhibits = exhibitsOf(findings).map(renderExhibit);
  return joinSections(
    `<task>\n${catalog.prompts.verify}`,
    ...patterns,
    exhibits.length > 0 && joinSections(catalog.prompts.verifyRuntime, ...exhibits),
    brief,
    ...findings.map((finding) => candidateBlock(finding, rivalsOf(finding))),
    '</task>',
  );
}

export function exhibitsOf(findings: Finding[]): Exhibit[] {
  return [...new Set(findings.flatMap(membersOf).flatMap(({ finder }) => finder.exhibit ?? []))];
}

function candidateBlock(finding: Finding, rivals: Finding[]): string {
  const awaits = awaited(finding);
  return [
    `<candidate id="${finding.id}" severity="${finding.severity}">`,
    ...(awaits ? [MUST_QUOTE[awaits]] : []),
    ...(finding.finder.carried === 'verify' ? [CARRIED] : []),
    ...membersOf(finding).map((claim) => section('claim', describeClaim(claim))),
    ...(rivals.length > 0 ? [RIVALS] : []),
    ...rivals.map((rival) => {
      const { id, title, place, rationale, status } = rival;
      const dismissed = status.is === 'dismissed' ? reasonOf(rival) : undefined;
      return section(
        'earlier',
        rows({
          'finding id': id,
          title,
          place: formatPlace(place),
          rationale,
          'dismissed because': dismissed,
        }),
      );
    }),
    '</candidate>',
  ].join('\n');
}

export function describeClaim({
  title,
  place,
  quote,
  rationale,
  details,
  observed,
  pattern,
  related,
}: Claim): string {
  return rows({
    title,
    place: formatPlace(place) + (quote.side === 'old' ? ' (removed code)' : ''),
    quote: quote.excerpt,
    rationale,
    'root cause': details.rootCause,
    scenario: details.scenario,
    expected: details.expected,
    actual: details.actual,
    observed: observed?.map(({ source, excerpt }) => `${source}: ${excerpt}`).join('\n'),
    pattern,
    related: related.map((evidence) => `${formatPlace(evidence.place)}: ${evidence.excerpt}`).join('\n'),
  });
}

function rows(fields: Record<string, string | undefined>): string {
  return Object.entries(fields)
    .flatMap(([name, value]) => (value ? `${name}: ${value}` : []))
    .join('\n');
}
