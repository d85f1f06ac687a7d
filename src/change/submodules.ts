import type { LeftOut } from './change';
import type { Git } from './git';

export const SUBMODULE = '160000';

/** The submodules that hold uncommitted work. No tree of this repository shows it. */
export async function editedSubmodules(git: Git, only: string[] = []): Promise<LeftOut[]> {
  const entries = await git.fields(['ls-files', '-z', '--stage', '--', ...only]);
  const paths = entries
    .filter((entry) => entry.startsWith(SUBMODULE))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1));
  if (paths.length === 0) return [];
  const options = ['-z', '--porcelain=v2', '--no-renames', '--untracked-files=normal'];
  const states = await git.fields(['status', ...options, '--', ...paths]);
  return states
    .flatMap((state) => /^1 \S+ S.(?:M.|.U)(?: \S+){5} (.*)$/s.exec(state)?.[1] ?? [])
    .map((path) => ({
      path,
      status: 'unreviewed',
      reason: 'a submodule with uncommitted edits',
      remedy: 'A submodule is a repository of its own: start a review from its folder.',
    }));
}
