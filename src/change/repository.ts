import { setMaxListeners } from 'node:events';
import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { messageOf, reviewError } from '../base/errors';
import { findProgram } from '../base/process';
import { Git } from './git';

export interface Repository {
  root: string;
  git: Git;
  objectsDir: string;
  indexFile: string;
  /** Git's own folder, which worktrees share. */
  commonDir: string;
  /** Null before the first commit. */
  head: string | null;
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
  const git = new Git(real, { gitPath, signal });
  const [places, head, branch] = await Promise.all([
    git.text([
      'rev-parse',
      '--show-toplevel',
      '--git-path',
      'objects',
      '--git-path',
      'index',
      '--git-common-dir',
    ]),
    git.text(['rev-parse', '--verify', '--quiet', 'HEAD'], { allowExit: [1] }),
    git.text(['symbolic-ref', '--quiet', '--short', 'HEAD'], { allowExit: [1] }),
  ]).catch((error: unknown) => {
    throw /not a git repository|must be run in a work tree/.test(messageOf(error))
      ? reviewError('not_a_repository', folder)
      : error;
  });
  const [root = '', objectsDir = '', index = '', commonDir = ''] = places
    .split(/\r?\n/)
    .map((place) => resolve(real, place));
  // `git commit -a` and `git commit FILE` show their hooks a temporary index.
  const indexFile = process.env.GIT_INDEX_FILE ? resolve(root, process.env.GIT_INDEX_FILE) : index;
  return {
    root,
    git: new Git(root, { gitPath, signal }),
    objectsDir,
    indexFile,
    commonDir,
    head: head || null,
    branch: branch || null,
  };
}
