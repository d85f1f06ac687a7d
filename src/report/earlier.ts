import { isForeign, type ReviewedContent, type Scope } from '../change/scope';
import type { Previous } from '../findings/comparison';
import type { Finding } from '../findings/finding';
import type { Audit } from './audit';
import { auditsIn } from './store';
import { openFindings } from './summary';

/** How far back to look for this branch's reviews, so that a long history does not slow a review. */
const MAX_FILES_READ = 100;

/** This branch's reviews, newest first, back to its last complete one. A pull request or a patch has its own line. */
export async function earlierReviews(
  folder: string,
  branch: string | null,
  label?: string,
): Promise<Audit[]> {
  const reviews: Audit[] = [];
  let read = 0;
  for await (const { audit } of auditsIn(folder)) {
    const { scope } = audit;
    const isOurs = label
      ? scope.label === label
      : scope.branch === branch && scope.fingerprint !== '' && !isForeign({ kind: scope.mode });
    if (isOurs) reviews.push(audit);
    if ((isOurs && readAllCode(audit)) || ++read >= MAX_FILES_READ) break;
  }
  return reviews;
}

/** A runtime review alone may be complete, but no code lens has read its change. */
function readAllCode({ aggregated_verdict, invocation }: Audit): boolean {
  return aggregated_verdict.complete && invocation.reviewers_flag !== 'runtime';
}

export function lastReviewedContent(reviews: Audit[]): ReviewedContent | undefined {
  return reviews.find(readAllCode)?.scope.content ?? undefined;
}

/** The Blocks that still stand. An incomplete review settles only those that it ruled on. */
export function standingBlocks(reviews: Audit[]): Finding[] {
  const latest = new Map<string, Finding>();
  for (const audit of reviews.toReversed()) {
    const settled = audit.set_aside.filter(({ status }) => status !== 'unverified');
    for (const finding of [...openFindings(audit), ...settled]) latest.set(finding.id, finding);
  }
  return [...latest.values()].filter(({ status, severity }) => status === 'open' && severity === 'Block');
}

export function previousOf([last]: Audit[], scope: Scope, label: string): Previous | undefined {
  const readsWorkingTree = ['working', 'uncommitted', 'files', 'since-last'].includes(scope.kind);
  return (
    last && {
      timestamp: last.timestamp,
      open: openFindings(last),
      comparable: last.scope.label === label || readsWorkingTree,
    }
  );
}
