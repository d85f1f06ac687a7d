import { chunks, groupBy } from '../base/collections';
import type { Settings } from '../settings/resolve';
import { partitionFor, type Context, type Partition } from '../context/gather';
import { section } from '../context/material';
import { readReply, type Verification } from '../lenses/reply';
import { sharedQuestion, type ModelAccess } from '../lenses/run-lens';
import { ModelFailure } from '../model/failure';
import { higherTier, type Tier } from '../model/tiers';
import { cited } from './claims';
import { isAlive, isOpen, noted, type Finding } from './finding';
import { bySeverity } from './order';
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
  /** Called as each finding is ruled on. */
  onRuled: (finding: Finding, done: number, total: number) => void;
}

const BATCH_SIZE = 6;

const SECOND_OPINION =
  'You are the second verifier of this Block. You are not told what the first one found.';

export function needsVerifier(
  finding: Finding,
  { settings, rivalsOf }: Pick<VerifyJob, 'settings' | 'rivalsOf'>,
): boolean {
  const { severity, finder } = finding;
  if (!isAlive(finding) || finder.certain || finder.carried === 'keep') return false;
  const matters = severity === 'Block' || (severity === 'Nit' && settings.mode !== 'quick');
  return matters || finder.carried === 'verify' || rivalsOf(finding).length > 0;
}

/** Has each Block and Nit faced by a verifier that tries to disprove it. The findings keep their order. */
export async function verify(findings: Finding[], job: VerifyJob): Promise<Finding[]> {
  const pending = findings.filter((finding) => needsVerifier(finding, job)).sort(bySeverity);
  const ruled = new Map<Finding, Finding>();
  await Promise.all(
    batchesOf(pending, job).map(async (batch) => {
      const firstRulings = await ask(batch, job);
      await Promise.all(
        batch.map(async (finding, i) => {
          const first = firstRulings[i] ?? finding;
          const isBlock = [finding, first].some(({ severity }) => severity === 'Block');
          const final =
            job.settings.mode === 'deep' && isBlock ? await withSecondOpinion(finding, first, job) : first;
          ruled.set(finding, final);
          job.onRuled(final, ruled.size, pending.length);
        }),
      );
    }),
  );
  return findings.map((finding) => ruled.get(finding) ?? finding);
}

function partitionOf({ finder, place }: Finding, { partitions }: Context): Partition | undefined {
  return finder.partition === undefined ? partitionFor(partitions, place.file) : partitions[finder.partition];
}

function batchesOf(pending: Finding[], { settings: { mode, budgets }, context }: VerifyJob): Finding[][] {
  return [...groupBy(pending, (finding) => partitionOf(finding, context)).values()].flatMap((findings) => {
    if (mode === 'quick') return [findings];
    // Those that were confirmed once share requests.
    const singles = findings
      .filter(({ finder }) => finder.carried !== 'verify')
      .slice(0, budgets.singleVerifiers);
    const rest = findings.filter((finding) => !singles.includes(finding));
    return [...singles.map((finding) => [finding]), ...chunks(rest, BATCH_SIZE)];
  });
}

async function withSecondOpinion(finding: Finding, first: Finding, job: VerifyJob): Promise<Finding> {
  const [second = finding] = await ask([finding], job, SECOND_OPINION);
  const outcomeOf = (ruled: Finding): string =>
    isOpen(ruled)
      ? `confirmed as ${ruled.severity}${ruled.ruling?.sameAs ? `, a repeat of ${ruled.ruling.sameAs}` : ''}`
      : ruled.status.is;
  if (outcomeOf(first) === outcomeOf(second))
    return first.status.is === 'unverified' ? first : noted(first, 'A second verifier agreed.');

  const opinions = [first, second].map((ruled) =>
    section('opinion', `${outcomeOf(ruled)}: ${JSON.stringify(ruled.ruling ?? 'no answer')}`),
  );
  const brief = ['Two verifiers disagree. Check the evidence of both, and decide.', ...opinions].join('\n');
  const [tieBreak = finding] = await ask([finding], job, brief);
  return noted(
    tieBreak,
    `Two verifiers disagreed (${outcomeOf(first)}, ${outcomeOf(second)}), so a third was asked.`,
  );
}

/** One request, and what it does to each finding in it. */
async function ask(batch: Finding[], job: VerifyJob, brief?: string): Promise<Finding[]> {
  const { context, models } = job;
  const ids = batch.map(({ id }) => id);
  const rulingsOf = async (answers: (Verification | ModelFailure)[]): Promise<Finding[]> => {
    const evidence = answers.flatMap((answer) =>
      answer instanceof ModelFailure ? [] : answer.evidence.map(cited),
    );
    const sources = await Sources.of(
      context.change,
      evidence.map(({ place }) => place),
    );
    return batch.map((finding, i) => applyVerification(finding, answers[i] ?? UNANSWERED, sources));
  };
  const partition = batch[0] && partitionOf(batch[0], context);
  if (!models || !partition)
    return rulingsOf(ids.map(() => (models ? NO_MATERIAL : new ModelFailure('no_model'))));

  const tier = batch.map(({ finder }) => finder.tier ?? 'sonnet').reduce<Tier>(higherTier, 'sonnet');
  const answers = await models.session.ask({
    ...sharedQuestion(models, partition, tier),
    task: `verify:${ids.join(',')}`,
    instruction: verifierTask(batch, models.catalog, job.rivalsOf, brief),
    images: exhibitsOf(batch).flatMap(({ images = [] }) => images),
    read: (json) => {
      const given = readReply(json, 'verifications')?.verifications ?? [];
      const found = ids.map(
        (id) => given.find(({ candidate_id }) => candidate_id.trim() === id) ?? UNANSWERED,
      );
      return found.every((answer) => answer === UNANSWERED) ? undefined : found;
    },
    // An answer that decides nothing is not kept, so that a retry asks again.
    isFinal: async (found) => (await rulingsOf(found)).every(({ status }) => status.is !== 'unverified'),
  });
  if (answers instanceof ModelFailure) return rulingsOf(ids.map(() => answers));
  const rulings = await rulingsOf(answers);
  const again = await Promise.all(
    batch.map(async (finding, i) =>
      answers[i] === UNANSWERED ? ask([finding], job, brief) : rulings.slice(i, i + 1),
    ),
  );
  return again.flat();
}

const UNANSWERED = new ModelFailure('invalid_reply', { detail: 'it did not rule on this candidate' });
const NO_MATERIAL = new ModelFailure('invalid_reply', {
  detail: 'this change has no text to check it against',
  remedy: 'Review a scope that holds its code.',
});
