import { groupBy, sum } from '../base/collections';
import { CHARS_PER_TOKEN } from '../base/text';
import type { FileChange } from '../change/change';
import { componentOf } from '../change/file-kinds';

/** A file's diff, or a run of its rows when the whole is too large for one request. */
export interface Piece {
  file: FileChange;
  rows: string[];
}

/** Splits a change into requests. Components stay together where they fit, and no row is dropped. */
export function splitByComponent(files: Piece[], maxTokens: number): Piece[][] {
  const limit = maxTokens * CHARS_PER_TOKEN;
  const components = [...groupBy(files, ({ file }) => componentOf(file.path)).values()];
  const units = components.flatMap((pieces) =>
    sizeOf(pieces) <= limit
      ? [pieces]
      : pieces.flatMap((piece) => splitRows(piece, limit)).map((piece) => [piece]),
  );
  return pack(units, sizeOf, limit).map((packed) => packed.flat());
}

export function sizeOf(pieces: Piece[]): number {
  return sum(pieces.map(({ rows }) => sum(rows.map(rowSize))));
}

function rowSize(row: string): number {
  return row.length + 1;
}

function splitRows({ file, rows }: Piece, limit: number): Piece[] {
  return pack(rows, rowSize, limit).map((run) => ({ file, rows: run }));
}

/** Fills bins in order. An item over the limit gets a bin of its own. */
function pack<T>(items: T[], sizeOfItem: (item: T) => number, limit: number): T[][] {
  const bins: T[][] = [];
  let room = -1;
  for (const item of items) {
    const size = sizeOfItem(item);
    if (size > room) {
      bins.push([]);
      room = limit;
    }
    bins.at(-1)?.push(item);
    room -= size;
  }
  return bins;
}
