import { parsePatch } from 'diff';
import type { Place } from '../base/place';
import type { Repository } from '../change/repository';
import type { Remark } from './forge';

// A forge takes a comment only on lines that its diff shows.

export type Anchor = Omit<Remark, 'body'>;

/** Gives a function that clips a place to the first hunk that it touches, and gives nothing for one outside the diff. */
export async function shownLines(
  { git }: Repository,
  { base, head }: { base: string; head: string },
  files: string[],
): Promise<(place: Place) => Anchor | undefined> {
  const diff = ['diff-tree', '-r', '--find-renames', '--no-ext-diff', '--no-textconv'];
  const renames =
    files.length > 0 ? await git.fields([...diff, '-z', '--name-status', '--diff-filter=R', base, head]) : [];
  const oldPathOf = (file: string): string =>
    renames.find((_, i) => i % 3 === 1 && renames[i + 1] === file) ?? file;

  /** By file, its hunks, each as a map from a line's new number to its old one. */
  const shown = new Map<string, Map<number, number | undefined>[]>();
  for (const file of files) {
    const patch = await git.text([...diff, '-p', '-U3', base, head, '--', oldPathOf(file), file]);
    const hunks = parsePatch(`${patch}\n`).flatMap((one) => one.hunks);
    shown.set(
      file,
      hunks.map(({ oldStart, newStart, lines }) => {
        const numbers = new Map<number, number | undefined>();
        for (const [mark] of lines) {
          if (mark === ' ' || mark === '+') numbers.set(newStart++, mark === ' ' ? oldStart : undefined);
          if (mark === ' ' || mark === '-') oldStart++;
        }
        return numbers;
      }),
    );
  }

  return ({ file, start, end }) => {
    for (const hunk of shown.get(file) ?? []) {
      const lines = [...hunk.keys()].filter((line) => line >= start && line <= end);
      const first = lines[0];
      const last = lines.at(-1);
      if (first && last)
        return {
          place: { file, start: first, end: last },
          oldPath: oldPathOf(file),
          oldLine: hunk.get(last),
        };
    }
    return undefined;
  };
}
