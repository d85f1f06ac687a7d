import { once } from 'node:events';
import { cancellable } from '../base/cancellable';
import { sum } from '../base/collections';
import { reviewError } from '../base/errors';
import { squash, truncate } from '../base/text';
import { mapToPresent } from '../change/mapping';
import { findRepository, type Repository } from '../change/repository';
import type { Scope } from '../change/scope';
import { pullNumberIn } from '../change/scopes/commits';
import { isEmpty } from '../change/snapshot';
import { partitionFor } from '../context/gather';
import type { Material } from '../context/material';
import { answerOf, type Asking } from '../findings/answer';
import { quotedCode } from '../findings/claim';
import type { Answer } from '../findings/conversation';
import type { Finding } from '../findings/finding';
import { readConversations, saveTurn } from '../ledger/conversations';
import { updateLedger } from '../ledger/ledger';
import { lineKey } from '../ledger/lines';
import { Present } from '../ledger/present';
import { record } from '../ledger/record';
import { readKept, textNameIn } from '../ledger/texts';
import { whereNow } from '../ledger/where';
import { ModelFailure } from '../model/failure';
import { billedInput } from '../model/prices';
import { higherTier } from '../model/tiers';
import type { Review } from '../report/review';
import { sessionFor } from './connect';
import { handedOver } from './hand-over';
import { withPreparedAgain, type Prepared } from './prepare';
import { asTheyStand } from './reports';
import type { ReviewHost, ReviewRequest } from './request';

export interface AskRequest extends ReviewRequest {
  review: Review;
  findingId: string;
  question: string;
}

/** The finding and its review, as they stand after the answer. */
export interface Answered {
  answer: Answer;
  finding: Finding;
  review: Review;
}

const MAX_QUESTION_CHARS = 8000;

/** Puts a person's words to a finding, on the code as it is now. With an agent as the model, it throws `Waiting` until that has answered. */
export function ask(request: AskRequest, host: ReviewHost): Promise<Answered> {
  return cancellable(host.signal, async (signal) => {
    const { target, policy, environment, findingId } = request;
    const { model: given } = host;
    if (!given) throw reviewError('needs_model', 'Answering a question');
    if (!request.question.trim()) throw reviewError('bad_option', 'The question', '', 'a sentence or two');
    const standing = async (): Promise<Omit<Answered, 'answer'>> => {
      const review = (await asTheyStand({ ...environment, folder: target.folder }))(request.review);
      const finding = review.findings.find(({ id }) => id === findingId);
      if (!finding) throw reviewError('no_such_finding', findingId, 'finding');
      return { review, finding };
    };
    const repository = await findRepository(target.folder, environment.gitPath, signal);
    const { review, finding } = await standing();
    const scope = scopeNow(review, target.scope, repository);
    // Where the work has been put away, its file is all that is left to read.
    const isGone =
      ['uncommitted', 'all'].includes(scope.kind) &&
      (await isEmpty(target.folder, scope, environment.gitPath));
    const now = {
      ...target,
      scope: isGone ? { kind: 'files' as const, paths: [finding.place.file] } : scope,
      intent: review.intent,
      planStep: undefined,
    };

    const answer = await withPreparedAgain(
      { ...request, target: now, policy: { ...policy, maxCost: policy.maxCost ?? review.max_cost } },
      { signal, model: given },
      async (prepared) => {
        const question = truncate(
          prepared.context.redactor.redact(request.question.trim()),
          MAX_QUESTION_CHARS,
        );
        const asking = { ...(await askingOf(finding, review, prepared)), question };
        // Its own word against another model's finding would be a dismissal.
        if (given.isAgent && !review.answered_by)
          asking.powerless = 'An agent cannot overrule the model that found it.';

        const model = 'send' in given ? given : handedOver(given, prepared);
        const session = sessionFor(model, prepared, request, { ...host, signal });
        // Saved first, so that a cancel or a reload does not lose what was typed.
        const turn = { question, review: review.review_id, code: quotedCode(finding) };
        await saveTurn(repository, finding, turn);
        return inTurn(review.review_id, signal, async () => {
          session.spend.startFrom(model.ids[asking.tier], await spentOn(review, repository));
          let answered: Answer | undefined;
          try {
            const outcome = await answerOf(asking, session);
            if (outcome instanceof ModelFailure) throw reviewError('no_answer', outcome.message);
            signal.throwIfAborted();
            const known = outcome.now ? [...outcome.knew, ...review.scope.changed_files] : [];
            const texts = Object.fromEntries(known.map((file) => [file, reviewedName(review, file) ?? '']));
            return (answered = { ...outcome, texts, byAgent: given.isAgent });
          } finally {
            const spent = await session.close();
            const cost = { usd: spent.costUsd ?? 0, tokens: billedInput(spent) + spent.output };
            await saveTurn(repository, finding, { ...turn, answer: answered }, cost);
          }
        });
      },
    );

    const after = await standing();
    if (answer.now === 'Block') await standFromNowOn(after.review, repository);
    return { answer, ...after };
  });
}

const answering = new Map<string, Promise<unknown>>();

/** A review's questions are answered one by one, so that each knows what the others have spent. */
async function inTurn<T>(reviewId: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  while (answering.has(reviewId) && !signal.aborted)
    await Promise.race([answering.get(reviewId), once(signal, 'abort')]);
  signal.throwIfAborted();
  const result = work().finally(() => answering.delete(reviewId));
  answering.set(reviewId, Promise.allSettled([result]));
  return result;
}

/** The reviewed work as it is now: with the working tree, if it is checked out. */
function scopeNow(
  { scope: { mode, base, head, branch, label, content } }: Review,
  given: Scope,
  repository: Repository,
): Scope {
  if (mode === 'patch' && given.kind === 'patch' && given.text) return given;
  if (mode === 'pr') return { kind: 'pr', number: pullNumberIn(label) };
  const isElsewhere = ['commit', 'range', 'pushed'].includes(mode) || branch !== repository.branch;
  if (isElsewhere && head)
    return base ? { kind: 'range', from: base, to: head } : { kind: 'commit', rev: head };
  // Work that was uncommitted may have been committed since.
  const start = ['branch', 'all'].includes(mode) ? base : (content?.commit ?? base);
  return start && start !== repository.head ? { kind: 'all', base: start } : { kind: 'uncommitted' };
}

async function askingOf(
  finding: Finding,
  review: Review,
  prepared: Prepared,
): Promise<Omit<Asking, 'question'>> {
  const { snapshot, context, catalog } = prepared;
  const { place, quote, finder } = finding;
  const text = textNameIn(review, place.file) ?? '';
  const { base, mode } = review.scope;
  const present = await Present.of(snapshot, context, [{ path: place.file, text, since: base }]);
  const found = await whereNow(finding, { texts: { [place.file]: text }, base, scope: mode }, present);
  return {
    context,
    finding: { ...finding, place: found?.place ?? place },
    isIntact: found?.lines === 'same' || quote.code === '',
    material: materialOf(found?.place.file ?? place.file, review, prepared),
    tier: higherTier(catalog.lenses.find(({ id }) => id === finder.lens)?.tier ?? 'sonnet', 'sonnet'),
    async wasReviewed({ place: at, side, excerpt }, lines) {
      if (snapshot.fingerprint === review.scope.fingerprint) return true;
      const text = (await readKept(snapshot.repository, reviewedName(review, at.file), at.file)) ?? [];
      return side === 'old'
        ? !squash(text.join('\n')).includes(squash(excerpt))
        : mapToPresent({ place: at, text: lines }, text).lines === 'same';
    },
  };
}

/** The ledger keeps the changed and cited files, and git has the others. */
function reviewedName(review: Review, file: string): string | undefined {
  return (
    textNameIn(review, file) ?? textNameIn({ ...review, scope: { ...review.scope, texts: undefined } }, file)
  );
}

/** The diff of the reviewed files alone. Other work in progress was never meant to be sent. */
function materialOf(file: string, { scope, intent }: Review, { context }: Prepared): Material {
  const isReviewed = ({ path }: { path: string }): boolean =>
    path === file || scope.changed_files.includes(path);
  const change = { ...context.change, files: context.change.files.filter(isReviewed), leftOut: [] };
  const { pieces = [], instructions = [], related } = partitionFor(context.partitions, file) ?? {};
  const own = pieces.filter((piece) => isReviewed(piece.file));
  return {
    intent,
    change,
    instructions,
    pieces: own,
    related: own.length === pieces.length ? related : undefined,
  };
}

/** A review and the questions about it share one spend limit. */
async function spentOn(
  { review_id, usage }: Review,
  repository: Repository,
): Promise<{ usd: number; tokens: number }> {
  const own = {
    input: usage.input_tokens,
    cacheRead: usage.cache_read_tokens,
    cacheWrite: usage.cache_write_tokens,
    output: usage.output_tokens,
  };
  const questions = (await readConversations(repository)).spent.filter(({ review }) => review === review_id);
  const all = [{ usd: usage.cost_usd ?? 0, tokens: billedInput(own) + own.output }, ...questions];
  return { usd: sum(all.map(({ usd }) => usd)), tokens: sum(all.map(({ tokens }) => tokens)) };
}

/** A Block that an answer confirmed is owed by later reviews, like any other. */
function standFromNowOn(review: Review, repository: Repository): Promise<void> {
  return updateLedger(repository, (ledger) => {
    if (ledger.lines[lineKey(review.scope, repository.root)]?.timestamp === review.timestamp)
      record(ledger, review, repository.root);
  });
}
