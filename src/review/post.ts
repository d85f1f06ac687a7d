import { cancellable } from '../base/cancellable';
import { ReviewError } from '../base/errors';
import { hashOf } from '../base/hash';
import { plural } from '../base/text';
import { findRepository, type Repository } from '../change/repository';
import { Refusal } from '../forge/client';
import { isAncestor, mergeBaseOf, restoresBase } from '../forge/commits';
import { dismissedIn } from '../forge/dismiss-replies';
import type { Comment, Forge, Job } from '../forge/forge';
import { ledgerOf, memoryIn, memoryAfter, summaryIn } from '../forge/memory';
import { publish } from '../forge/publish';
import { postedIn } from '../forge/remarks';
import type { ReviewHost, ReviewRequest, ReviewResult } from './request';
import { review } from './review';

export interface PostResult extends ReviewResult {
  /** What became of the posting. */
  outcome: string;
  isFailure?: true;
}

/** Reviews what is new in a pull request, and posts the result there. A failure to post still gives the review. */
export function reviewAndPost(
  request: ReviewRequest,
  job: Job & { number: number },
  host: ReviewHost,
): Promise<PostResult> {
  return cancellable(host.signal, async (signal) => {
    const { target, environment } = request;
    const repository = await findRepository(target.folder, environment.gitPath, signal);
    const forge = job.connect(job.number, {
      signal,
      onWait: (message) => host.emit({ type: 'waiting', message }),
    });
    try {
      return await reviewPull(request, job, { ...host, signal }, { forge, repository });
    } catch (error) {
      if (!(error instanceof Refusal) || !job.baseBranch) throw error;
      // The forge could not even be read. The job's own checkout can still be reviewed.
      const scope = { kind: 'branch' as const, base: job.baseBranch };
      const result = await review({ ...request, target: { ...target, scope } }, host).catch(() =>
        Promise.reject(error),
      );
      return { ...result, outcome: `Nothing was posted. ${error.message}`, isFailure: true };
    }
  });
}

async function reviewPull(
  request: ReviewRequest,
  { number, head: jobHead }: Job & { number: number },
  host: ReviewHost,
  { forge, repository }: { forge: Forge; repository: Repository },
): Promise<PostResult> {
  const pull = await forge.pull();
  const self = await forge.self();
  const comments = await forge.comments();
  const ownOf = (all: Comment[]): Comment[] => all.filter(({ author }) => author === self);
  const before = memoryIn(summaryIn(ownOf(comments)), number);
  const head = jobHead ?? pull.head;
  const base = await mergeBaseOf(repository, pull, head);

  // After a force push, a rebase or a merge of the base, "new" has no meaning. A plan step is judged on the whole.
  const last = before?.reviewed;
  const { maxCost, budgets, prices, nitThreshold, ...depth } = request.policy;
  const policy = hashOf(depth).slice(0, 12);
  const isOnward =
    last?.base === base &&
    last.policy === policy &&
    !request.target.planStep &&
    (await isAncestor(repository, last.head, head)) &&
    !(await restoresBase(repository, { base, since: last.head, head }));
  const scope = { kind: 'pushed' as const, number, base, head, since: isOnward ? last.head : undefined };
  const posted = postedIn(ownOf(comments));
  const { dismissals, ignored } = await dismissedIn(comments, { posted, memory: before, forge, repository });
  const intent = request.target.intent ?? `${pull.title}\n\n${pull.description}`;
  const result = await review(
    {
      ...request,
      target: { ...request.target, scope, intent },
      remembered: { ledger: ledgerOf(before), dismissals },
    },
    host,
  );

  try {
    const { head: now } = await forge.pull();
    if (now !== head)
      return {
        ...result,
        outcome: `Nothing was posted: the head has moved on from ${head.slice(0, 8)} to ${now.slice(0, 8)}, which needs a review of its own.`,
      };
    const memory = await memoryAfter(before, result.review, dismissals, { ...scope, policy }, repository);
    const warn = (message: string): void => host.emit({ type: 'warning', message });
    // Another job may have posted while this one reviewed.
    const own = ownOf(await forge.comments());
    const count = await publish(result.review, {
      forge,
      repository,
      pull,
      commits: scope,
      own,
      memory,
      ignored,
      warn,
    });
    return { ...result, outcome: `Posted the summary and ${plural(count, 'new comment')}.` };
  } catch (error) {
    if (!(error instanceof ReviewError) || host.signal.aborted) throw error;
    return {
      ...result,
      outcome: `The review could not be posted in full. ${error.message}`,
      isFailure: true,
    };
  }
}
