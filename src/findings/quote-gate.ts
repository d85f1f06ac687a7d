import { minBy } from '../base/collections';
import { distance, type Place } from '../base/place';
import { atMost, SEVERITIES } from '../base/severity';
import { REDACTED, squash } from '../base/text';
import { changedPlaces } from '../change/change';
import type { Claim, Edit, Quote } from './claim';
import { findingOf, isOpen, noted, type Finding } from './finding';
import { observe } from './observed';
import { evidenceOf, type Located, type Sources } from './quotes';

export interface GateFacts {
  sources: Sources;
  /** The intent and the plan step, which a finding about an absence may quote. */
  requirements: string;
  isKnownTag: (tag: string) => boolean;
}

const HELD_BACK = {
  budget: 'Past the budget of findings per lens.',
  lead: 'A lead from a local check, which no model has weighed.',
};

/** Checks a claim's quote against the code, and places the finding on it. */
export function quoteGate(given: Claim, facts: GateFacts): Finding {
  const { exhibit, heldBack, ceiling = 'Block' } = given.finder;
  // A runtime lens must quote its evidence as well as the code.
  const claim = exhibit ? observe(given, exhibit, facts.sources) : given;
  const { pattern, place, fix } = claim;
  const isUnknownTag = pattern !== undefined && !facts.isKnownTag(pattern);
  const finding: Finding = {
    ...findingOf(claim),
    severity: atMost(claim.severity, ceiling),
    place: { ...place, start: Math.max(1, place.start), end: Math.max(1, place.end) },
    pattern: isUnknownTag ? undefined : pattern,
    related: facts.sources.check(claim.related).map(evidenceOf),
    fix: { ...fix, edit: undefined },
    notes: isUnknownTag ? [`The unknown anti-pattern tag "${pattern}" was removed.`] : [],
  };
  const gated = judge(finding, claim, facts);
  if (exhibit && !claim.observed)
    return unverified(gated, 'It quotes nothing that the running app showed.', 'not_found');
  return heldBack ? unverified(gated, HELD_BACK[heldBack]) : gated;
}

function judge(finding: Finding, claim: Claim, { sources, requirements }: GateFacts): Finding {
  const path = sources.resolve(claim.place.file);
  const quote = squash(claim.quote.excerpt);
  // What a program knows to be wrong outside the code has nothing to quote.
  if (claim.kind === 'absence' && quote === '' && claim.finder.certain) return finding;
  if (claim.kind === 'absence' && quote !== '' && squash(requirements).includes(quote))
    return placeAbsence(
      finding,
      { file: path ?? '', start: claim.place.start, end: claim.place.start },
      sources,
    );
  if (path === undefined)
    return unverified(
      finding,
      claim.place.file ? 'It names a file that is not in the snapshot.' : 'It names no file.',
      'no_location',
    );

  const isChanged = sources.changeOf(path) !== undefined;
  const cited = { ...finding.place, file: path };
  const atCited = { ...finding, place: cited };
  const located = quote
    ? sources.locate({ place: claim.place, excerpt: claim.quote.excerpt })
    : withoutExcerpt({ ...claim.place, file: path }, sources);
  if (!located && !quote)
    return unverified(atCited, 'It gives neither a quote nor a line of the file.', 'no_location');
  if (!located) {
    const awaits = finding.severity === 'Block' && isChanged ? 'quote' : undefined;
    return unverified(atCited, 'The quoted code is not in the file.', 'not_found', awaits);
  }

  let placed = placeAt(finding, located, sources);
  placed.quote.check = distance(located.place, cited) === 0 ? 'matched' : 'moved';
  placed.fix = { ...placed.fix, edit: editOf(claim.fix.edit?.replacement, cited, located, sources) };
  if (!quote) placed = oneTierDown(placed);
  if (!isOpen(placed) || located.inChange || claim.finder.certain) return placed;
  if (claim.kind === 'absence' && isChanged) return placeAbsence(placed, located.place, sources);
  if (sources.check(claim.related).some(({ inChange }) => inChange)) return placed;
  return unverified(
    placed,
    'The change does not touch the quoted code, and nothing shows that it causes this.',
    'outside_change',
    placed.severity === 'FYI' ? undefined : 'cause',
  );
}

/** The finding, moved to a quote that was found. */
export function placeAt(
  finding: Finding,
  { place, side, excerpt, occurrence }: Omit<Located, 'inChange'>,
  sources: Sources,
): Finding {
  const quote = { ...finding.quote, side, excerpt, occurrence };
  return {
    ...finding,
    place,
    quote: { ...quote, code: sources.codeAt(place), surroundings: sources.surroundingsOf(place) },
  };
}

/** A deleted file cannot be marked, so a finding about one moves to the code that it breaks. */
export function atBreakage(finding: Finding, sources: Sources): Finding {
  const isDeleted = ({ place }: { place: Place }): boolean =>
    sources.changeOf(place.file)?.status === 'deleted';
  if (!isDeleted(finding)) return finding;
  const evidence = sources.check([...finding.related, ...(finding.ruling?.evidence ?? [])]);
  const broken = evidence.find((one) => one.side === 'new' && !isDeleted(one));
  if (!broken) return finding;
  const others = finding.related.filter(({ place }) => distance(place, broken.place) > 0);
  return {
    ...placeAt(finding, broken, sources),
    related: [{ place: finding.place, excerpt: finding.quote.excerpt }, ...others],
  };
}

function withoutExcerpt(cited: Place, sources: Sources): Located | undefined {
  const { length } = sources.linesOf(cited.file);
  if (cited.start < 1 || cited.start > length) return undefined;
  const place = { ...cited, end: Math.min(cited.end, length) };
  return { place, side: 'new', excerpt: '', occurrence: 0, inChange: sources.touchesChange(place) };
}

function oneTierDown(finding: Finding): Finding {
  const severity = SEVERITIES[SEVERITIES.indexOf(finding.severity) + 1];
  if (!severity) return unverified(finding, 'It quotes no code.', 'no_excerpt');
  return {
    ...noted(finding, `Lowered from ${finding.severity}, because it quotes no code.`),
    severity,
    finder: { ...finding.finder, ceiling: severity },
    quote: { ...finding.quote, check: 'no_excerpt' },
  };
}

function placeAbsence(finding: Finding, near: Place, sources: Sources): Finding {
  const file = sources.changeOf(near.file) ?? sources.files[0];
  const hunk = file && minBy(changedPlaces(file), (place) => distance(place, near));
  if (!hunk) return unverified(finding, 'There is no changed line to place it on.', 'no_location');
  const line = hunk.file === near.file ? Math.min(Math.max(near.start, hunk.start), hunk.end) : hunk.start;
  const quote = { ...finding.quote, occurrence: finding.quote.occurrence ?? 0, check: 'matched' as const };
  return placeAt(
    { ...finding, quote },
    { ...quote, place: { file: hunk.file, start: line, end: line } },
    sources,
  );
}

/** A replacement is for the cited lines. It is kept only where those can be told for sure. `withFittedFix` checks its text. */
function editOf(
  replacement: string | undefined,
  cited: Place,
  { place, side, excerpt }: Located,
  sources: Sources,
): Edit | undefined {
  const isWholeLines = squash(sources.codeAt(place)) === squash(excerpt);
  const lines = place.end - place.start === cited.end - cited.start ? place : cited;
  const isSure =
    lines === place
      ? isWholeLines || place.start === cited.start
      : cited.start <= place.start && place.end <= cited.end;
  if (!replacement || !excerpt || side === 'old' || !isSure || lines.end > sources.linesOf(lines.file).length)
    return undefined;
  const edit = {
    place: lines,
    original: sources.codeAt(lines),
    replacement: replacement.replaceAll('\r\n', '\n').replace(/\n$/, ''),
  };
  return edit.original === edit.replacement || REDACTED.test(edit.original + edit.replacement)
    ? undefined
    : edit;
}

function unverified(
  finding: Finding,
  reason: string,
  check: Quote['check'] = finding.quote.check,
  awaits?: 'quote' | 'cause',
): Finding {
  return { ...finding, status: { is: 'unverified', reason, awaits }, quote: { ...finding.quote, check } };
}
