import { atMost, IMPACTS, SEVERITIES } from '../base/severity';
import type { Place } from '../base/place';
import { truncate } from '../base/text';
import { addedLines, newSideLine, type Change } from '../change/change';
import { isTest } from '../change/file-kinds';
import type { Context } from '../context/gather';
import type { LintResult } from '../context/linters/lint-report';
import type { Hit } from '../detectors/detector';
import { claimOf, type Citation, type Claim } from '../lenses/reply';
import type { LensRun } from '../lenses/run-lens';
import { ModelFailure } from '../model/failure';
import type { Raised } from './candidate';
import { Sources } from './quotes';

// Turns what lenses, local checks and linters said into claims for the quote gate.

export const PAST_BUDGET = 'Past the budget of findings per lens.';

const LOCAL = { partition: 0, tier: 'sonnet', ceiling: 'Block' } as const;

export function raisedByLens(
  { lens, partition, outcome, local, exhibit }: LensRun,
  budget: number,
): Raised[] {
  if (outcome instanceof ModelFailure) return [];
  const rank = ({ severity, impact }: Claim): number =>
    IMPACTS.length * SEVERITIES.indexOf(severity) + IMPACTS.indexOf(impact);
  const claims = [...outcome.findings, ...outcome.malformed.map(salvage)].sort((a, b) => rank(a) - rank(b));
  return claims.map((claim, index) => ({
    claim,
    lensId: lens.id,
    source: 'model',
    exhibit,
    partition: partition.index,
    tier: lens.tier,
    ceiling: local === 'answered' ? atMost(lens.max_severity, 'Nit') : lens.max_severity,
    setAside: index >= budget && claim.severity !== 'Block' ? PAST_BUDGET : undefined,
  }));
}

/** What can be read of a malformed finding. With no readable severity it may be a Block, so it is checked as one. */
function salvage(item: unknown): Claim {
  const fields = (typeof item === 'object' ? { ...item } : {}) as Record<string, unknown>;
  const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
  return claimOf({
    ...fields,
    title: textOf(fields.title) ?? 'A finding that was not in the required format',
    rationale: textOf(fields.rationale) ?? truncate(JSON.stringify(item), 500),
    severity:
      SEVERITIES.find((severity) => severity.toLowerCase() === textOf(fields.severity)?.toLowerCase()) ??
      'Block',
  });
}

/** Every proof, and each lead that no lens was there to weigh. */
export async function raisedByDetectors(hits: Hit[], runs: LensRun[], change: Change): Promise<Raised[]> {
  const wasWeighed = ({ lens, place }: Hit): boolean =>
    runs.some(
      (run) =>
        run.lens.id === lens &&
        !(run.outcome instanceof ModelFailure) &&
        run.partition.files.some(({ path }) => path === place.file),
    );
  const raised = hits.filter((hit) => hit.strength === 'proof' || !wasWeighed(hit));
  const sources = await Sources.of(
    change,
    raised.flatMap(({ place, related = [] }) => [place, ...related]),
  );
  const cite = (place: Place): Citation => ({
    file: place.file,
    start_line: place.start,
    end_line: place.end,
    excerpt: sources.codeAt(place),
  });
  const citeRemoved = ({ file, start, end }: Place): Partial<Citation> => {
    const changed = sources.changeOf(file);
    const line = changed && newSideLine(changed, start);
    return {
      file,
      start_line: line,
      end_line: line,
      excerpt: changed?.oldLines.slice(start - 1, end).join('\n'),
    };
  };
  return raised.map(({ strength, lens, antiPattern, place, side, related = [], ...words }) => ({
    ...LOCAL,
    claim: claimOf({
      ...words,
      ...(side === 'old' ? citeRemoved(place) : cite(place)),
      anti_pattern: antiPattern,
      impact: words.severity === 'Block' ? 'high' : 'medium',
      related: related.map(cite),
    }),
    lensId: lens,
    source: 'detector',
    proven: strength === 'proof',
    setAside: strength === 'lead' ? 'A lead from a local check, which no model has weighed.' : undefined,
  }));
}

/** Each linter result on a changed line, as an FYI. */
export function raisedByLinters(results: LintResult[], { change }: Context): Raised[] {
  const added = new Map(
    change.files.map((file) => [file.path, new Map(addedLines(file).map(({ line, text }) => [line, text]))]),
  );
  return results.flatMap(({ tool, rule, file, line, message, style }): Raised[] => {
    const excerpt = added.get(file)?.get(line);
    if (excerpt === undefined) return [];
    const claim = claimOf({
      ...{ file, start_line: line, end_line: line, excerpt, severity: 'FYI', impact: 'low' },
      title: `${tool} ${rule}: ${message}`,
      rationale: `Already-flagged by ${tool} ${rule}: ${message}`,
      category: style ? 'style' : 'other',
    });
    return [
      {
        ...LOCAL,
        claim,
        lensId: style ? 'style' : isTest(file) ? 'test-quality' : 'bugs',
        source: 'linter',
        proven: true,
      },
    ];
  });
}
