import type { ObjectStore } from '../object-store';
import type { Comparison, Scope } from '../scope';

/** One round of fixes, laid over the reviewed snapshot. They exist only there until the user takes them. */
export async function editChanges(
  { round, before, after }: Extract<Scope, { kind: 'edits' }>,
  reviewed: Comparison,
  store: ObjectStore,
): Promise<Comparison> {
  const treeWith = async (texts: Record<string, string>): Promise<string> => {
    const entries = await Promise.all(
      Object.entries(texts).map(
        async ([path, text]) => [path, text ? await store.addFile(text) : null] as const,
      ),
    );
    return store.treeWith(reviewed.headTree, new Map(entries));
  };
  const [baseTree, headTree] = await Promise.all([treeWith(before), treeWith(after)]);
  return {
    label: `edits of fix round ${round}`,
    baseTree,
    headTree,
    baseCommit: reviewed.baseCommit,
    headCommit: null,
  };
}
