import type { FileChange } from '../change/change';
import { NOT_A_CELL } from '../change/notebook';

const CONTEXT_LINES = 8;

/** New-side lines to show besides those around each hunk. */
export interface LineRange {
  start: number;
  end: number;
}

/** A file's diff as a model reads it: new-side line numbers, `+` and `-`, and `…` where lines are skipped. */
export function diffRows({ oldLines, newLines, hunks }: FileChange, widenTo: LineRange[] = []): string[] {
  const shown = new Uint8Array(newLines.length + 1);
  const around = hunks.map(({ newStart, newCount }) => ({
    start: newStart - CONTEXT_LINES,
    end: newStart + newCount - 1 + CONTEXT_LINES,
  }));
  for (const { start, end } of [...around, ...widenTo]) shown.fill(1, Math.max(1, start), end + 1);

  const rows: string[] = [];
  const numbered = (line: number, mark: string): string =>
    `${String(line).padStart(4)} ${mark} ${newLines[line - 1]}`;
  let line = 1;
  const unchangedUntil = (end: number): void => {
    for (; line < end; line++) {
      if (shown[line]) rows.push(numbered(line, ' '));
      else if (rows.at(-1) !== SKIPPED) rows.push(SKIPPED);
    }
  };
  for (const { oldStart, oldCount, newStart, newCount } of hunks) {
    unchangedUntil(newStart);
    for (const text of oldLines.slice(oldStart - 1, oldStart - 1 + oldCount)) rows.push(`     - ${text}`);
    for (; line < newStart + newCount; line++) rows.push(numbered(line, '+'));
  }
  unchangedUntil(newLines.length + 1);
  return someRows(rows, (i) => !WHOLLY_ELIDED.test(rows[i] ?? '') || isFirstOfBlob(rows, i));
}

const SKIPPED = '   …';
const WHOLLY_ELIDED = /^ *\d* [-+ ] \[ELIDED:\w+\]$/;

const isFirstOfBlob = (rows: string[], i: number): boolean =>
  !rows[i]?.endsWith(NOT_A_CELL) &&
  rows[i]?.replace(/\d+/, '').trim() !== rows[i - 1]?.replace(/\d+/, '').trim();

/** Only the rows that `isKept` picks, with `…` between those that were not neighbours. */
export function someRows(rows: string[], isKept: (index: number) => boolean): string[] {
  return rows
    .map((row, i) => (isKept(i) ? row : SKIPPED))
    .filter((row, i, all) => row !== SKIPPED || all[i - 1] !== SKIPPED);
}

/** Reads rows back. A removed one gets the number of the line that follows it, or else of the last before it. */
export function rowsWithLines(rows: string[]): { line: number; text: string; isChanged: boolean }[] {
  const parsed = rows.map((row) => /^ *(\d*) ([-+ ]) (.*)/s.exec(row) ?? []);
  let line = Number(parsed.findLast(([, number]) => number)?.[1] ?? 1);
  return parsed
    .reverse()
    .map(([, number, mark = ' ', text = '']) => {
      line = Number(number) || line;
      return { line, text, isChanged: mark !== ' ' };
    })
    .reverse();
}
