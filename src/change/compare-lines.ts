import { diffArrays } from 'diff';
import type { Hunk } from './change';

/** Hunks without git. A near-total rewrite becomes one hunk. */
export function compareLines(
  oldLines: string[],
  newLines: string[],
  comparator?: (a: string, b: string) => boolean,
): Hunk[] {
  const whole = [{ oldStart: 1, oldCount: oldLines.length, newStart: 1, newCount: newLines.length }];
  if (oldLines.length === 0 || newLines.length === 0)
    return oldLines.length + newLines.length > 0 ? whole : [];
  const parts = diffArrays(oldLines, newLines, { maxEditLength: 1000, comparator });
  if (!parts) return whole;

  const hunks: Hunk[] = [];
  let oldStart = 1;
  let newStart = 1;
  let hunk: Hunk | undefined;
  for (const { added, removed, count } of parts) {
    if (!added && !removed) hunk = undefined;
    else if (!hunk) hunks.push((hunk = { oldStart, oldCount: 0, newStart, newCount: 0 }));
    if (hunk) hunk[added ? 'newCount' : 'oldCount'] += count;
    if (!added) oldStart += count;
    if (!removed) newStart += count;
  }
  return hunks;
}
