import type { Edit } from '@vscode/tree-sitter-wasm';
import { sum } from '../../base/collections';
import type { FileChange } from '../../change/change';

/** The edits from a file's new text to its old, last first so that none moves another. */
export function undoing({ hunks, oldLines, newLines }: FileChange): Edit[] | undefined {
  const oldAt = offsetsOf(oldLines);
  const newAt = offsetsOf(newLines);
  const edits = hunks.toReversed().map(({ oldStart, oldCount, newStart, newCount }) => {
    const row = newStart - 1;
    const startIndex = newAt(newStart);
    return {
      startIndex,
      oldEndIndex: newAt(newStart + newCount),
      newEndIndex: startIndex + oldAt(oldStart + oldCount) - oldAt(oldStart),
      startPosition: { row, column: 0 },
      oldEndPosition: { row: row + newCount, column: 0 },
      newEndPosition: { row: row + oldCount, column: 0 },
    };
  });
  // Redaction can make the two sides differ outside their hunks.
  const growth = sum(edits.map(({ oldEndIndex, newEndIndex }) => newEndIndex - oldEndIndex));
  return newAt(newLines.length + 1) + growth === oldAt(oldLines.length + 1) ? edits : undefined;
}

function offsetsOf(lines: string[]): (line: number) => number {
  const offsets = [0];
  for (const { length } of lines) offsets.push((offsets.at(-1) ?? 0) + length + 1);
  return (line) => offsets[line - 1] ?? 0;
}
