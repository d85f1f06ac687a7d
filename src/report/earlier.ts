import { isForeign, type ReviewedContent, type Scope } from '../change/scope';
import type { Previous } from '../findings/comparison';
import type { Finding } from '../findings/finding';
import type { Audit } from './audit';
import { auditsIn } from './store';
import { openFindings } from './summary';

/** How far back to look for this branch's reviews, so that a long history does not slow a review. */
const MAX_FILES_READ = 100;

/** Two reviews of one of these kinds may cover quite different code. */
const NAMES_ITS_CODE = ['files', 'commit', 'range'];

/**
 * This branch's reviews, newest first, back to the last complete one of the same kind of scope: a review of another
 * scope may not have seen a Block's code. A pull request or a patch has its own line of reviews, named by its label.
 */
export async function earlierReviews(
  folder: string,
  line: { branch: string | null; kind: Scope['kind'] } | { label: string },
): Promise<Audit[]> {
  const reviews: Audit[] = [];
  let read = 0;
  for await (const { audit } of auditsIn(folder)) {
    const { branch, mode, label, fingerprint } = audit.scope;
    const isOurs =
      'label' in line
        ? label === line.label
        : branch === line.branch && fingerprint !== '' && !isForeign({ kind: mode });
    if (isOurs) reviews.push(audit);
    const isAlike =
      'label' in line ||
      (mode === line.kind && !NAMES_ITS_CODE.includes(mode)) ||
      (line.kind === 'since-last' && isOfTheBranch(audit));
    if ((isOurs && isAlike && readAllCode(audit)) || ++read >= MAX_FILES_READ) break;
  }
  return reviews;
}

/** A runtime review alone may be complete, but no code lens has read its change. */
function readAllCode({ aggregated_verdict, invocation }: Audit): boolean {
  return aggregated_verdict.complete && invocation.reviewers_flag !== 'runtime';
}

/** A commit or a range may lie anywhere, so it says nothing of how far this branch is reviewed. */
function isOfTheBranch({ scope }: Audit): boolean {
  return scope.mode !== 'commit' && scope.mode !== 'range';
}

export function lastReviewedContent(reviews: Audit[]): ReviewedContent | undefined {
  return reviews.find((audit) => readAllCode(audit) && isOfTheBranch(audit))?.scope.content ?? undefined;
}

/** The Blocks that still stand. A later review settles only those that it ruled on. */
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
