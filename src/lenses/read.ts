import { flatMapInSteps } from '../base/cancellable';
import { allEnded, remember, unique } from '../base/collections';
import { parsePlace } from '../base/place';
import { componentOf } from '../change/file-kinds';
import type { Partition } from '../context/gather';
import { section } from '../context/material';
import { ModelFailure } from '../model/failure';
import type { Lens } from './catalog';
import { joinChangeMaps, type ChangeMap } from './change-map';
import { classify } from './classify';
import { escalate, type Escalation } from './escalate';
import { inTurn } from './in-turn';
import { KEPT_FOR_VERIFIERS, readingOf } from './forecast';
import { isProseOnly, route, type Decision, type RouteFacts } from './route';
import { runLens, type LensRun, type ModelAccess } from './run-lens';
import { tasksOf, type LocalEvidence } from './task';

/** What the lenses made of a change. Its order never depends on when replies arrived. */
export interface Reading {
  runs: LensRun[];
  /** One per lens and partition. */
  decisions: (Decision & { partition: Partition })[];
  escalations: Escalation[];
  changeMap: ChangeMap | null;
  classifierFailure?: ModelFailure;
}

export interface ReadingJob {
  partitions: Partition[];
  facts: Omit<RouteFacts, 'files'>;
  evidence: LocalEvidence;
  onLens: (lensId: string, state: 'running' | 'answered' | 'FAILED') => void;
}

/** Each lens that should have run, as having failed: for want of a model, unless another cause is given. */
export async function readWithoutModel(
  lenses: Lens[],
  partitions: Partition[],
  facts: ReadingJob['facts'],
  failure = new ModelFailure('no_model'),
): Promise<Reading> {
  const routed = await flatMapInSteps(partitions, (partition) =>
    route(lenses, { ...facts, files: partition.files }, undefined).map((decision) => ({
      ...decision,
      partition,
    })),
  );
  const runs = routed
    .filter(({ run }) => run)
    .map(({ lens, partition }) => ({ lens, partition, outcome: failure }));
  return { runs, decisions: routed, escalations: [], changeMap: null };
}

/** Every request that can be made is made before a failure is thrown, so an agent gets all of its tasks at once. */
export async function readWithLenses(models: ModelAccess, job: ReadingJob): Promise<Reading> {
  const { catalog, session } = models;
  const running = new Map<string, number>();
  const failed = new Set<string>();
  const start: StartLens = async (lens, partition, brief) => {
    running.set(lens.id, (running.get(lens.id) ?? 0) + 1);
    job.onLens(lens.id, 'running');
    const exhibit = job.evidence.exhibits?.[lens.id];
    const runs = await allEnded(
      tasksOf(lens, catalog, partition, job.evidence, job.facts.settings, brief).map(async (task) => {
        const run = await runLens(models, lens, partition, task);
        if (run.outcome instanceof ModelFailure) failed.add(lens.id);
        return { ...run, exhibit };
      }),
    );
    running.set(lens.id, (running.get(lens.id) ?? 1) - 1);
    if (running.get(lens.id) === 0) job.onLens(lens.id, failed.has(lens.id) ? 'FAILED' : 'answered');
    return runs;
  };

  // The forecast that paces the parts may be too low.
  if (job.partitions.length > 1) session.spend.kept = KEPT_FOR_VERIFIERS;
  const parts = await inTurn(job.partitions, session, {
    plan: (partition) => readingOf(partition, job, catalog, models),
    read: (partition) => readPartition(models, job, partition, start),
    skip: (partition, failure) => readWithoutModel(catalog.lenses, [partition], job.facts, failure),
  });
  const changeMap = joinChangeMaps(parts.flatMap((part) => part.changeMap ?? []));
  const across = await readAcrossComponents(models, job, changeMap, start);
  session.spend.kept = 0;
  return {
    runs: [...parts.flatMap(({ runs }) => runs), ...across],
    decisions: [
      ...parts.flatMap(({ decisions }) => decisions),
      ...across.map(({ lens, partition }) => ({
        lens,
        partition,
        run: true,
        reason: 'a deep review of several components',
      })),
    ],
    escalations: parts.flatMap(({ escalations }) => escalations),
    changeMap,
    classifierFailure: parts.find((part) => part.classifierFailure)?.classifierFailure,
  };
}

type StartLens = (lens: Lens, partition: Partition, brief?: string) => Promise<LensRun[]>;

async function readPartition(
  models: ModelAccess,
  job: ReadingJob,
  partition: Partition,
  start: StartLens,
): Promise<Reading> {
  const { lenses } = models.catalog;
  const facts = { ...job.facts, files: partition.files };
  const started = new Map<string, Promise<LensRun[]>>();
  const runAll = (decisions: Decision[], briefOf?: (lens: Lens) => string): Promise<LensRun[]> =>
    allEnded(
      decisions
        .filter(({ run }) => run)
        .map(({ lens }) => remember(started, lens.id, () => start(lens, partition, briefOf?.(lens)))),
    ).then((runs) => runs.flat());

  // The lenses that need no classification are already reading while the classifier works.
  const [, { decisions: routed, classified }] = await allEnded([
    runAll(route(lenses, facts, undefined)),
    (async () => {
      const classified =
        !facts.settings.depth.modelsAddLenses || facts.onlyLens || facts.runtimeOnly
          ? undefined
          : await classify(partition, models.catalog, models.session);
      const decisions = route(lenses, facts, classified instanceof ModelFailure ? 'failed' : classified);
      await runAll(decisions);
      return { decisions, classified };
    })(),
  ]);

  let decisions = routed;
  let runs = await runAll(decisions);
  const escalations: Escalation[] = [];
  for (let [round, latest] = [1, runs]; latest.length > 0; round++) {
    const ruling = escalate(latest, decisions, facts, round);
    escalations.push(...ruling.escalations);
    decisions = ruling.decisions;
    // Only places in the change are passed on: any other text could carry the asking lens's findings.
    const placesFor = (lens: Lens): string[] =>
      ruling.escalations
        .filter((asked) => asked.lens === lens.id)
        .map((asked) => asked.file_line)
        .filter((place) => partition.files.some(({ path }) => path === parsePlace(place).file));
    const earlier = runs;
    runs = await runAll(
      decisions,
      (lens) => `Look with most care at:\n${section('places', unique(placesFor(lens)).join('\n'))}`,
    );
    latest = runs.filter((run) => !earlier.includes(run));
  }
  const read = { runs, escalations, decisions: decisions.map((decision) => ({ ...decision, partition })) };
  return classified instanceof ModelFailure
    ? { ...read, changeMap: null, classifierFailure: classified }
    : { ...read, changeMap: classified ?? null };
}

async function readAcrossComponents(
  models: ModelAccess,
  job: ReadingJob,
  changeMap: ChangeMap | null,
  start: StartLens,
): Promise<LensRun[]> {
  const [first] = job.partitions;
  const { depth, lenses: choices } = job.facts.settings;
  const files = job.partitions.flatMap((partition) => partition.files);
  const isSpread = job.partitions.length > 1 || unique(files.map(({ path }) => componentOf(path))).length > 1;
  if (!first || job.facts.runtimeOnly || !depth.everySpecialist || !isSpread || isProseOnly(files)) return [];
  const changes = [...(changeMap?.changed_behaviour ?? []), ...(changeMap?.changed_contracts ?? [])];
  const brief =
    job.partitions.length > 1
      ? `The whole change does this:\n${section('change-map', changes.join('\n'))}`
      : undefined;
  const passes = models.catalog.lenses.filter(
    ({ id, gate }) => gate === 'components' && choices.get(id)?.run === undefined,
  );
  return (await allEnded(passes.map((lens) => start(lens, first, brief)))).flat();
}
