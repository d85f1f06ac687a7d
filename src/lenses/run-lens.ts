import { memoized, unique } from '../base/collections';
import type { Partition } from '../context/gather';
import { leanOf, renderMaterial, type Material } from '../context/material';
import { sizeOf } from '../context/partition';
import { ModelFailure } from '../model/failure';
import type { Asked, ModelSession, Toolbox } from '../model/session';
import type { Tier } from '../model/tiers';
import type { Catalog, Lens } from './catalog';
import type { Exhibit } from './exhibit';
import { readReply, REPLY_SCHEMA, type Reply } from './reply';
import type { Task } from './task';

/** What lenses and verifiers need in order to ask. */
export interface ModelAccess {
  session: ModelSession;
  /** A local server that the style lens tries first. */
  styleSession?: ModelSession;
  catalog: Catalog;
  toolbox: Toolbox;
}

/** One request's reading of one partition. A sweeping lens may have several. */
export interface LensRun {
  lens: Lens;
  partition: Partition;
  outcome: Reply | ModelFailure;
  /** What a runtime lens was shown. */
  exhibit?: Exhibit;
  /** Set when only a narrower request got an answer: the files that it left out. */
  narrowed?: string[];
  /** How the local style server did, if it was tried. */
  local?: 'answered' | ModelFailure;
}

export const textOf = memoized(renderMaterial);
const lean = memoized(leanOf);

export function materialFor({ light }: Lens, material: Material): Material {
  return light ? lean(material) : material;
}

/** The part of a request that lenses and verifiers share. Any difference here would split the prompt cache. */
export function sharedQuestion(
  { catalog, toolbox }: ModelAccess,
  material: Material,
  tier: Tier,
): Omit<Asked, 'task' | 'instruction'> {
  return {
    tier,
    effort: 'medium',
    system: catalog.prompts.system,
    material: textOf(material),
    cacheUpTo: 'instruction',
    replySchema: REPLY_SCHEMA,
    toolbox,
  };
}

function questionOf(models: ModelAccess, lens: Lens, material: Material, task: Task): Asked {
  return {
    ...sharedQuestion(models, materialFor(lens, material), lens.tier),
    ...(lens.light && { effort: 'low' }),
    task: `lens:${lens.id}`,
    instruction: task.instruction,
    images: task.images,
    cacheUpTo: task.cacheUpTo,
  };
}

export function isRemembered(
  models: ModelAccess,
  lens: Lens,
  material: Material,
  task: Task,
): Promise<boolean> {
  return models.session.remembers(questionOf(models, lens, material, task));
}

export async function runLens(
  models: ModelAccess,
  lens: Lens,
  partition: Partition,
  task: Task,
): Promise<LensRun> {
  if (lens.id !== 'style' || !models.styleSession) return runOnItsModel(models, lens, partition, task);
  const outcome = await askLens({ ...models, session: models.styleSession }, lens, partition, task, 1);
  if (!(outcome instanceof ModelFailure)) return { lens, partition, outcome, local: 'answered' };
  return { ...(await runOnItsModel(models, lens, partition, task)), local: outcome };
}

function askLens(
  models: ModelAccess,
  lens: Lens,
  material: Material,
  task: Task,
  attempts: number,
): Promise<Reply | ModelFailure> {
  return models.session.ask({
    ...questionOf(models, lens, material, task),
    attempts,
    read: (json) => {
      const reply = readReply(json, 'findings');
      // A reply whose findings are all unreadable must not pass for one with none.
      return reply?.malformed.length && reply.findings.length === 0 ? undefined : reply;
    },
    // An answer with something missing is not kept, so that a retry asks again.
    isFinal: ({ malformed, plan_clauses: judged }) =>
      malformed.length === 0 && judged.length >= (task.clauses ?? 0),
  });
}

async function runOnItsModel(
  models: ModelAccess,
  lens: Lens,
  partition: Partition,
  task: Task,
): Promise<LensRun> {
  const outcome = await askLens(models, lens, partition, task, 2);
  if (!(outcome instanceof ModelFailure) || outcome.reason !== 'invalid_reply' || outcome.details.permanent) {
    return { lens, partition, outcome };
  }
  const bySize = partition.pieces.toSorted((a, b) => sizeOf([a]) - sizeOf([b]));
  const dropped = bySize.slice(Math.ceil(bySize.length / 2));
  const pieces = partition.pieces.filter((piece) => !dropped.includes(piece));
  const narrower = await askLens(
    models,
    lens,
    { ...partition, pieces, related: undefined, otherSides: [], history: undefined, instructions: [] },
    task,
    1,
  );
  if (narrower instanceof ModelFailure) return { lens, partition, outcome: narrower };
  return { lens, partition, outcome: narrower, narrowed: unique(dropped.map(({ file }) => file.path)) };
}
