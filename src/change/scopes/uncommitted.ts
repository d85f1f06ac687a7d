import { listNames, plural } from '../../base/text';
import type { ObjectStore } from '../object-store';
import type { Comparison } from '../scope';
import { defaultBase } from './base-branch';
import { forksOf, uncommittedPaths } from './revisions';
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
    const advice = baseTree === headTree && (await whereElse(store));
    return withoutIncoming({ ...commits, label: 'staged changes', ...advice, baseTree, headTree }, store);
  }
  const [baseTree, { tree, uncopied }] = await Promise.all([base, store.workingTree()]);
  const comparison = {
    ...commits,
    baseTree,
    headTree: tree,
    uncopied,
    ...(baseTree === tree && (await whereElse(store))),
  };
  return kind === 'working'
    ? { ...comparison, label: 'unstaged changes' }
    : withoutIncoming({ ...comparison, label: 'uncommitted changes' }, store);
}

/** Where the changes are, for a scope that has none. */
async function whereElse(store: ObjectStore): Promise<Pick<Comparison, 'emptyHint' | 'instead'>> {
  const { repository } = store;
  const submodules = (await store.editedSubmodules()).map(({ path }) => path);
  const edited = (await uncommittedPaths(repository)).filter((path) => !submodules.includes(path));
  const inSubmodules =
    submodules.length > 0
      ? `The edits inside ${listNames(submodules)} belong to a submodule: start a review from its folder.`
      : '';
  if (edited.length > 0)
    return {
      emptyHint: `There are uncommitted changes, in ${listNames(edited, 3)}. ${inSubmodules}`,
      instead: 'uncommitted',
    };
  const base = (await defaultBase(repository)) ?? '';
  const [fork] = repository.head ? await forksOf(repository.git, repository.head, [base]) : [];
  return fork?.distance && !inSubmodules
    ? { emptyHint: `This branch has ${plural(fork.distance, 'commit')} since ${base}.`, instead: 'branch' }
    : { emptyHint: inSubmodules };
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
    instead: undefined,
    omitted: leftOut,
  };
}
