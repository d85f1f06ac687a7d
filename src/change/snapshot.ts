import { hashOf } from '../base/hash';
import { Blobs } from './blobs';
import { ObjectStore } from './object-store';
import { findRepository, type Repository } from './repository';
import { resolveScope, type Comparison, type Scope } from './scope';
import { GitTree } from './tree';

/** A change, frozen. */
export interface Snapshot extends Comparison {
  repository: Repository;
  store: ObjectStore;
  blobs: Blobs;
  base: GitTree;
  head: GitTree;
  /** The tree of `baseCommit`. Rules are read here, so that a change cannot rewrite them. */
  committed: GitTree;
  fingerprint: string;
}

/** Freezes a scope for the length of a job, and removes the copy however the job ends. */
export async function withSnapshot<T>(
  repository: Repository,
  scope: Scope,
  job: (snapshot: Snapshot) => Promise<T> | T,
): Promise<T> {
  const store = await ObjectStore.open(repository);
  try {
    const comparison = await resolveScope(scope, repository, store);
    const blobs = new Blobs(store.git);
    const treeOf = (id: string): GitTree => new GitTree(id, store.git, blobs);
    const [base, head] = [treeOf(comparison.baseTree), treeOf(comparison.headTree)];
    const committedId = await store.commitTree(comparison.baseCommit);
    const committed = committedId === base.id ? base : treeOf(committedId);
    const fingerprint = hashOf(base.id, head.id, comparison.uncopied);
    return await job({ ...comparison, repository, store, blobs, base, head, committed, fingerprint });
  } finally {
    await store.dispose();
  }
}

/** Equal to an audit record's `scope.fingerprint` while the reviewed content is unchanged. */
export async function fingerprintOf(folder: string, scope: Scope, gitPath?: string): Promise<string> {
  return withSnapshot(await findRepository(folder, gitPath), scope, ({ fingerprint }) => fingerprint);
}
