import { flatMapInSteps } from '../../base/cancellable';
import { countWhile, sum } from '../../base/collections';
import { changedPlaces, type FileChange } from '../../change/change';
import { isProse, isTest } from '../../change/file-kinds';
import type { Structure } from '../code/map-code';
import { enclosing } from '../code/definition';
import { diffRows, type LineRange } from '../diff-rows';
import { single } from './inquiry';

const MAX_DEFINITION_LINES = 150;

/** In a definition too long to show whole, this many lines around the change. */
const WIDE_CONTEXT = 30;

/** A file with no more than this left out is shown whole, which spares the commonest look-up. */
const MAX_REST_CHARS = 8000;

/** The lines that widen each file's diff: to the definitions around it, then to the whole file, cheapest first within `chars`. */
export async function enclosingRanges(
  files: FileChange[],
  { outlinesOf }: Structure,
  chars: number,
): Promise<Map<FileChange, LineRange[]>> {
  const widened = new Map(files.map((file): [FileChange, LineRange[]] => [file, []]));
  const wishes = await flatMapInSteps(files, (file) => {
    const ranges = new Map<string, LineRange>();
    for (const place of file.status === 'added' ? [] : changedPlaces(file)) {
      const around = enclosing(outlinesOf(file).after, place.start);
      for (const { line } of around) widened.get(file)?.push(single(line));
      const functions = around.filter(({ kind }) => kind === 'function');
      const whole = (functions.length > 0 ? functions : around).findLast(
        ({ start, end }) => end - start < MAX_DEFINITION_LINES,
      );
      const range =
        whole ??
        (around.length > 0
          ? { start: Math.max(1, place.start - WIDE_CONTEXT), end: place.end + WIDE_CONTEXT }
          : undefined);
      if (range) ranges.set(`${range.start}-${range.end}`, range);
    }
    const hunksBefore = (line: number): number => countWhile(file.hunks, ({ newStart }) => newStart < line);
    return [...ranges.values()].map((range) => {
      const added = sum(
        file.hunks
          .slice(hunksBefore(range.start), hunksBefore(range.end + 1))
          .map(({ newCount }) => newCount),
      );
      const lines = file.newLines.slice(range.start - 1, range.end);
      return {
        file,
        range,
        cost: sum(lines.map(({ length }) => length + 8)) * Math.max(0, 1 - added / (lines.length || 1)),
      };
    });
  });
  let room = chars;
  for (const { file, range, cost } of wishes.sort(
    (a, b) => Number(isTest(a.file.path)) - Number(isTest(b.file.path)) || a.cost - b.cost,
  )) {
    if (cost > room) continue;
    room -= cost;
    widened.get(file)?.push(range);
  }
  const code = files.filter(({ path }) => !isTest(path) && !isProse(path));
  const rests = await flatMapInSteps(code, (file) => {
    const shown = new Set(diffRows(file, widened.get(file)).map((row) => parseInt(row, 10)));
    return [{ file, cost: sum(file.newLines.map(({ length }, i) => (shown.has(i + 1) ? 0 : length + 8))) }];
  });
  for (const { file, cost } of rests.sort((a, b) => a.cost - b.cost)) {
    if (cost > Math.min(room, MAX_REST_CHARS)) break;
    room -= cost;
    widened.set(file, [{ start: 1, end: file.newLines.length }]);
  }
  return widened;
}
