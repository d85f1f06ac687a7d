import { setMaxListeners } from 'node:events';
import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { messageOf, reviewError } from '../base/errors';
import { isInside } from '../base/locations';
import { findProgram } from '../base/process';
import { Git, ifRefused, type GitOptions } from './git';

export interface Repository {
  root: string;
  git: Git;
  objectsDir: string;
  indexFile: string;
  /** Git's folder for this worktree. */
  gitDir: string;
  /** Git's own folder, which worktrees share. */
  commonDir: string;
  /** The variables that lead git here, where the root alone does not. */
  location: Record<string, string>;
  /** In a partial clone, the remote that has what it lacks. */
  promisor?: string;
  /** Null before the first commit. */
  head: string | null;
  headTree?: string;
  /** Null on a detached HEAD. */
  branch: string | null;
}

export async function findRepository(
  folder: string,
  givenGit?: string,
  signal?: AbortSignal,
): Promise<Repository> {
  const real = await realpath(folder).catch(() => {
    throw reviewError('not_a_repository', folder);
  });
  // Each git process and request listens for the abort, and many run at once.
  if (signal) setMaxListeners(0, signal);
  // Windows would look for a bare `git` in the repository first.
  const gitPath = givenGit ?? (process.platform === 'win32' ? await findProgram('git') : 'git');
  if (!gitPath) throw reviewError('no_git');
  const repository = await chooseRepository(real, { gitPath, signal }).catch((error: unknown) => {
    throw /not a git repository|must be run in a work tree/.test(messageOf(error))
      ? reviewError('not_a_repository', folder)
      : error;
  });
  return { ...repository, indexFile: (await namedIndex(repository)) ?? repository.indexFile };
}

/**
 * GIT_DIR and GIT_WORK_TREE speak for the folder that this process started in. Git also hands GIT_DIR to hooks unasked,
 * and so to whatever they start, so that variable alone never takes a folder away from its own repository.
 */
async function chooseRepository(folder: string, options: GitOptions): Promise<Repository> {
  const { GIT_DIR, GIT_WORK_TREE } = process.env;
  if (!GIT_DIR && !GIT_WORK_TREE) return repositoryAt(folder, options);
  const start = await realpath('.');
  const env = { ...(GIT_DIR && { GIT_DIR }), ...(GIT_WORK_TREE && { GIT_WORK_TREE }) };
  if (GIT_WORK_TREE && folder === start) return repositoryAt(start, { ...options, env });

  const named = await repositoryAt(start, { ...options, env }).catch(ifRefused);
  if (GIT_WORK_TREE && folder === named?.root) return named;
  return repositoryAt(folder, options).catch((error: unknown) => {
    ifRefused(error);
    if (named && (folder === start || isInside(named.root, folder))) return named;
    throw error;
  });
}

async function repositoryAt(folder: string, options: GitOptions): Promise<Repository> {
  const git = new Git(folder, options);
  const [{ places, head, headTree, branch }, settings] = await Promise.all([
    stateOf(git),
    // With core.bare there is always some output. simple-git waits 50 ms when there is none.
    git.text(['config', '--get-regexp', '^(core\\.bare|extensions\\.partialclone|remote\\..*\\.promisor)$'], {
      allowExit: [1],
    }),
  ]);
  const [root = '', objectsDir = '', indexFile = '', gitDir = '', commonDir = ''] = places.map((place) =>
    resolve(folder, place),
  );
  const location: Repository['location'] =
    options.env || !existsSync(join(root, '.git')) ? { GIT_DIR: gitDir, GIT_WORK_TREE: root } : {};
  const promisor = /^remote\.(.+)\.promisor true|^extensions\.partialclone (.+)/m.exec(settings);
  return {
    root,
    objectsDir,
    indexFile,
    gitDir,
    commonDir,
    location,
    git: new Git(root, { ...options, env: location }),
    promisor: promisor?.[1] ?? promisor?.[2],
    head,
    headTree,
    branch,
  };
}

const PLACES = [
  ...['--show-toplevel', '--git-path', 'objects', '--git-path', 'index'],
  ...['--absolute-git-dir', '--git-common-dir'],
];

/** In one call where HEAD is a commit, since starting git is most of the time that a small review takes. */
async function stateOf(
  git: Git,
): Promise<{ places: string[] } & Pick<Repository, 'head' | 'headTree' | 'branch'>> {
  const linesOf = async (...more: string[]): Promise<string[]> =>
    (await git.text(['rev-parse', ...PLACES, ...more])).split(/\r?\n/);
  const lines = await linesOf('HEAD', 'HEAD^{tree}', '--abbrev-ref=loose', 'HEAD', '--').catch(ifRefused);
  const [head, headTree, branch] = lines?.slice(5) ?? [];
  if (lines && head && branch && branch !== '--')
    return { places: lines, head, headTree, branch: branch === 'HEAD' ? null : branch };
  const [places, commit, name] = await Promise.all([
    linesOf(),
    git.text(['rev-parse', '--verify', '--quiet', 'HEAD'], { allowExit: [1] }),
    git.text(['symbolic-ref', '--quiet', '--short', 'HEAD'], { allowExit: [1] }),
  ]);
  return { places, head: commit || null, branch: name || null };
}

/** `git commit -a` and `git commit FILE` show their hooks a temporary index. It is of no use to another repository. */
async function namedIndex({ root, gitDir }: Repository): Promise<string | undefined> {
  const { GIT_INDEX_FILE } = process.env;
  if (!GIT_INDEX_FILE) return undefined;
  const file = resolve(root, GIT_INDEX_FILE);
  const folder = await realpath(dirname(file)).catch(() => undefined);
  if (!folder || !existsSync(file)) return undefined;
  if (folder === gitDir) return file;
  const isInGitFolder = existsSync(join(folder, 'HEAD'));
  return !isInGitFolder && isInside(root, await realpath('.')) ? file : undefined;
}
