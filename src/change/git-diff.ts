import { chunks, unique } from '../base/collections';
import type { FileChange, Hunk } from './change';
import type { Snapshot } from './snapshot';

/** A changed path, before its text is read. An absent side has no id. */
export interface DiffEntry extends Pick<FileChange, 'path' | 'oldPath' | 'status'> {
  oldId?: string;
  newId?: string;
  oldMode: string;
  newMode: string;
}

// diff-tree is plumbing: it ignores diff.noprefix, diff.relative and their kin.
const DIFF_TREE = [
  'diff-tree',
  '-r',
  '--find-renames',
  '--no-ext-diff',
  '--no-textconv',
  '--ignore-submodules=none',
];
const STATUSES: Record<string, FileChange['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

/** Keeps a command line within what Windows allows. */
const FILES_PER_CALL = 100;

export async function listDiffEntries({ store, base, head }: Snapshot): Promise<DiffEntry[]> {
  const fields = (
    await store.git.fields([...DIFF_TREE, '-z', '--raw', '--no-abbrev', base.id, head.id])
  ).values();
  const entries: DiffEntry[] = [];
  for (const header of fields) {
    const [oldMode = '', newMode = '', oldId, newId, letter = ''] = header.slice(1).split(' ');
    const status = STATUSES[letter.charAt(0)] ?? 'modified';
    const oldPath = fields.next().value ?? '';
    const path = status === 'renamed' ? (fields.next().value ?? '') : oldPath;
    const ids = {
      oldId: status === 'added' ? undefined : oldId,
      newId: status === 'deleted' ? undefined : newId,
    };
    entries.push({ path, oldPath, status, oldMode, newMode, ...ids });
  }
  return entries;
}

/** Asks git for the entries' hunks. The lookup has none for a file that git takes for binary. */
export async function readHunks(
  { store, base, head }: Snapshot,
  entries: DiffEntry[],
): Promise<(entry: DiffEntry) => Hunk[] | undefined> {
  const byIds = new Map<string, Hunk[]>();
  for (const batch of chunks(entries, FILES_PER_CALL)) {
    const paths = unique(batch.flatMap(({ oldPath, path }) => [oldPath, path]));
    const options = ['-p', '-U0', '--inter-hunk-context=0', '--full-index', '--ignore-cr-at-eol'];
    const patch = await store.git.text([...DIFF_TREE, ...options, base.id, head.id, '--', ...paths]);
    // Sections are told apart by their blob ids, which spares unquoting file names.
    let hunks: Hunk[] = [];
    for (const [, ids, ...range] of patch.matchAll(
      /\n(?:index (\w+\.\.\w+)|@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@)/g,
    )) {
      if (ids) byIds.set(ids, (hunks = []));
      else hunks.push(hunkOf(range));
    }
  }
  return ({ oldId, newId }) => {
    const hunks = byIds.get(`${oldId}..${newId}`);
    return hunks?.length ? hunks : undefined;
  };
}

function hunkOf(range: (string | undefined)[]): Hunk {
  const [oldLine = 0, oldCount = 0, newLine = 0, newCount = 0] = range.map((number) => Number(number ?? 1));
  return {
    oldStart: oldCount ? oldLine : oldLine + 1,
    oldCount,
    newStart: newCount ? newLine : newLine + 1,
    newCount,
  };
}
