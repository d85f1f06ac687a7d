import { groupBy } from '../base/collections';
import { IMPACTS, SEVERITIES, atMost } from '../base/severity';
import { truncate } from '../base/text';
import { cited, claimOf, type Claim, type FoundBy } from '../findings/claim';
import { reportedClaimOf, type ReportedClaim } from '../lenses/reply';
import type { LensRun } from '../lenses/run-lens';
import { ModelFailure } from '../model/failure';

/** What the lenses said, worst first within each lens and part. `budget` is the user's own limit on those. */
export function claimsOfLenses(runs: LensRun[], budget = Infinity): Claim[] {
  const rank = ({ severity, impact }: Claim): number =>
    IMPACTS.length * SEVERITIES.indexOf(severity) + IMPACTS.indexOf(impact);
  return [...groupBy(runs, ({ lens, partition }) => `${lens.id} ${partition.index}`).values()].flatMap(
    (own) =>
      own
        .flatMap(claimsOfRun)
        .sort((a, b) => rank(a) - rank(b))
        .map((claim, i): Claim =>
          i >= budget && claim.severity !== 'Block'
            ? { ...claim, finder: { ...claim.finder, heldBack: 'budget' } }
            : claim,
        ),
  );
}

function claimsOfRun({ lens, partition, outcome, local, exhibit }: LensRun): Claim[] {
  if (outcome instanceof ModelFailure) return [];
  const finder: FoundBy = {
    lens: lens.id,
    source: 'model',
    exhibit,
    partition: partition.index,
    tier: lens.tier,
    ceiling: local === 'answered' ? atMost(lens.max_severity, 'Nit') : lens.max_severity,
  };
  return [...outcome.findings, ...outcome.malformed.map(salvage)].map((one) => fromReply(one, finder));
}

function fromReply(said: ReportedClaim, finder: FoundBy): Claim {
  const { title, rationale, severity, impact, category, kind, scenario, expected, actual, replacement } =
    said;
  const { place, excerpt } = cited(said);
  const edit = replacement ? { place, original: '', replacement } : undefined;
  return claimOf({
    finder,
    title,
    rationale,
    severity,
    impact,
    category,
    kind,
    place,
    excerpt,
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
