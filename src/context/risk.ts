import { addedLines, removedLines, type FileChange } from '../change/change';
import { isData, isProse, isSource, isTest } from '../change/file-kinds';

/** Where a mistake costs the most: who may do what, money, stored data, running commands, and work in parallel. */
const COSTLY =
  /auth(?!or\b)|login|passw|secret|token|session|permission|crypt|payment|billing|invoice|charge|refund|price|migrat|schema|transaction|\bsql|\b(?:delete|drop|truncate|exec|eval|spawn|subprocess|lock|mutex|thread)/i;

/** A rough guess from 0 to 10, by path and changed lines. It only decides what is read first. */
export function riskOf(file: FileChange): number {
  const { path, status } = file;
  if (isProse(path)) return 0;
  if (isTest(path) || /(^|\/)(docs?|examples?|samples?)\//i.test(path)) return 1;
  const lines = [...addedLines(file), ...removedLines(file)];
  const costly = lines.filter(({ text }) => COSTLY.test(text.slice(0, 500))).length;
  const kind = isSource(path) ? 4 : isData(path) ? 2 : 3;
  // Other code already relies on a file that was there before.
  return (
    kind + 2 * Number(COSTLY.test(path)) + Math.min(3, Math.log2(1 + costly)) + Number(status !== 'added')
  );
}
