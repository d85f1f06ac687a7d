import { allEnded, packEvenly } from '../base/collections';
import type { Context } from '../context/gather';
import { readInstructions } from '../context/instructions';
import { section, type Material } from '../context/material';
import { readReply, type Verification } from '../lenses/reply';
import { sharedQuestion, type ModelAccess } from '../lenses/run-lens';
import { ModelFailure } from '../model/failure';
import { higherTier, type Tier } from '../model/tiers';
import type { Settings } from '../settings/resolve';
import { batchesOf, partitionOf } from './batches';
import { cited } from './claim';
import { isAlive, isOpen, noted, type Finding } from './finding';
import { precedentsFor, type Precedent } from './precedents';
import { Sources } from './quotes';
import { applyVerification } from './ruling';
import { exhibitsOf, verifierTask } from './verifier-task';

export interface VerifyJob {
  context: Context;
  settings: Settings;
  /** Absent when there is no model. */
  models?: ModelAccess;
  /** The earlier findings that a finding may repeat. */
  rivalsOf: (finding: Finding) => Finding[];
  /** The dismissals that have a reason. */
  precedents: Precedent[];
  /** Called as each finding is ruled on. */
  onRuled: (finding: Finding, done: number, total: number) => void;
}

/** A job with all that is being verified, which a candidate may repeat. */
type Round = VerifyJob & { pending: Finding[] };

const SECOND_OPINION =
  'You are the second verifier of these Blocks. You are not told what the first one found.';

export function needsVerifier(
  finding: Finding,
  { settings, rivalsOf }: Pick<VerifyJob, 'settings' | 'rivalsOf'>,
): boolean {
  const { severity, finder } = finding;
  if (!isAlive(finding) || finder.certain || finder.carried === 'keep') return false;
  const matters = settings.depth.verifies.includes(severity);
  return matters || finder.carried === 'verify' || rivalsOf(finding).length > 0;
}

/** Has each Block and Nit faced by a verifier that tries to disprove it. The findings keep their order. */
export async function verify(findings: Finding[], job: VerifyJob): Promise<Finding[]> {
  const round = { ...job, pending: findings.filter((finding) => needsVerifier(finding, job)) };
  const ruled = new Map<Finding, Finding>();
  const settle = (finding: Finding, final: Finding): void => {
    ruled.set(finding, final);
    job.onRuled(final, ruled.size, round.pending.length);
  };
  await allEnded(
    batchesOf(round.pending, job.context, job.settings).map(async (batch) => {
      const firsts = await ask(batch, round);
      const firstOf = (finding: Finding): Finding => firsts[batch.indexOf(finding)] ?? finding;
      const blocks = batch.filter(
        (one) =>
          job.settings.depth.secondOpinion &&
          [one, firstOf(one)].some(({ severity }) => severity === 'Block'),
      );
      for (const finding of batch) if (!blocks.includes(finding)) settle(finding, firstOf(finding));
      const seconds = await ask(blocks, round, SECOND_OPINION);
      await allEnded(
        blocks.map(async (block, i) =>
          settle(
            block,
            await agreed(block, withAgreedTwin(firstOf(block), seconds, round), seconds[i] ?? block, round),
          ),
        ),
      );
    }),
  );
  return findings.map((finding) => ruled.get(finding) ?? finding);
}

/** A Block is merged with another candidate only if the second verifier pairs it with one too. */
function withAgreedTwin(first: Finding, seconds: Finding[], { pending }: Round): Finding {
  const { id, ruling } = first;
  const isPaired = seconds.some((one) => (one.id === id ? one.ruling?.sameAs : one.ruling?.sameAs === id));
  const namesTwin = pending.some((one) => one.id === ruling?.sameAs && !one.finder.carried);
  return namesTwin && !isPaired ? withoutSameAs(first) : first;
}

function withoutSameAs(finding: Finding): Finding {
  return { ...finding, ruling: finding.ruling && { ...finding.ruling, sameAs: undefined } };
}

async function agreed(finding: Finding, first: Finding, second: Finding, job: Round): Promise<Finding> {
  // Naming one twin or the other is no disagreement; naming an earlier finding is.
  const repeated = ({ ruling }: Finding): string | undefined =>
    job.rivalsOf(finding).find(({ id }) => id === ruling?.sameAs)?.id;
  const outcomeOf = (ruled: Finding): string =>
    isOpen(ruled)
      ? `confirmed as ${ruled.severity}${repeated(ruled) ? `, a repeat of ${repeated(ruled)}` : ''}`
      : ruled.status.is;
  if (outcomeOf(first) === outcomeOf(second))
    return first.status.is === 'unverified' ? first : noted(first, 'A second verifier agreed.');

  // Failing to decide is no opinion, so it cannot outweigh a verifier that confirmed the Block.
  const confirmed = [first, second].find((ruled) => isOpen(ruled) && ruled.severity === 'Block');
  const alone = (ruled: Finding): Finding =>
    noted(ruled, 'No other verifier reached a ruling that lowers it.');
  if (confirmed && [first, second].some(({ ruling }) => ruling?.result === 'failed')) return alone(confirmed);

  const opinions = [first, second].map((ruled) =>
    section('opinion', `${outcomeOf(ruled)}: ${JSON.stringify(ruled.ruling ?? 'no answer')}`),
  );
  const brief = ['Two verifiers disagree. Check the evidence of both, and decide.', ...opinions].join('\n');
  const [tieBreak = finding] = await ask([finding], job, brief);
  if (confirmed && tieBreak.status.is === 'unverified') return alone(withoutSameAs(confirmed));
  return noted(
    tieBreak,
    `Two verifiers disagreed (${outcomeOf(first)}, ${outcomeOf(second)}), so a third was asked.`,
  );
}

/** One request, and what it does to each finding in it. */
async function ask(batch: Finding[], job: Round, brief?: string, maySplit = true): Promise<Finding[]> {
  if (batch.length === 0) return [];
  const { context, models } = job;
  const ids = batch.map(({ id }) => id);
  // The reason of a dismissal that a finding may repeat is shown beside that finding.
  const rivals = batch.flatMap(job.rivalsOf).map(({ id }) => id);
  const precedents = precedentsFor(
    batch,
    job.precedents.filter(({ id }) => !rivals.includes(id)),
  );
  const rulingsOf = async (answers: (Verification | ModelFailure)[]): Promise<Finding[]> => {
    const evidence = answers.flatMap((answer) =>
      answer instanceof ModelFailure ? [] : answer.evidence.map(cited),
    );
    const sources = await Sources.of(
      context.change,
      evidence.map(({ place }) => place),
    );
    return batch.map((finding, i) =>
      applyVerification(finding, answers[i] ?? UNANSWERED, sources, precedents),
    );
  };
  if (!models) return rulingsOf(ids.map(() => new ModelFailure('no_model')));
  const partition = (batch[0] && partitionOf(batch[0], context)) ?? (await withoutDiff(batch, context));

  const tier = batch.map(({ finder }) => finder.tier ?? 'sonnet').reduce<Tier>(higherTier, 'sonnet');
  const answers = await models.session.ask({
    ...sharedQuestion(models, partition, tier),
    task: `verify:${ids.join(',')}`,
    instruction: await verifierTask(batch, { ...job, catalog: models.catalog, partition, precedents, brief }),
    attempts: batch.length > 1 && maySplit ? 1 : 2,
    images: exhibitsOf(batch).flatMap(({ images = [] }) => images),
    read: (json) => {
      const given = readReply(json, 'verifications')?.verifications ?? [];
      const found = ids.map(
        (id) => given.find(({ candidate_id }) => candidate_id.trim() === id) ?? UNANSWERED,
      );
      return found.every((answer) => answer === UNANSWERED) ? undefined : found;
    },
    // An answer that leaves a Block undecided is not kept, so that a retry asks again.
    isFinal: async (found) =>
      (await rulingsOf(found)).every(
        ({ status, severity }) => status.is !== 'unverified' || severity !== 'Block',
      ),
  });
  if (answers instanceof ModelFailure) {
    const isOfTheReply = ['invalid_reply', 'refused'].includes(answers.reason) && !answers.details.permanent;
    if (!isOfTheReply || batch.length === 1 || !maySplit) return rulingsOf(ids.map(() => answers));
    // The reply may have been too long, or one candidate may have spoilt it for the rest.
    const halves = packEvenly(batch, () => 1, Math.ceil(batch.length / 2));
    return (await allEnded(halves.map((half) => ask(half, job, brief, false)))).flat();
  }
  const left = batch.filter((_, i) => answers[i] === UNANSWERED);
  const [rulings, again] = await allEnded([rulingsOf(answers), ask(left, job, brief, maySplit)]);
  return batch.map((finding, i) => again[left.indexOf(finding)] ?? rulings[i] ?? finding);
}

/** A change with no text may still owe a ruling on an earlier finding, whose code the task shows. */
async function withoutDiff(batch: Finding[], { intent, change, committed }: Context): Promise<Material> {
  const files = batch.map(({ place }) => place.file);
  return {
    intent,
    change,
    pieces: [],
    instructions: await readInstructions(committed, files),
  };
}

const UNANSWERED = new ModelFailure('invalid_reply', { detail: 'it did not rule on this finding' });
