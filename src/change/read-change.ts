import { heedCancel } from '../base/cancellable';
import { chunks, sum } from '../base/collections';
import { reviewError } from '../base/errors';
import { splitLines } from '../base/text';
import type { Change, FileChange, Hunk, LeftOut } from './change';
import { isData, isLockfile, isMedia, isMinified, isSecretBearing } from './file-kinds';
import { compareLines } from './compare-lines';
import { listDiffEntries, readHunks, type DiffEntry } from './git-diff';
import { excluded, oversized } from './left-out';
import { MAX_CHANGED_FILES, MAX_DIFF_BYTES, MEGABYTE } from './limits';
import { EmptyChange, isContinuation } from './scope';
import type { Snapshot } from './snapshot';
import { sortFile } from './sort-file';
import { SUBMODULE } from './submodules';

const LINK = '120000';

/** Bounds memory, and lets a change over the size limit be refused before all of it is read. */
const FILES_PER_BATCH = 200;

/** Sorts every changed path into reviewed or left out, with the reason. */
export async function readChange(snapshot: Snapshot, isExcluded: (path: string) => boolean): Promise<Change> {
  // A file that moves out of an excluded place is read as new, so that its old text stays out.
  const isNew = ({ path, oldPath, oldMode, newMode, newId }: DiffEntry): boolean =>
    (isExcluded(oldPath) && !isExcluded(path) && !isSecretBearing(oldPath)) ||
    (oldMode === SUBMODULE && newMode !== SUBMODULE && newId !== undefined);
  const entries = (await listDiffEntries(snapshot)).map((entry): DiffEntry =>
    isNew(entry)
      ? { ...entry, status: 'added', oldPath: entry.path, oldId: undefined, oldMode: entry.newMode }
      : entry,
  );
  const change: Change = {
    files: [],
    leftOut: [],
    withheld: [],
    unread: [],
    base: snapshot.base,
    head: snapshot.head,
  };
  const { uncopied = [] } = snapshot;
  change.leftOut.push(
    ...uncopied.map((file) => (isExcluded(file.path) ? excluded(file.path, EXCLUDE_GLOB) : file)),
  );
  // What stood at the last review still stands, so the review decides whether there is anything to say.
  const { kind } = snapshot.scope;
  const isMerging = snapshot.base !== snapshot.committed && (kind === 'staged' || kind === 'uncommitted');
  if (entries.length + change.leftOut.length === 0 && !isContinuation(snapshot.scope) && !isMerging)
    throw new EmptyChange(snapshot);
  const count = entries.filter(({ path }) => !isExcluded(path)).length;
  if (count > MAX_CHANGED_FILES)
    throw reviewError('too_large', `${count} files, over the limit of ${MAX_CHANGED_FILES}`);

  const generated = await generatedPaths(snapshot, entries);
  const unread = entries.filter((entry) => !isExcluded(entry.path) && whyUnread(entry, generated));
  const sizes = await snapshot.blobs.sizes(unread.flatMap(({ newId }) => newId ?? []));
  const tooMuch = pastTheLimit(unread, ({ newId = '' }) => sizes.get(newId) ?? 0);
  const readable = entries.filter((entry) => {
    if (uncopied.some(({ path }) => path === entry.path)) return false;
    const unchecked = tooMuch.has(entry) ? whyUnread(entry, generated) + UNCHECKED : undefined;
    const reason = isExcluded(entry.path) ? EXCLUDE_GLOB : (whyNoText(entry) ?? unchecked);
    const onlyMoved = entry.status === 'renamed' && entry.oldId === entry.newId;
    if (reason)
      change.leftOut.push({ ...excluded(entry.path, reason), ...(onlyMoved && { oldPath: entry.oldPath }) });
    return !reason;
  });

  let bytes = 0;
  for (const batch of chunks(readable, FILES_PER_BATCH)) {
    const hunksOf = readHunks(
      snapshot,
      batch.filter(({ oldId, newId }) => oldId && newId),
    );
    const files = await Promise.all(batch.map((entry) => readFile(snapshot, entry, hunksOf)));
    for (const [i, file] of files.entries()) {
      await heedCancel();
      const reason = batch[i] && whyUnread(batch[i], generated);
      if ('reason' in file) change.leftOut.push(reason ? excluded(file.path, reason) : file);
      else bytes += sortFile(file, change, reason);
    }
    if (bytes > MAX_DIFF_BYTES)
      throw reviewError('too_large', `its diff is over the limit of ${MAX_DIFF_BYTES / MEGABYTE} MB`);
  }
  const unchecked = pastTheLimit(change.unread, ({ newLines }) => sum(newLines.map(({ length }) => length)));
  const paths = new Set([...unchecked].map(({ path }) => path));
  for (const file of change.files) if (paths.has(file.path)) file.partly += UNCHECKED;
  for (const file of change.leftOut) if (paths.has(file.path)) file.reason += UNCHECKED;
  return { ...change, unread: change.unread.filter((file) => !unchecked.has(file)) };
}

const UNCHECKED = ', and too much to check for secrets';

/** The largest items, without which the rest is no more than a change may hold. */
function pastTheLimit<T>(items: T[], sizeOf: (item: T) => number): Set<T> {
  let room = MAX_DIFF_BYTES;
  const sized = items.map((item) => ({ item, size: sizeOf(item) })).sort((a, b) => a.size - b.size);
  return new Set(sized.filter(({ size }) => (room -= size) < 0).map(({ item }) => item));
}

const EXCLUDE_GLOB = 'matches an exclude glob';

function whyNoText(entry: DiffEntry): string | undefined {
  const { path, oldPath, oldMode, newMode } = entry;
  if (oldMode === SUBMODULE || newMode === SUBMODULE) return 'a submodule';
  // A secret-bearing file stays withheld under its new name.
  if (path !== oldPath && isSecretBearing(oldPath)) return undefined;
  if (entry.oldId === entry.newId)
    return path === oldPath ? `mode changed to ${newMode}` : `renamed from ${oldPath}, text unchanged`;
  if (isMedia(path) && !isData(path)) return 'binary';
  return newMode === LINK && !entry.oldId ? 'a symbolic link' : undefined;
}

function whyUnread({ path }: DiffEntry, generated: Set<string>): string | undefined {
  if (isLockfile(path)) return 'a lockfile';
  if (isMinified(path)) return 'minified';
  return generated.has(path) ? 'marked linguist-generated' : undefined;
}

/** By the attributes from before the change, so that a change cannot mark itself as generated. */
async function generatedPaths({ store, committed }: Snapshot, entries: DiffEntry[]): Promise<Set<string>> {
  const attributeFiles = (await committed.paths()).filter((path) => /(^|\/)\.gitattributes$/.test(path));
  const texts = await Promise.all(attributeFiles.map((path) => committed.read(path)));
  if (!texts.some((text) => text?.includes('linguist-generated'))) return new Set();
  const git = await store.indexOf(committed.id);
  const input = entries.map(({ path }) => `${path}\0`).join('');
  const fields = await git.fields(['check-attr', '--cached', '-z', '--stdin', 'linguist-generated'], {
    input,
  });
  return new Set(
    chunks(fields, 3).flatMap(([path = '', , value]) => (value === 'set' || value === 'true' ? [path] : [])),
  );
}

async function readFile(
  { blobs }: Snapshot,
  entry: DiffEntry,
  hunksOf: Promise<(entry: DiffEntry) => Hunk[] | undefined>,
): Promise<FileChange | LeftOut> {
  const { path, oldPath, status, oldId, newId } = entry;
  const empty = { text: '' };
  const [before, after, gitHunks] = await Promise.all([
    oldId ? blobs.read(oldId) : empty,
    newId ? blobs.read(newId) : empty,
    hunksOf,
  ]);
  // A file that was binary and is now text is reviewed as new.
  const unread = [after, before].find(
    (blob) => 'why' in blob && (blob.why !== 'binary' || blob === after || !newId),
  );
  if (unread && 'why' in unread) {
    if (unread.why === 'missing')
      return { path, status: 'unreviewed', reason: 'its content is missing from this clone' };
    return unread.why === 'binary' ? excluded(path, 'binary') : oversized(path);
  }
  const oldLines = splitLines(before.text ?? '');
  const newLines = splitLines(after.text ?? '');
  const hunks = (before.text === undefined ? undefined : gitHunks(entry)) ?? compareLines(oldLines, newLines);
  return { path, oldPath, status, oldLines, newLines, hunks };
}
