import type { Finding } from '../findings/finding';
import type { Audit } from './audit';
import { auditsIn } from './store';
import { openFindings } from './summary';

/** How far back to look for this branch's reviews, so that a long history does not slow a review. */
const MAX_FILES_READ = 100;

/** This branch's reviews, newest first, back to its last complete one. */
export async function earlierReviews(folder: string, branch: string | null): Promise<Audit[]> {
  const reviews: Audit[] = [];
  let read = 0;
  for await (const { audit } of auditsIn(folder)) {
    const onBranch = audit.scope.branch === branch && audit.scope.fingerprint !== '';
    if (onBranch) reviews.push(audit);
    if ((onBranch && audit.aggregated_verdict.complete) || ++read >= MAX_FILES_READ) break;
  }
  return reviews;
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
