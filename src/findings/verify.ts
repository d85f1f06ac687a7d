import { chunks, groupBy } from '../base/collections';
import type { Settings } from '../settings/resolve';
import type { Context } from '../context/gather';
import { section } from '../context/material';
import { readReply, type Verification } from '../lenses/reply';
import { sharedQuestion, type Reader } from '../lenses/run-lens';
import { ModelFailure } from '../model/failure';
import { higherTier, type Tier } from '../model/tiers';
import { isAlive, type Issue } from './candidate';
import { bySeverity } from './order';
import { Sources } from './quotes';
import { applyVerification } from './ruling';
import { exhibitsOf, verifierTask } from './verifier-task';

export interface VerifyJob {
  context: Context;
  settings: Settings;
  /** Absent when there is no model. */
  reader?: Reader;
  /** Called as each issue is ruled on. */
  onRuled: (issue: Issue, done: number, total: number) => void;
}

const BATCH_SIZE = 6;

const SECOND_OPINION =
  'You are the second verifier of this Block. You are not told what the first one found.';

export function needsVerifier(issue: Issue, { mode }: Settings): boolean {
  const { severity } = issue.finding;
  return (
    isAlive(issue) && !issue.proven && (severity === 'Block' || (severity === 'Nit' && mode !== 'quick'))
  );
}

/** Has each Block and Nit faced by a verifier that tries to disprove it. The issues keep their order. */
export async function verify(issues: Issue[], job: VerifyJob): Promise<Issue[]> {
  const pending = issues
    .filter((issue) => needsVerifier(issue, job.settings))
    .sort((a, b) => bySeverity(a.finding, b.finding));
  const ruled = new Map<Issue, Issue>();
  await Promise.all(
    batchesOf(pending, job.settings).map(async (batch) => {
      const firstRulings = await ask(batch, job);
      await Promise.all(
        batch.map(async (issue, i) => {
          const first = firstRulings[i] ?? issue;
          const isBlock = [issue, first].some(({ finding }) => finding.severity === 'Block');
          const final =
            job.settings.mode === 'deep' && isBlock ? await withSecondOpinion(issue, first, job) : first;
          ruled.set(issue, final);
          job.onRuled(final, ruled.size, pending.length);
        }),
      );
    }),
  );
  return issues.map((issue) => ruled.get(issue) ?? issue);
}

function batchesOf(pending: Issue[], { mode, budgets }: Settings): Issue[][] {
  return [...groupBy(pending, ({ partition }) => partition).values()].flatMap((issues) => {
    if (mode === 'quick') return [issues];
    const singles = issues.slice(0, budgets.singleVerifiers).map((issue) => [issue]);
    return [...singles, ...chunks(issues.slice(budgets.singleVerifiers), BATCH_SIZE)];
  });
}

async function withSecondOpinion(issue: Issue, first: Issue, job: VerifyJob): Promise<Issue> {
  const [second = issue] = await ask([issue], job, SECOND_OPINION);
  const outcomeOf = ({ finding }: Issue): string =>
    finding.status === 'open' ? `confirmed as ${finding.severity}` : finding.status;
  const noted = (ruling: Issue, note: string): Issue => ({
    ...ruling,
    finding: { ...ruling.finding, notes: [...ruling.finding.notes, note] },
  });
  if (outcomeOf(first) === outcomeOf(second))
    return first.finding.status === 'unverified' ? first : noted(first, 'A second verifier agreed.');

  const opinions = [first, second].map((ruling) =>
    section('opinion', `${outcomeOf(ruling)}: ${JSON.stringify(ruling.finding.verification ?? 'no answer')}`),
  );
  const [tieBreak = issue] = await ask(
    [issue],
    job,
    ['Two verifiers disagree. Check the evidence of both, and decide.', ...opinions].join('\n'),
  );
  return noted(
    tieBreak,
    `Two verifiers disagreed (${outcomeOf(first)}, ${outcomeOf(second)}), so a third was asked.`,
  );
}

/** One request, and what it does to each issue in it. */
async function ask(batch: Issue[], job: VerifyJob, brief?: string): Promise<Issue[]> {
  const { context, reader } = job;
  const ids = batch.map(({ finding }) => finding.id);
  const rulingsOf = async (answers: (Verification | ModelFailure)[]): Promise<Issue[]> => {
    const sources = await Sources.of(
      context.change,
      answers.flatMap((answer) => (answer instanceof ModelFailure ? [] : answer.evidence)),
    );
    return batch.map((issue, i) => applyVerification(issue, answers[i] ?? UNANSWERED, sources));
  };
  const partition = context.partitions[batch[0]?.partition ?? 0];
  if (!reader || !partition)
    return rulingsOf(ids.map(() => (reader ? NO_MATERIAL : new ModelFailure('no_model'))));

  const answers = await reader.session.ask({
    ...sharedQuestion(reader, partition, batch.map(({ tier }) => tier).reduce<Tier>(higherTier, 'sonnet')),
    task: `verify:${ids.join(',')}`,
    instruction: verifierTask(batch, reader.catalog, brief),
    images: exhibitsOf(batch).flatMap(({ images = [] }) => images),
    read: (json) => {
      const given = readReply(json, 'verifications')?.verifications ?? [];
      const found = ids.map(
        (id) => given.find(({ candidate_id }) => candidate_id.trim() === id) ?? UNANSWERED,
      );
      return found.every((answer) => answer === UNANSWERED) ? undefined : found;
    },
    // An answer that decides nothing is not kept, so that a retry asks again.
    isFinal: async (found) =>
      (await rulingsOf(found)).every(({ finding }) => finding.status !== 'unverified'),
  });
  if (answers instanceof ModelFailure) return rulingsOf(ids.map(() => answers));
  const rulings = await rulingsOf(answers);
  const again = await Promise.all(
    batch.map(async (issue, i) =>
      answers[i] === UNANSWERED ? ask([issue], job, brief) : rulings.slice(i, i + 1),
    ),
  );
  return again.flat();
}

const UNANSWERED = new ModelFailure('invalid_reply', { detail: 'it did not rule on this candidate' });
const NO_MATERIAL = new ModelFailure('invalid_reply', {
  detail: 'this change has no text to check it against',
  remedy: 'Review a scope that holds its code.',
});
