import type { ObjectStore } from '../object-store';
import type { Comparison } from '../scope';

export async function uncommittedChanges(
  kind: 'staged' | 'working' | 'uncommitted',
  store: ObjectStore,
): Promise<Comparison> {
  const { head } = store.repository;
  const commits = { baseCommit: head, headCommit: null };
  const base = kind === 'working' ? store.indexTree() : store.commitTree(head);
  if (kind === 'staged') {
    const [baseTree, headTree] = await Promise.all([base, store.indexTree()]);
    return {
      ...commits,
      label: 'staged changes',
      emptyHint: 'Stage a change, or review the working tree.',
      baseTree,
      headTree,
    };
  }
  const [baseTree, { tree, uncopied }] = await Promise.all([base, store.workingTree()]);
  return {
    ...commits,
    label: kind === 'working' ? 'unstaged changes' : 'uncommitted changes',
    baseTree,
    headTree: tree,
    uncopied,
  };
}
