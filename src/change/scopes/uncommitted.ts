import { listNames } from '../../base/text';
import type { ObjectStore } from '../object-store';
import type { Comparison } from '../scope';
import { automaticTree, findIncoming, nameOfIncoming } from './incoming';

export async function uncommittedChanges(
  kind: 'staged' | 'working' | 'uncommitted',
  store: ObjectStore,
): Promise<Comparison> {
  const { head } = store.repository;
  const commits = { baseCommit: head, headCommit: null };
  const base = kind === 'working' ? store.indexTree() : store.commitTree(head);
  if (kind === 'staged') {
    const [baseTree, headTree] = await Promise.all([base, store.indexTree()]);
    const emptyHint = baseTree === headTree ? await whereElse(store) : undefined;
    return withoutIncoming({ ...commits, label: 'staged changes', emptyHint, baseTree, headTree }, store);
  }
  const [baseTree, { tree, uncopied }] = await Promise.all([base, store.workingTree()]);
  const comparison = { ...commits, baseTree, headTree: tree, uncopied };
  return kind === 'working'
    ? { ...comparison, label: 'unstaged changes' }
    : withoutIncoming({ ...comparison, label: 'uncommitted changes' }, store);
}

async function whereElse(store: ObjectStore): Promise<string> {
  const edited = (await store.editedSubmodules()).map(({ path }) => path);
  const inSubmodules = ` The edits inside ${listNames(edited)} belong to a submodule: start a review from its folder.`;
  return `Stage a change, or review the working tree.${edited.length > 0 ? inSubmodules : ''}`;
}

/** During a merge or the like, only what the author has written. HEAD stays the commit before, for rules and the ledger. */
async function withoutIncoming(comparison: Comparison, store: ObjectStore): Promise<Comparison> {
  const { label, baseCommit, baseTree: committed, headTree } = comparison;
  const incoming = await findIncoming(store.repository);
  if (!baseCommit || !incoming) return comparison;
  const name = nameOfIncoming(incoming);
  let baseTree = await automaticTree(incoming, baseCommit, headTree, store);
  if (!baseTree)
    return {
      ...comparison,
      limitations: [`What ${name} brings could not be told apart, so it was reviewed too.`],
    };
  // A merge that drops an incoming edit undoes it for good. Anything else merely does not take it.
  if (incoming.operation !== 'merge') {
    const [brought, changed] = await Promise.all([
      store.differences(baseTree, committed),
      store.differences(committed, headTree),
    ]);
    baseTree = await store.treeWith(baseTree, new Map([...brought].filter(([path]) => !changed.has(path))));
  }
  if (baseTree === committed) return comparison;
  const leftOut = `What git brought in by itself with ${name} was left out. To review that too, review a patch of all ${label}.`;
  return {
    ...comparison,
    label: `${label} beyond ${name}`,
    baseTree,
    emptyHint: leftOut,
    omitted: leftOut,
  };
}
