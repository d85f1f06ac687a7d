import { flatMapInSteps, heedCancel } from '../../base/cancellable';
import { squash } from '../../base/text';
import type { Change, FileChange } from '../../change/change';
import { isMinified, isTest } from '../../change/file-kinds';
import { gapToChange } from '../../change/hunks-near';
import { withSyntax } from '../../context/code/syntax';
import { blockEnd } from '../../context/code/text-outline';
import type { ErrorRules } from '../../languages/language';
import { languageOf } from '../../languages/list';
import { guardsIn, holdersOf, type Guard } from './guards';

/** A swallowed error. The lines are all that make it one, from the failing step to the harm. */
export interface Swallow {
  start: number;
  end: number;
}

/** How far from its handler a changed line may be and still have caused the fault. */
const REACH = 20;

/**
 * The swallowed errors that a change introduces: not those that it edits, indents or moves.
 * A handler whose text matches `harmless` is not worth parsing its file for.
 */
export async function newSwallows<Found extends Swallow>(
  { files }: Change,
  harmless: RegExp,
  judge: (guard: Guard, rules: ErrorRules) => Found | undefined,
): Promise<(Found & { file: FileChange })[]> {
  const swallowsIn = async (path: string, lines: string[]): Promise<Found[]> =>
    (await withSyntax(path, lines.join('\n'), (root, { errors }) =>
      errors
        ? flatMapInSteps(guardsIn(root, errors), (guard): Found[] =>
            holdersOf(guard.statement).at(-1)?.hasError
              ? []
              : [judge(guard, errors)].filter((one) => one !== undefined),
          )
        : [],
    )) ?? [];
  let oldCode: string | undefined;
  const existed = (lines: string[]): boolean =>
    (oldCode ??= squeeze(files.flatMap(({ oldLines }) => oldLines))).includes(squeeze(lines));

  const found = [];
  for (const file of files) {
    await heedCancel();
    if (!mayHoldSwallow(file, harmless)) continue;
    const after = await swallowsIn(file.path, file.newLines);
    const fresh = after.filter(
      (one) => gapToChange(file, one) === 0 && !existed(file.newLines.slice(one.start - 1, one.end)),
    );
    if (fresh.length === 0 || (await swallowsIn(file.oldPath, file.oldLines)).length >= after.length)
      continue;
    found.push(...fresh.map((one) => ({ ...one, file })));
  }
  return found;
}

function mayHoldSwallow(file: FileChange, harmless: RegExp): boolean {
  const { path, newLines } = file;
  const opensHandler = languageOf(path)?.errors?.opensHandler;
  if (!opensHandler || isTest(path) || isMinified(path, newLines)) return false;
  return newLines.some(
    (text, i) =>
      opensHandler.test(text) &&
      gapToChange(file, { start: i + 1, end: i + 1 }) <= REACH &&
      !harmless.test(
        newLines
          .slice(i + 1, blockEnd(newLines, i + 1))
          .join('\n')
          .replace(/".*"|'.*'/g, ''),
      ),
  );
}

function squeeze(lines: string[]): string {
  return squash(lines.join(''));
}
