import type { ObjectStore, Uncopied } from './object-store';
import type { Repository } from './repository';

/** What to compare. */
export type Scope = { kind: 'staged' } | { kind: 'working' } | { kind: 'uncommitted' };

/** A scope, resolved to two git trees. */
export interface Comparison {
  /** The scope in words, to follow "there are no". */
  label: string;
  /** What to try when the change is empty. */
  emptyHint: string;
  baseTree: string;
  headTree: string;
  /** The last commit before the change, whose rules it is judged by. */
  baseCommit: string | null;
  headCommit: string | null;
  uncopied: Uncopied[];
}

export async function resolveScope(
  scope: Scope,
  repository: Repository,
  store: ObjectStore,
): Promise<Comparison> {
  const { head } = repository;
  const uncommitted = { baseCommit: head, headCommit: null, emptyHint: '' };
  switch (scope.kind) {
    case 'staged': {
      const [baseTree, headTree] = await Promise.all([store.commitTree(head), store.indexTree()]);
      const emptyHint = 'Stage a change, or review the working tree.';
      return { ...uncommitted, label: 'staged changes', emptyHint, baseTree, headTree, uncopied: [] };
    }
    case 'working': {
      const [baseTree, { tree, uncopied }] = await Promise.all([store.indexTree(), store.workingTree()]);
      return { ...uncommitted, label: 'unstaged changes', baseTree, headTree: tree, uncopied };
    }
    case 'uncommitted': {
      const [baseTree, { tree, uncopied }] = await Promise.all([store.commitTree(head), store.workingTree()]);
      return { ...uncommitted, label: 'uncommitted changes', baseTree, headTree: tree, uncopied };
    }
  }
}
