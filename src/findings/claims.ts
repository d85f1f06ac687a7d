import { IMPACTS, SEVERITIES, atMost } from '../base/severity';
import type { Place } from '../base/place';
import { truncate } from '../base/text';
import { addedLines, newSideLine, type Change } from '../change/change';
import { isTest } from '../change/file-kinds';
import type { LintResult } from '../context/linters/lint-report';
import type { LocalClaim } from '../detectors/detector';
import { reportedClaimOf, type Citation, type ReportedClaim } from '../lenses/reply';
import type { LensRun } from '../lenses/run-lens';
import { ModelFailure } from '../model/failure';
import { claimOf, type Claim, type Evidence, type Finder } from './claim';
import { Sources } from './quotes';

// Turns what lenses, local checks and linters said into claims.

export function claimsOfLens({ lens, partition, outcome, local, exhibit }: LensRun, budget: number): Claim[] {
  if (outcome instanceof ModelFailure) return [];
  const rank = ({ severity, impact }: ReportedClaim): number =>
    IMPACTS.length * SEVERITIES.indexOf(severity) + IMPACTS.indexOf(impact);
  const finder: Finder = {
    lens: lens.id,
    source: 'model',
    exhibit,
    partition: partition.index,
    tier: lens.tier,
    ceiling: local === 'answered' ? atMost(lens.max_severity, 'Nit') : lens.max_severity,
  };
  return [...outcome.findings, ...outcome.malformed.map(salvage)]
    .sort((a, b) => rank(a) - rank(b))
    .map((one, i) =>
      fromReply(one, i >= budget && one.severity !== 'Block' ? { ...finder, heldBack: 'budget' } : finder),
    );
}

export function cited({ file, start_line: start, end_line: end, excerpt }: Citation): Evidence {
  return { place: { file, start, end: Math.max(start, end) }, excerpt };
}

function fromReply(said: ReportedClaim, finder: Finder): Claim {
  const { title, rationale, severity, impact, category, kind, scenario, expected, actual, replacement } =
    said;
  const { place, excerpt } = cited(said);
  const edit = replacement ? { place, original: '', replacement } : undefined;
  return claimOf({
    ...{ finder, title, rationale, severity, impact, category, kind, place, excerpt },
    details: { rootCause: said.root_cause, scenario, expected, actual },
    pattern: said.anti_pattern.trim().toLowerCase() || undefined,
    related: said.related.map(cited),
    fix: { description: said.fix, actionability: said.actionability, edit },
  });
}

/** What can be read of a malformed finding. With no readable severity it may be a Block, so it is checked as one. */
function salvage(item: unknown): ReportedClaim {
  const fields = (typeof item === 'object' ? { ...item } : {}) as Record<string, unknown>;
  const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
  return reportedClaimOf({
    ...fields,
    title: textOf(fields.title) ?? 'A finding that was not in the required format',
    rationale: textOf(fields.rationale) ?? truncate(JSON.stringify(item), 500),
    severity:
      SEVERITIES.find((severity) => severity.toLowerCase() === textOf(fields.severity)?.toLowerCase()) ??
      'Block',
  });
}

/** All that is certain, and each lead that no lens was there to weigh. */
export async function claimsOfDetectors(
  found: LocalClaim[],
  runs: LensRun[],
  change: Change,
): Promise<Claim[]> {
  const wasWeighed = ({ lens, place }: LocalClaim): boolean =>
    runs.some(
      (run) =>
        run.lens.id === lens &&
        !(run.outcome instanceof ModelFailure) &&
        run.partition.files.some(({ path }) => path === place.file),
    );
  const kept = found.filter((one) => one.strength === 'certain' || !wasWeighed(one));
  const sources = await Sources.of(
    change,
    kept.flatMap(({ place, related = [] }) => [place, ...related]),
  );
  const quote = (place: Place): Evidence => ({ place, excerpt: sources.codeAt(place) });
  const quoteRemoved = ({ file, start, end }: Place): Evidence => {
    const changed = sources.changeOf(file);
    const line = changed ? newSideLine(changed, start) : 0;
    return {
      place: { file, start: line, end: line },
      excerpt: changed?.oldLines.slice(start - 1, end).join('\n') ?? '',
    };
  };
  return kept.map(({ strength, lens, antiPattern, place, side, related = [], fix, ...words }) =>
    claimOf({
      ...words,
      ...(side === 'old' ? quoteRemoved(place) : quote(place)),
      finder: {
        lens,
        source: 'detector',
        ...(strength === 'lead' ? { heldBack: 'lead' } : { certain: true }),
      },
      pattern: antiPattern,
      impact: words.severity === 'Block' ? 'high' : 'medium',
      related: related.map(quote),
      remedy: fix,
    }),
  );
}

/** Each linter result on a changed line, as an FYI. */
export function claimsOfLinters(results: LintResult[], change: Change): Claim[] {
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
      ...{ place: { file, start: line, end: line }, excerpt, severity: 'FYI', impact: 'low' },
      title: `${tool} ${rule}: ${message}`,
      rationale: `Already-flagged by ${tool} ${rule}: ${message}`,
      category: style ? 'style' : 'other',
    });
  });
}
