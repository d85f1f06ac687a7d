import { unique } from '../base/collections';
import { listNames } from '../base/text';
import { changedPaths } from '../change/change';
import type { LocalClaim } from '../detectors/detector';
import { collectDeferrals } from '../findings/deferrals';
import { readWithLenses, readWithoutModel, type Reading, type ReadingJob } from '../lenses/read';
import { ModelFailure } from '../model/failure';
import type { Covered, Found, Search } from './finder';
import { claimsOfLenses } from './lens-claims';
import { claimsOfLocal } from './local-checks';
import { claimsOfPlanVerdicts, planConformance, unjudgedClauses } from './plan-verdicts';

/** The model lenses. They weigh the leads of the local checks too. */
export async function lenses(search: Search): Promise<Partial<Found>> {
  const { context, catalog, routing, detected, models } = search;
  const reading = models
    ? await readWithLenses(models, readingJob(search))
    : await readWithoutModel(catalog.lenses, context.partitions, routing);
  const { runs, changeMap, escalations } = reading;
  const files = changedPaths(context.change);
  const answered = catalog.lenses.flatMap(({ id }) =>
    runs.flatMap(({ lens, outcome, partition }) =>
      lens.id !== id || outcome instanceof ModelFailure ? [] : { lensId: id, partition, ...outcome },
    ),
  );
  const isUnweighed = ({ strength, lens, place }: LocalClaim): boolean =>
    strength === 'lead' &&
    !answered.some(
      ({ lensId, partition }) => lensId === lens && partition.files.some(({ path }) => path === place.file),
    );
  const conformance = planConformance(context.plan, runs, files);
  const { deferrals, limitations } = collectDeferrals(answered, files);
  return {
    claims: [
      ...(await claimsOfLocal(detected.filter(isUnweighed), context.change)),
      ...claimsOfLenses(runs, routing.settings.budgets.findingsPerLens),
      ...claimsOfPlanVerdicts(context.plan, conformance, runs),
    ],
    coverage: coverageOf(reading),
    gaps: unjudgedClauses(conformance, runs),
    limitations: [...limitationsOf(reading, search), ...limitations],
    testGaps: unique(answered.flatMap((reply) => reply.test_gaps)),
    deferrals,
    changeMap,
    escalations,
    conformance,
  };
}

export function readingJob({ context, routing, detected, lint, exhibits, onLens }: Search): ReadingJob {
  const evidence = { claims: detected, lint: lint?.results ?? [], plan: context.plan, exhibits };
  return { partitions: context.partitions, facts: routing, evidence, onLens };
}

function coverageOf({ decisions, runs }: Reading): Covered[] {
  return decisions.flatMap(({ lens, partition, run, reason }): Covered[] => {
    const row = { lens: lens.id, part: partition.index, reason };
    if (!run) return [{ ...row, outcome: 'skipped' }];
    return runs
      .filter((one) => one.lens === lens && one.partition === partition)
      .map(({ outcome, narrowed }) => ({
        ...row,
        outcome: outcome instanceof ModelFailure ? outcome : 'read',
        missed: narrowed,
      }));
  });
}

function limitationsOf({ decisions, runs, classifierFailure }: Reading, { routing }: Search): string[] {
  const overBudget = unique(decisions.filter((one) => one.overBudget).map(({ lens }) => lens.id));
  const narrowed = unique(runs.filter((run) => run.narrowed).map(({ lens }) => lens.id));
  return [
    runs.some(
      ({ lens, outcome }) =>
        lens.id === 'security' && lens.tier === 'haiku' && !(outcome instanceof ModelFailure),
    ) && 'The security lens ran on haiku, which misses more than sonnet does.',
    classifierFailure &&
      `The first reading of the change failed, so lenses were chosen by paths and changed lines alone. ${classifierFailure.message}`,
    overBudget.length > 0 &&
      `The budget of ${routing.settings.budgets.lenses} lenses left out ${listNames(overBudget)}.`,
    runs.some(({ local }) => local === 'answered') &&
      'The style lens ran on the local server, so its findings only advise.',
    ...runs.map(
      ({ local }) =>
        local instanceof ModelFailure &&
        `The local style server failed (${local.details.detail ?? local.reason}), so style ran on its normal model.`,
    ),
    narrowed.length > 0 &&
      `${listNames(narrowed)} answered only a narrower request, without related code or instruction files.`,
  ].filter((limitation) => typeof limitation === 'string');
}
