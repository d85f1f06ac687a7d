import type { Place } from '../base/place';
import type { Tree } from './tree';

/** A run of removed and added lines. With a count of 0, the start is the line that follows the gap. */
export interface Hunk {
  oldStart: number;
  oldCount: number;
  newStart: number;
  newCount: number;
}

export interface FileChange {
  path: string;
  oldPath: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  oldLines: string[];
  newLines: string[];
  hunks: Hunk[];
  /** What its changed lines hold that is left out of them. */
  partly?: string;
}

/** A changed file whose text no lens sees. `excluded` is by design; `unreviewed` is a gap. */
export interface LeftOut {
  path: string;
  status: 'excluded' | 'unreviewed';
  reason: string;
  /** For a gap that smaller parts would not close. */
  remedy?: string;
  /** Set for a file that only moved. */
  oldPath?: string;
}

export interface Change {
  /** The files under review. */
  files: FileChange[];
  leftOut: LeftOut[];
  /** Secret-bearing files. They are in `leftOut` too, and only local checks read them. */
  withheld: FileChange[];
  /** The changed lines that no model reads, as they are on disk. The checks for secrets and conflicts read them. */
  unread: FileChange[];
  base: Tree;
  head: Tree;
}

export interface NumberedLine {
  line: number;
  text: string;
}

/** The files that were deleted or moved, edited or not. */
export function lostFiles({ files, leftOut }: Change): FileChange[] {
  const onlyMoved = leftOut.flatMap(({ path, oldPath }): FileChange[] =>
    oldPath ? [{ path, oldPath, status: 'renamed', oldLines: [], newLines: [], hunks: [] }] : [],
  );
  return [...files.filter(({ status }) => status === 'deleted' || status === 'renamed'), ...onlyMoved];
}

/** Each changed file whose text is at hand, once. */
export function filesAtHand({ files, withheld, unread }: Change): FileChange[] {
  const read = new Set(files.map(({ path }) => path));
  return [...files, ...withheld, ...unread.filter(({ path }) => !read.has(path))];
}

export function changedPaths({ files, leftOut }: Change): string[] {
  return [...files, ...leftOut].map(({ path }) => path).sort();
}

export function addedLines({ hunks, newLines }: FileChange): NumberedLine[] {
  return hunks.flatMap(({ newStart, newCount }) => numbered(newLines, newStart, newCount));
}

/** Numbered as on the old side. */
export function removedLines({ hunks, oldLines }: FileChange): NumberedLine[] {
  return hunks.flatMap(({ oldStart, oldCount }) => numbered(oldLines, oldStart, oldCount));
}

function numbered(lines: string[], start: number, count: number): NumberedLine[] {
  return lines.slice(start - 1, start - 1 + count).map((text, i) => ({ line: start + i, text }));
}

/** The new-side lines that each hunk touches: its added lines, or the two around a plain removal. */
export function changedPlaces({ path, hunks, newLines }: FileChange): Place[] {
  const last = Math.max(1, newLines.length);
  return hunks.map(({ newStart, newCount }) =>
    newCount > 0
      ? { file: path, start: newStart, end: newStart + newCount - 1 }
      : { file: path, start: Math.max(1, newStart - 1), end: Math.min(last, newStart) },
  );
}

/** Where a line of the old side stands, or stood, on the new side. */
export function newSideLine({ hunks, newLines }: FileChange, oldLine: number): number {
  const hunk = hunks.findLast(({ oldStart }) => oldStart <= oldLine);
  let line = oldLine;
  if (hunk) {
    const past = oldLine - (hunk.oldStart + hunk.oldCount);
    line =
      hunk.newStart +
      (past >= 0 ? hunk.newCount + past : Math.min(oldLine - hunk.oldStart, Math.max(0, hunk.newCount - 1)));
  }
  return Math.max(1, Math.min(line, newLines.length));
}
