import { reviewError } from '../../base/errors';
import type { Git } from '../git';
import type { ObjectStore } from '../object-store';
import type { Comparison, Scope } from '../scope';

const MAX_MESSAGES = 30;
const USUAL_DEFAULTS = ['origin/main', 'origin/master', 'main', 'master'];

/** The id of a commit, or undefined. Only ids are passed on to git, so a name can never act as an option. */
export async function findCommit(git: Git, name: string): Promise<string | undefined> {
  if (!name || name.startsWith('-')) return undefined;
  const id = await git.text(['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`], {
    allowExit: [1, 128],
  });
  return /^[0-9a-f]+$/.test(id) ? id : undefined;
}

export async function findMergeBase(git: Git, a: string, b: string): Promise<string | undefined> {
  return (await git.text(['merge-base', a, b], { allowExit: [1] })) || undefined;
}

async function requireCommit(git: Git, name: string): Promise<string> {
  const id = await findCommit(git, name);
  if (!id) throw reviewError('no_such_commit', name);
  return id;
}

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
  const { git, branch } = store.repository;
  const base = given ? await localOrRemote(git, given) : await defaultBranch(git);
  const comparison = await rangeChanges({ kind: 'range', from: base, to: 'HEAD', mergeBase: true }, store);
  return {
    ...comparison,
    label: `changes on ${branch ?? 'HEAD'} since ${base}`,
    emptyHint: 'A branch review covers commits only.',
  };
}

export async function commitChanges(rev: string, store: ObjectStore): Promise<Comparison> {
  const { git } = store.repository;
  const head = await requireCommit(git, rev);
  // Read from the commit itself: in a shallow clone git hides the parent, and the whole tree would pass for new.
  const [header = ''] = (await git.text(['cat-file', 'commit', head])).split('\n\n');
  const parent = /^parent (\w+)/m.exec(header)?.[1];
  return between(
    parent ? await requireCommit(git, parent) : null,
    head,
    `changes in commit ${head.slice(0, 8)}`,
    store,
  );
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

/** A fresh clone, as in CI, has most branches only under the remote's name. */
async function localOrRemote(git: Git, name: string): Promise<string> {
  const remote = `origin/${name}`;
  return !(await findCommit(git, name)) && (await findCommit(git, remote)) ? remote : name;
}

async function defaultBranch(git: Git): Promise<string> {
  const remoteHeads = await git.text(['for-each-ref', '--format=%(symref:short)', 'refs/remotes/*/HEAD']);
  const named = remoteHeads
    .split('\n')
    .sort((a, b) => Number(b.startsWith('origin/')) - Number(a.startsWith('origin/')));
  for (const name of [...named, ...USUAL_DEFAULTS]) if (await findCommit(git, name)) return name;
  throw reviewError('no_default_branch');
}
