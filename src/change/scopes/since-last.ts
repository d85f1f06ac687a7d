import { reviewError } from '../../base/errors';
import { fitsRedacted, listNames, REDACTED, splitLines } from '../../base/text';
import { Blobs } from '../blobs';
import { mergeTrees } from '../merge-trees';
import type { ObjectStore } from '../object-store';
import type { Comparison, Scope } from '../scope';
import { SUBMODULE } from '../submodules';
import { GitTree } from '../tree';
import { defaultBase, onRemotes } from './base-branch';
import { findIncoming } from './incoming';
import { findCommit, findMergeBase, requireCommit } from './revisions';

/** From what the last complete review saw, to the working tree. */
export async function changesSince(
  { last }: Extract<Scope, { kind: 'since-last' }>,
  store: ObjectStore,
): Promise<Comparison> {
  const { git, branch, head } = store.repository;
  if (!last || (last.commit && !(await findCommit(git, last.commit))))
    throw reviewError('no_last_review', branch ?? 'HEAD');
  const [committedTree, { tree, uncopied }] = await Promise.all([
    store.commitTree(last.commit),
    store.workingTree(),
  ]);

  const blobs = new Blobs(store.git, store.partialClone);
  const committed = new GitTree(committedTree, store.git, blobs);
  const entries = new Map(Object.entries(last.files));
  const inGit = await blobs.sizes([...entries.values()].flatMap((entry) => entry?.split(' ')[1] ?? []));
  const gone: string[] = [];
  for (const [path, entry] of entries) {
    const [mode, id = ''] = entry?.split(' ') ?? [];
    if (!entry || mode === SUBMODULE || inGit.has(id)) continue;
    // Git does not have text that was never staged and has been edited since.
    const kept = last.texts[path];
    if (kept) entries.set(path, await store.addFile(withSecretsOf(await committed.read(path), kept), mode));
    else if (entries.delete(path)) gone.push(path);
  }
  const reviewed = await store.treeWith(committedTree, entries);
  return {
    label: 'changes since the last review',
    emptyHint: "That review's verdict stands.",
    baseTree: reviewed,
    ...(last.commit && (await withWhatBaseBrought(last.commit, reviewed, tree, store))),
    headTree: tree,
    baseCommit: last.commit,
    headCommit: null,
    rulesCommit: head,
    uncopied,
    limitations:
      gone.length > 0
        ? [
            `The last reviewed text of ${listNames(gone)} is not kept, so its whole uncommitted change was reviewed again.`,
          ]
        : [],
  };
}

/** After the base branch was merged in or rebased onto, the reviewed tree with those commits, which are not the author's. */
async function withWhatBaseBrought(
  reviewedCommit: string,
  reviewed: string,
  result: string,
  store: ObjectStore,
): Promise<Pick<Comparison, 'baseTree' | 'omitted'> | undefined> {
  const { git, branch, head } = store.repository;
  const incoming = await findIncoming(store.repository);
  const merging = incoming?.operation === 'merge' ? incoming.commits : [];
  if (!head || !branch || (head === reviewedCommit && merging.length === 0)) return undefined;
  const base = await defaultBase(store.repository);
  // On the base branch itself, its new commits may well be the author's.
  if (!base || base === branch || onRemotes(branch).includes(base)) return undefined;
  const now = await findMergeBase(git, await requireCommit(git, base), head, ...merging);
  const then = now && (await findMergeBase(git, now, reviewedCommit));
  if (!now || !then || now === then) return undefined;
  const [before, after] = await Promise.all([store.commitTree(then), store.commitTree(now)]);
  return {
    baseTree: await mergeTrees({ base: before, ours: reviewed, theirs: after }, result, store),
    omitted: `What ${base} has brought in since then was left out.`,
  };
}

/** Kept text is redacted. A committed secret is put back, so that it does not look added; any other is read again. */
function withSecretsOf(committed = '', kept: string[]): string {
  const old = splitLines(committed);
  const left = new Set(old.keys());
  const restored = kept.map((line) => {
    const hasWords = REDACTED.test(line) && line.split(REDACTED).join('').trim() !== '';
    const at = hasWords ? [...left].find((i) => fitsRedacted(line, old[i] ?? '')) : undefined;
    return at !== undefined && left.delete(at) ? old[at] : line;
  });
  return restored.map((line) => `${line}\n`).join('');
}
