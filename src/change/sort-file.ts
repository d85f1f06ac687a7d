import { sum } from '../base/collections';
import { ELIDED } from '../base/text';
import {
  addedLines,
  removedLines,
  type Change,
  type FileChange,
  type LeftOut,
  type NumberedLine,
} from './change';
import { compareLines } from './compare-lines';
import { isBulk, isMinified, isNotebook, isSecretBearing } from './file-kinds';
import { excluded } from './left-out';
import { MAX_DATA_DIFF_BYTES, MAX_FILE_DIFF_BYTES } from './limits';
import { NOT_A_CELL } from './notebook';
import { BLOB, MINIFIED, readableLines } from './readable';

const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\//;
const MAX_POINTER_LINES = 5;

/** Puts a file where it belongs in the change, and returns the bytes that it adds to the reviewed diff. */
export function sortFile(raw: FileChange, change: Change, reasonByName?: string): number {
  const { path } = raw;
  const leaveOut = (leftOut: LeftOut): number => {
    change.leftOut.push(leftOut);
    if (raw.hunks.length > 0) change.unread.push(changedOnly(raw));
    return 0;
  };
  if (isSecretBearing(path) || isSecretBearing(raw.oldPath)) {
    change.withheld.push(raw);
    change.leftOut.push(excluded(path, 'may hold secrets, so it is never sent'));
    return 0;
  }
  if (reasonByName) return leaveOut(excluded(path, reasonByName));
  if (raw.hunks.length === 0)
    return leaveOut(
      excluded(path, raw.newLines.length > 0 ? 'only its line ends or encoding changed' : 'an empty file'),
    );
  if (LFS_POINTER.test(raw.newLines[0] ?? raw.oldLines[0] ?? '') && raw.newLines.length <= MAX_POINTER_LINES)
    return leaveOut(excluded(path, 'stored in Git LFS'));

  const file = asRead(raw);
  const changed = [...addedLines(file), ...removedLines(file)].map(({ text }) => text);
  if (changed.every((text) => text === NOT_A_CELL))
    return leaveOut(excluded(path, 'only its outputs or metadata changed'));
  if (changed.every((text) => text === BLOB))
    return leaveOut(excluded(path, 'only encoded data or numbers changed'));
  if (changed.every((text) => text === MINIFIED) || isMinified(path, file.newLines))
    return leaveOut(excluded(path, 'minified'));
  const bytes = sum(changed.map((text) => (text === NOT_A_CELL ? 0 : Buffer.byteLength(text) + 2)));
  if (isBulk(path) && bytes > MAX_DATA_DIFF_BYTES) return leaveOut(excluded(path, 'oversized data'));
  if (bytes > MAX_FILE_DIFF_BYTES)
    return leaveOut({ path, status: 'unreviewed', reason: 'its diff is larger than 1 MB' });

  const hidesAny = (lines: NumberedLine[], read: string[]): boolean =>
    lines.some(({ line, text }) => read[line - 1] !== text && ELIDED.test(read[line - 1] ?? ''));
  if (hidesAny(addedLines(raw), file.newLines) || hidesAny(removedLines(raw), file.oldLines)) {
    file.partly = isNotebook(path) ? 'its outputs and metadata' : 'its encoded or minified parts';
    change.unread.push(changedOnly(raw));
  }
  change.files.push(file);
  return bytes;
}

function asRead(raw: FileChange): FileChange {
  const oldLines = readableLines(raw.oldPath, raw.oldLines);
  const newLines = readableLines(raw.path, raw.newLines);
  // Git's hunks hold for the cells only if both sides are notebooks.
  const isLopsided = isNotebook(raw.path) && (oldLines === raw.oldLines) !== (newLines === raw.newLines);
  return { ...raw, oldLines, newLines, hunks: isLopsided ? compareLines(oldLines, newLines) : raw.hunks };
}

/** With every other line blank, since the local checks look only at what is added, and a lockfile is long. */
function changedOnly(file: FileChange): FileChange {
  const oldLines = file.oldLines.map(() => '');
  const newLines = file.newLines.map(() => '');
  for (const { line, text } of removedLines(file)) oldLines[line - 1] = text;
  for (const { line, text } of addedLines(file)) newLines[line - 1] = text;
  return { ...file, oldLines, newLines };
}
