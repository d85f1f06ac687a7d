import { minBy } from '../base/collections';
import { distance, formatPlace, type Place } from '../base/place';
import { atMost, SEVERITIES } from '../base/severity';
import { REDACTED } from '../base/text';
import { changedPlaces } from '../change/change';
import type { Exhibit } from '../lenses/exhibit';
import type { Claim } from '../lenses/reply';
import type { Candidate, Raised } from './candidate';
import type { Finding } from './finding';
import { observe } from './observed';
import { evidenceOf, squash, type Located, type Sources } from './quotes';

export interface GateFacts {
  sources: Sources;
  /** The intent and the plan step, which a finding about an absence may quote. */
  requirements: string;
  isKnownTag: (tag: string) => boolean;
}

/** Checks a claim's quote against the code, and places the finding on it. */
export function quoteGate(raised: Raised, facts: GateFacts): Candidate {
  if (raised.exhibit) return gateWithExhibit(raised, raised.exhibit, facts);
  const { partition, tier, ceiling, proven } = raised;
  const gated = judge(
    { finding: findingOf(raised, facts), partition, tier, ceiling, proven, occurrence: 0 },
    raised,
    facts,
  );
  return raised.setAside ? { ...unverified(gated, raised.setAside), lacks: undefined } : gated;
}

/** A runtime lens must quote its evidence as well as the code. */
function gateWithExhibit(raised: Raised, exhibit: Exhibit, facts: GateFacts): Candidate {
  const { claim, observed } = observe(raised.claim, exhibit, facts.sources);
  const gated = quoteGate({ ...raised, claim, exhibit: undefined }, facts);
  if (observed.length > 0) return { ...gated, exhibits: [exhibit], finding: { ...gated.finding, observed } };
  return {
    ...unverified(gated, 'It quotes nothing that the running app showed.', 'not_found'),
    lacks: undefined,
  };
}

function judge(
  candidate: Candidate,
  { claim, uncommitted }: Raised,
  { sources, requirements }: GateFacts,
): Candidate {
  const path = sources.resolve(claim.file);
  const quote = squash(claim.excerpt);
  const quotesRequirement = claim.kind === 'absence' && quote !== '' && squash(requirements).includes(quote);
  if (quotesRequirement)
    return placeAbsence(
      candidate,
      { file: path ?? '', start: claim.start_line, end: claim.start_line },
      sources,
    );
  if (path === undefined)
    return unverified(
      candidate,
      claim.file ? 'It names a file that is not in the snapshot.' : 'It names no file.',
      'no_location',
    );

  const isChanged = sources.changeOf(path) !== undefined;
  const cited = {
    file: path,
    start: Math.max(1, claim.start_line),
    end: Math.max(1, claim.start_line, claim.end_line),
  };
  const atCited = { ...candidate, finding: { ...candidate.finding, file_line: formatPlace(cited) } };
  const located = quote ? sources.locate(claim) : withoutExcerpt(claim, cited, sources);
  if (!located && !quote)
    return unverified(atCited, 'It gives neither a quote nor a line of the file.', 'no_location');
  if (!located) {
    const lost = unverified(atCited, 'The quoted code is not in the file.', 'not_found');
    return candidate.finding.severity === 'Block' && isChanged ? { ...lost, lacks: 'quote' } : lost;
  }

  let placed = placeAt(candidate, located, sources);
  placed.finding.snippet_check = distance(located.place, cited) === 0 ? 'matched' : 'moved';
  placed.finding.fix = { ...placed.finding.fix, edit: editOf(claim, cited, located, sources) };
  if (!quote) placed = oneTierDown(placed);
  if (placed.finding.status !== 'open' || located.inChange || candidate.proven || uncommitted) return placed;
  if (claim.kind === 'absence' && isChanged) return placeAbsence(placed, located.place, sources);
  if (sources.check(claim.related).some(({ inChange }) => inChange)) return placed;
  const outside = unverified(
    placed,
    'The change does not touch the quoted code, and nothing shows that it causes this.',
    'outside_change',
  );
  return placed.finding.severity === 'FYI' ? outside : { ...outside, lacks: 'cause' };
}

/** The candidate, moved to a quote that was found. */
export function placeAt<T extends Candidate>(
  candidate: T,
  { place, side, excerpt, occurrence }: Located,
  sources: Sources,
): T {
  const finding = {
    ...candidate.finding,
    file_line: formatPlace(place),
    side,
    excerpt,
    code: sources.codeAt(place),
    surroundings: sources.surroundingsOf(place),
  };
  return { ...candidate, occurrence, finding };
}

function withoutExcerpt({ start_line: line }: Claim, cited: Place, sources: Sources): Located | undefined {
  const { length } = sources.linesOf(cited.file);
  if (line < 1 || line > length) return undefined;
  const place = { ...cited, end: Math.min(cited.end, length) };
  return { place, side: 'new', excerpt: '', occurrence: 0, inChange: sources.touchesChange(place) };
}

function oneTierDown(candidate: Candidate): Candidate {
  const severity = SEVERITIES[SEVERITIES.indexOf(candidate.finding.severity) + 1];
  if (!severity) return unverified(candidate, 'It quotes no code.', 'no_excerpt');
  const notes = [
    ...candidate.finding.notes,
    `Lowered from ${candidate.finding.severity}, because it quotes no code.`,
  ];
  return {
    ...candidate,
    ceiling: severity,
    finding: { ...candidate.finding, severity, notes, snippet_check: 'no_excerpt' },
  };
}

function placeAbsence(candidate: Candidate, near: Place, sources: Sources): Candidate {
  const file = sources.changeOf(near.file) ?? sources.files[0];
  const hunk = file && minBy(changedPlaces(file), (place) => distance(place, near));
  if (!hunk) return unverified(candidate, 'There is no changed line to place it on.', 'no_location');
  const line = hunk.file === near.file ? Math.min(Math.max(near.start, hunk.start), hunk.end) : hunk.start;
  const place = { file: hunk.file, start: line, end: line };
  const finding = {
    ...candidate.finding,
    file_line: formatPlace(place),
    code: sources.codeAt(place),
    surroundings: sources.surroundingsOf(place),
    snippet_check: 'matched' as const,
  };
  return { ...candidate, finding };
}

/** A replacement is for the cited lines. It is kept only where those can be told for sure. */
function editOf(
  { replacement }: Claim,
  cited: Place,
  { place, side, excerpt }: Located,
  sources: Sources,
): Finding['fix']['edit'] {
  const isWholeLines = squash(sources.codeAt(place)) === squash(excerpt);
  const lines = place.end - place.start === cited.end - cited.start ? place : cited;
  const isSure =
    lines === place
      ? isWholeLines || place.start === cited.start
      : cited.start <= place.start && place.end <= cited.end;
  if (!replacement || !excerpt || side === 'old' || !isSure || lines.end > sources.linesOf(lines.file).length)
    return undefined;
  const edit = {
    file_line: formatPlace(lines),
    original: sources.codeAt(lines),
    replacement: replacement.replaceAll('\r\n', '\n').replace(/\n$/, ''),
  };
  return edit.original === edit.replacement || REDACTED.test(edit.original + edit.replacement)
    ? undefined
    : edit;
}

function unverified(
  candidate: Candidate,
  reason: string,
  check = candidate.finding.snippet_check,
): Candidate {
  return {
    ...candidate,
    finding: { ...candidate.finding, status: 'unverified', reason, snippet_check: check },
  };
}

/** A claim in the audit file's terms, before any gate. */
export function findingOf(
  { claim, lensId, source, ceiling, proven }: Raised,
  { sources, isKnownTag }: Pick<GateFacts, 'sources' | 'isKnownTag'>,
): Finding {
  const tag = claim.anti_pattern.trim().toLowerCase();
  const { file, start_line: start, end_line: end } = claim;
  return {
    severity: atMost(claim.severity, ceiling),
    file_line: file && formatPlace({ file, start: Math.max(1, start), end }),
    excerpt: claim.excerpt,
    rationale: claim.rationale,
    anti_pattern: isKnownTag(tag) ? tag : undefined,
    id: '',
    title: claim.title,
    status: 'open',
    impact: claim.impact,
    confidence: proven ? 'verified' : 'uncertain',
    actionability: claim.actionability,
    fix_class: claim.actionability === 'auto-fix' ? 'AUTO-FIX' : 'ASK',
    snippet_check: 'not_run',
    claim_check: 'not_run',
    evidence_grade: proven ? 'A' : null,
    lens_id: lensId,
    kind: claim.kind,
    category: claim.category,
    source,
    side: 'new',
    code: '',
    root_cause: claim.root_cause,
    scenario: claim.scenario,
    expected: claim.expected,
    actual: claim.actual,
    related: sources.check(claim.related).map(evidenceOf),
    fix: { description: claim.fix },
    notes: tag && !isKnownTag(tag) ? [`The unknown anti-pattern tag "${tag}" was removed.`] : [],
  };
}
