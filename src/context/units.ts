import { remember } from '../base/collections';
import { isProse, isTest } from '../change/file-kinds';
import type { Structure } from './code/map-code';
import { qualifiedName } from './code/definition';
import { rowsWithLines } from './diff-rows';
import type { Piece } from './partition';

/** A changed function, or a file's changed lines outside any. Every changed line is in exactly one. */
export interface Unit {
  file: string;
  /** Empty outside a function. */
  name: string;
  start: number;
  end: number;
  /** Its changed lines. Tests and prose have lenses of their own, so theirs count for nothing. */
  size: number;
}

/** More lines than this outside any function make several units, so that a long script can be shared out. */
const MAX_OUTSIDE = 120;

export function unitsOf({ file, rows }: Piece, { outlinesOf }: Structure): Unit[] {
  const isCode = !isTest(file.path) && !isProse(file.path);
  const functions = isCode ? outlinesOf(file).after.filter(({ kind }) => kind === 'function') : [];
  // The outermost function is written last, so it owns its lines.
  const ownerAt = new Int32Array(file.newLines.length + 2).fill(-1);
  for (const [i, { start, end }] of [...functions.entries()].reverse()) ownerAt.fill(i, start, end + 1);

  const units = new Map<string, Unit>();
  let outside = 0;
  for (const { line, text, isChanged } of rowsWithLines(rows)) {
    if (!isChanged || (!text.trim() && units.size > 0)) continue;
    const owner = functions[ownerAt[line] ?? -1];
    const name = owner ? qualifiedName(owner) : '';
    const key = owner ? `${name} ${owner.start}` : String(isCode && Math.floor(outside++ / MAX_OUTSIDE));
    const unit = remember(units, key, () => ({ file: file.path, name, start: line, end: line, size: 0 }));
    unit.end = line;
    unit.size += Number(isCode);
  }
  return [...units.values()];
}
