import type { FileChange } from './change';
import { ifRefused } from './git';
import type { Snapshot } from './snapshot';

const MAX_COMMITS = 25;
const MAX_FILES = 50;

/** The latest commits that touched the files before this change, each with its date, subject and those files. */
export async function recentHistory({ store, baseCommit }: Snapshot, files: FileChange[]): Promise<string> {
  const paths = files.filter(({ status }) => status !== 'added').map(({ oldPath }) => oldPath);
  if (!baseCommit || paths.length === 0) return '';
  const format = [
    '--format=%n%h %as %s',
    '--name-only',
    '--no-merges',
    '--no-show-signature',
    '--no-color',
    '--no-follow',
    '--no-renames',
  ];
  const args = ['log', `-n${MAX_COMMITS}`, ...format, baseCommit, '--', ...paths.slice(0, MAX_FILES)];
  // A partial clone may lack the old trees, and history is not worth a download for each commit.
  const log = (await store.git.text(args).catch(ifRefused)) ?? '';
  return log.replace(/\n\n(?![0-9a-f]+ \d{4}-)/g, '\n').trim();
}
