import { unique } from '../base/collections';
import { messageOf, ReviewError } from '../base/errors';
import type { Repository } from '../change/repository';
import { isResolved, openFindings, type Review } from '../report/review';
import type { Dismissed } from './dismiss-replies';
import type { Comment, Forge, Pull, Remark } from './forge';
import { summaryIn, type Memory } from './memory';
import { postedIn, remarkOf, restated, type Posted } from './remarks';
import { shownLines } from './shown-lines';
import { dismissalInWords, summaryOf } from './summary';

/** More in one review would bury the worst, and may pass a forge's limits. The rest are in the summary. */
const MOST_REMARKS = 50;

interface Publishing {
  forge: Forge;
  repository: Repository;
  pull: Pull;
  commits: { base: string; head: string; since?: string };
  /** What our account has written so far. */
  own: Comment[];
  memory: Memory;
  ignored: Dismissed['ignored'];
  warn: (message: string) => void;
}

/** Brings the pull request up to date with a review. Returns how many findings got a comment. */
export async function publish(review: Review, job: Publishing): Promise<number> {
  const { forge, commits, own, pull } = job;
  const posted = postedIn(own);
  const inline = new Set(posted.map(({ findingId }) => findingId));
  const fresh = openFindings(review).filter(({ id, severity }) => severity !== 'FYI' && !inline.has(id));
  const anchorOf = await shownLines(
    job.repository,
    commits,
    unique(fresh.flatMap(({ place }) => place.file || [])),
  );
  const remarks = fresh
    .flatMap((finding): [Remark, string][] => {
      const remark = remarkOf(finding, anchorOf, forge);
      return remark ? [[remark, finding.id]] : [];
    })
    .slice(0, MOST_REMARKS);

  // The summary is the memory, so it is written even if the rest fails.
  try {
    const refused =
      remarks.length > 0
        ? await forge.review(
            commits.head,
            remarks.map(([remark]) => remark),
          )
        : [];
    for (const [remark, id] of remarks) if (!refused.includes(remark)) inline.add(id);
    for (const one of posted) await restate(one, review, job);
    return remarks.length - refused.length;
  } finally {
    const body = summaryOf(review, { ...job, ...commits, inline, filesUrl: pull.filesUrl });
    const summary = summaryIn(own);
    await (summary ? forge.edit(summary, body) : forge.add(body));
  }
}

/** Marks a comment as resolved or dismissed, or as open once more. */
async function restate(
  posted: Posted,
  review: Review,
  { forge, memory, commits, warn }: Publishing,
): Promise<void> {
  const finding = review.findings.find(({ id }) => id === posted.findingId);
  // The summary that knew it was deleted, and a whole new review has not raised it.
  const isForgotten =
    !finding &&
    !commits.since &&
    memory.reviewed?.head === commits.head &&
    !memory.entries.some((entry) => entry.finding.id === posted.findingId);
  const isMended = isResolved({ id: posted.findingId }, review.comparison);
  const state = isMended || isForgotten ? 'resolved' : finding?.status.is;
  if ((state !== 'resolved' && state !== 'dismissed' && state !== 'open') || state === posted.state) return;
  const line =
    finding && state === 'dismissed'
      ? `**Dismissed** ${dismissalInWords(finding, memory)}`
      : `**${isMended ? 'Resolved' : 'No longer found'}** as of ${commits.head.slice(0, 8)}.`;
  await forge.edit(posted.comment, restated(posted, state, line));
  await forge.setResolved?.(posted.comment, state !== 'open').catch((error: unknown) => {
    // GitHub allows this only to a token that may also write code.
    if (!(error instanceof ReviewError)) throw error;
    warn(`A comment is marked ${state}, but its thread was left as it was. ${messageOf(error)}`);
  });
}
