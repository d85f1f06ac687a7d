import type { Settings } from '../settings/resolve';
import type { Context } from '../context/gather';
import type { LintResult } from '../context/linters/lint-report';
import type { Hit } from '../detectors/detector';
import { ownerOfTag, type Catalog } from '../lenses/catalog';
import type { LensRun, Reader } from '../lenses/run-lens';
import type { Candidate, Issue } from './candidate';
import { carriedClaims, withoutRepeats, type Carry } from './carry-over';
import { groupByRootCause } from './group';
import { withLinterOverlap } from './linter-overlap';
import { cluster, merge } from './merge';
import { missingStepBlock, raisedByPlanVerdicts, type PlanConformance } from './plan-conformance';
import { quoteGate } from './quote-gate';
import { Sources } from './quotes';
import { raisedByDetectors, raisedByLens, raisedByLinters } from './raise';

export interface Found {
  runs: LensRun[];
  hits: Hit[];
  lint: LintResult[];
  conformance: PlanConformance | null;
  carry: Carry;
}

/** Every claim from every source, through the quote gate, in lens order. */
export async function gateAll(
  found: Found,
  context: Context,
  catalog: Catalog,
  { budgets, mode }: Settings,
): Promise<Candidate[]> {
  const { change, intent, plan } = context;
  const lensOrder = (lensId: string): number => catalog.lenses.findIndex(({ id }) => id === lensId);
  const raised = [
    ...(await raisedByDetectors(found.hits, found.runs, change)),
    ...found.runs.flatMap((run) => raisedByLens(run, budgets.findingsPerLens)),
    ...raisedByPlanVerdicts(plan, found.conformance, found.runs),
    ...raisedByLinters(found.lint, context),
    ...(await carriedClaims(found.carry, context)),
  ]
    // The lens that found a carried Block may have been removed since.
    .map((one) => (lensOrder(one.lensId) < 0 ? { ...one, lensId: 'bugs' } : one))
    .sort((a, b) => lensOrder(a.lensId) - lensOrder(b.lensId));
  const facts = {
    sources: await Sources.of(
      change,
      raised.flatMap(({ claim }) => [claim, ...claim.related]),
    ),
    requirements: [intent, plan?.step?.text].join('\n'),
    isKnownTag: (tag: string) => ownerOfTag(tag, catalog) !== undefined,
  };
  return [
    ...withoutRepeats(
      raised.map((one) => quoteGate(one, facts)),
      mode !== 'quick',
    ),
    ...missingStepBlock(plan),
  ];
}

/** Folds the candidates into issues. With a reader, a model groups what code could not. */
export async function mergeAll(
  candidates: Candidate[],
  lint: LintResult[],
  catalog: Catalog,
  reader?: Reader,
): Promise<Issue[]> {
  const byCode = cluster(candidates);
  const clusters = reader ? await groupByRootCause(byCode, candidates, reader) : byCode;
  return merge(clusters, (tag) => ownerOfTag(tag, catalog)).map((issue) => withLinterOverlap(issue, lint));
}
