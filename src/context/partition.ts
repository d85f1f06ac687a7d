import { flatMapInSteps } from '../base/cancellable';
import { groupBy, pack, sum } from '../base/collections';
import { CHARS_PER_TOKEN } from '../base/text';
import type { FileChange } from '../change/change';
import { componentOf } from '../change/file-kinds';
import { riskOf } from './risk';

/** A file's diff, or a run of its rows when the whole is too large for one request. */
export interface Piece {
  file: FileChange;
  rows: string[];
}

/** Splits a change into requests, the riskiest first. Components stay together where they fit, and no row is dropped. */
export async function splitByComponent(files: Piece[], maxTokens: number): Promise<Piece[][]> {
  const limit = maxTokens * CHARS_PER_TOKEN;
  const components = [...groupBy(files, ({ file }) => componentOf(file.path)).values()];
  if (sizeOf(files) <= limit) return files.length > 0 ? [components.flat()] : [];
  const risks = new Map(await flatMapInSteps(files, ({ file }) => [[file, riskOf(file)] as const]));
  const groups = components
    .flatMap((pieces) =>
      sizeOf(pieces) <= limit
        ? [pieces]
        : pieces.flatMap((piece) => splitRows(piece, limit)).map((piece) => [piece]),
    )
    .map((pieces) => ({ pieces, risk: Math.max(...pieces.map(({ file }) => risks.get(file) ?? 0)) }))
    .sort((a, b) => b.risk - a.risk)
    .map(({ pieces }) => pieces);
  return pack(groups, sizeOf, limit).map((packed) => packed.flat());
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
