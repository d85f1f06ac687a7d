import { reviewError } from '../../base/errors';
import { listNames } from '../../base/text';
import { Blobs } from '../blobs';
import type { ObjectStore } from '../object-store';
import type { Comparison, ReviewedContent } from '../scope';
import { findCommit } from './commits';

/** From what the last complete review saw, to the working tree. */
export async function changesSince(
  last: ReviewedContent | undefined,
  store: ObjectStore,
): Promise<Comparison> {
  const { git, branch } = store.repository;
  if (!last || (last.commit && !(await findCommit(git, last.commit))))
    throw reviewError('no_last_review', branch ?? 'HEAD');
  const [committedTree, { tree, uncopied }] = await Promise.all([
    store.commitTree(last.commit),
    store.workingTree(),
  ]);

  // No copy of reviewed text is kept. Text that was never staged and has been edited since is gone.
  const idOf = (entry: string | null): string => entry?.split(' ')[1] ?? '';
  const files = Object.entries(last.files);
  const present = await new Blobs(store.git).sizes(files.map(([, entry]) => idOf(entry)).filter(Boolean));
  const isGone = (entry: string | null): boolean =>
    entry !== null && !entry.startsWith('160000') && !present.has(idOf(entry));
  const gone = files.filter(([, entry]) => isGone(entry)).map(([path]) => path);
  return {
    label: 'changes since the last review',
    emptyHint: "That review's verdict stands.",
    baseTree: await store.treeWith(committedTree, new Map(files.filter(([, entry]) => !isGone(entry)))),
    headTree: tree,
    baseCommit: last.commit,
    headCommit: null,
    uncopied,
    limitations:
      gone.length > 0
        ? [
            `The last reviewed text of ${listNames(gone)} was never staged, so its whole uncommitted change was reviewed again.`,
          ]
        : [],
  };
}
