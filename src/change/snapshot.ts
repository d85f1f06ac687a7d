import { hashOf } from '../base/hash';
import { withTemporaryFolder } from '../base/temporary';
import { Blobs } from './blobs';
import { withDownloads } from './downloads';
import { ObjectStore } from './object-store';
import { findRepository, type Repository } from './repository';
import type { ReviewedContent } from './reviewed-content';
import { isForeign, type Comparison, type Scope } from './scope';
import { resolveScope } from './scopes/resolve';
import { GitTree } from './tree';

/** A change, frozen. */
export interface Snapshot extends Comparison {
  scope: Scope;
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
  return withTemporaryFolder('objects', async (folder) => {
    const store = await ObjectStore.open(repository, folder);
    const comparison = await withDownloads(await resolveScope(scope, store), store);
    const blobs = new Blobs(store.git, store.partialClone);
    const treeOf = (id: string): GitTree => new GitTree(id, store.git, blobs, () => store.downloadedPart(id));
    const base = treeOf(comparison.baseTree);
    const head = treeOf(comparison.headTree);
    const committedId = await store.commitTree(comparison.rulesCommit ?? comparison.baseCommit);
    const committed = committedId === base.id ? base : treeOf(committedId);
    const fingerprint = await fingerprintFor(scope, comparison, store);
    return await job({ ...comparison, scope, repository, store, blobs, base, head, committed, fingerprint });
  });
}

/** Equal to an audit record's `scope.fingerprint` while the reviewed content is unchanged. */
export async function fingerprintOf(folder: string, scope: Scope, gitPath?: string): Promise<string> {
  const repository = await findRepository(folder, gitPath);
  // Each review moves what "last" means, so only the working tree can be compared.
  if (scope.kind === 'since-last')
    return withSnapshot(repository, { kind: 'uncommitted' }, ({ head }) => head.id);
  return withSnapshot(repository, scope, ({ fingerprint }) => fingerprint);
}

export async function isEmpty(folder: string, scope: Scope, gitPath?: string): Promise<boolean> {
  return withSnapshot(
    await findRepository(folder, gitPath),
    scope,
    ({ base, head, uncopied = [] }) =>
      base.id === head.id && uncopied.every(({ status }) => status === 'excluded'),
  );
}

async function fingerprintFor(
  scope: Scope,
  { baseTree, headTree, uncopied }: Comparison,
  store: ObjectStore,
): Promise<string> {
  if (scope.kind === 'since-last') return headTree;
  // Both trees of a files review hold the whole working tree, but an edit elsewhere does not outdate it.
  return hashOf(
    scope.kind === 'files'
      ? await store.git.text(['diff-tree', '-r', baseTree, headTree])
      : [baseTree, headTree],
    uncopied,
  );
}

/** What a later `since-last` review starts from. */
export async function reviewedContent(
  { scope, store, head, committed, baseCommit, headCommit, rulesCommit, omitted }: Snapshot,
  changedPaths: string[],
): Promise<ReviewedContent | null> {
  if (isForeign(scope)) return null;
  if (headCommit) return { commit: headCommit, files: {} };
  // What a merge brings is not in the commit that the next review would start from.
  if (omitted && scope.kind !== 'since-last') return null;
  // These two scopes leave other uncommitted changes unread.
  const isPartial = scope.kind === 'files' || scope.kind === 'working';
  const seen = new Set(changedPaths);
  const differing = [...(await store.differences(committed.id, head.id))];
  return {
    commit: rulesCommit ?? baseCommit,
    files: Object.fromEntries(differing.filter(([path]) => !isPartial || seen.has(path))),
  };
}
