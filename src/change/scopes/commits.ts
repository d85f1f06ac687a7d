import { reviewError } from '../../base/errors';
import { listNames } from '../../base/text';
import type { ObjectStore } from '../object-store';
import type { Comparison, Scope } from '../scope';
import { baseBranch } from './base-branch';
import { findMergeBase, parentsOf, requireCommit, uncommittedPaths } from './revisions';

const MAX_MESSAGES = 30;

export async function rangeChanges(
  { from, to, mergeBase }: Extract<Scope, { kind: 'range' }>,
  store: ObjectStore,
): Promise<Comparison> {
  const { git } = store.repository;
  const [first, head] = await Promise.all([requireCommit(git, from), requireCommit(git, to)]);
  const base = mergeBase ? await findMergeBase(git, first, head) : first;
  if (!base) throw reviewError('no_merge_base', from, to);
  return between(base, head, `changes in ${from}${mergeBase ? '...' : '..'}${to}`, store);
}

export async function branchChanges(given: string | undefined, store: ObjectStore): Promise<Comparison> {
  const [commits, edited] = await Promise.all([
    branchCommits(given, store),
    uncommittedPaths(store.repository),
  ]);
  if (edited.length === 0) return commits;
  const omitted = `Uncommitted edits were left out: ${listNames(edited, 3)}.`;
  return {
    ...commits,
    omitted,
    emptyHint: `A branch review covers commits only. ${omitted}`,
    instead: 'all',
  };
}

export async function allChanges(given: string | undefined, store: ObjectStore): Promise<Comparison> {
  const [commits, { tree, uncopied }] = await Promise.all([branchCommits(given, store), store.workingTree()]);
  return {
    ...commits,
    label: `${commits.label}, committed or not`,
    headTree: tree,
    headCommit: null,
    uncopied,
  };
}

/** Ledgers are stored under these words, so they must not change. */
export const pullLabel = (number: number): string => `changes in pull request ${number}`;
export const pullNumberIn = (label: string): number => Number(/\d+/.exec(label)?.[0]);

/** Its rules are always those of the merge base, which its author cannot change. */
export async function pushedChanges(
  { number, base, head, since }: Extract<Scope, { kind: 'pushed' }>,
  store: ObjectStore,
): Promise<Comparison> {
  const label = pullLabel(number) + (since ? ` since ${since.slice(0, 8)}` : '');
  return { ...(await between(since ?? base, head, label, store)), rulesCommit: base };
}

async function branchCommits(given: string | undefined, store: ObjectStore): Promise<Comparison> {
  const { branch } = store.repository;
  const { named, base } = await baseBranch(given, store.repository);
  const comparison = await rangeChanges({ kind: 'range', from: base, to: 'HEAD', mergeBase: true }, store);
  return {
    ...comparison,
    label: `changes on ${branch ?? 'HEAD'} since ${base}`,
    limitations:
      base === named
        ? []
        : [`The commits that ${base} has and ${named} lacks were left out, as no part of this branch.`],
  };
}

export async function commitChanges(rev: string, store: ObjectStore): Promise<Comparison> {
  const { git } = store.repository;
  const head = await requireCommit(git, rev);
  const [parent] = await parentsOf(git, head);
  const base = parent ? await requireCommit(git, parent) : null;
  return between(base, head, `changes in commit ${head.slice(0, 8)}`, store);
}

async function between(
  base: string | null,
  head: string,
  label: string,
  store: ObjectStore,
): Promise<Comparison> {
  const log = [
    'log',
    '-z',
    '--format=%B',
    '--no-show-signature',
    '--encoding=UTF-8',
    '--reverse',
    `-n${MAX_MESSAGES}`,
  ];
  const [baseTree, headTree, messages] = await Promise.all([
    store.commitTree(base),
    store.commitTree(head),
    store.repository.git.fields([...log, base ? `${base}..${head}` : head, '--']),
  ]);
  const text = messages.map((message) => message.trim()).join('\n\n');
  return {
    label,
    baseTree,
    headTree,
    baseCommit: base,
    headCommit: head,
    intent: { text, source: 'commits' },
  };
}
