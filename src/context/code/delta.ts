import { groupBy } from '../../base/collections';
import { addedLines, removedLines, type FileChange } from '../../change/change';
import { qualifiedName, type Definition } from './definition';

/** What a change does to one definition. `reshaped` is a new signature; `edited` is a new body or value. */
export type SymbolChange = { file: FileChange } & (
  | { what: 'added'; before?: undefined; after: Definition }
  | { what: 'removed'; before: Definition; after?: undefined }
  | { what: 'renamed' | 'reshaped' | 'edited'; before: Definition; after: Definition }
);

export function symbolChanges(
  file: FileChange,
  oldOutline: Definition[],
  newOutline: Definition[],
): SymbolChange[] {
  const [oldByName, newByName] = [groupBy(oldOutline, qualifiedName), groupBy(newOutline, qualifiedName)];
  const [added, removed] = [addedLines(file), removedLines(file)].map(
    (lines) => new Set(lines.filter(({ text }) => text.trim()).map(({ line }) => line)),
  );
  const touches = ({ start, end }: Definition, lines?: Set<number>): boolean => {
    for (let line = start; line <= end; line++) if (lines?.has(line)) return true;
    return false;
  };
  const appeared = new Set(newOutline.filter((after) => !oldByName.has(qualifiedName(after))));
  const hunkOf = (line: number, side: 'old' | 'new'): number =>
    file.hunks.findIndex(
      (hunk) => hunk[`${side}Start`] <= line && line < hunk[`${side}Start`] + hunk[`${side}Count`],
    );

  const changes = oldOutline.flatMap((before): SymbolChange[] => {
    const namesakes = newByName.get(qualifiedName(before)) ?? [];
    // Among overloads, one with the same signature is the same one.
    const after = namesakes.find(({ signature }) => signature === before.signature) ?? namesakes[0];
    if (after && after.signature !== before.signature) return [{ file, what: 'reshaped', before, after }];
    if (after)
      return touches(after, added) || touches(before, removed)
        ? [{ file, what: 'edited', before, after }]
        : [];
    const hunk = hunkOf(before.line, 'old');
    const heir = [...appeared].find(
      (one) =>
        one.kind === before.kind &&
        one.owner === before.owner &&
        one.signature === before.signature &&
        hunk >= 0 &&
        hunkOf(one.line, 'new') === hunk,
    );
    if (!heir) return [{ file, what: 'removed', before }];
    appeared.delete(heir);
    return [{ file, what: 'renamed', before, after: heir }];
  });
  return [...changes, ...[...appeared].map((after): SymbolChange => ({ file, what: 'added', after }))];
}

const KEY_LITERAL = /(["'`])([A-Za-z_/][\w./:-]{3,60})\1/g;

/** Strings that look like keys, routes or event names, and that the change takes out of a file altogether. */
export function removedKeys(file: FileChange): string[] {
  const remaining = file.newLines.join('\n');
  const lines = removedLines(file).filter(
    ({ text }) => !/^\s*(import|from|export .* from)\b|require\(/.test(text),
  );
  const keys = new Set(
    lines.flatMap(({ text }) => [...text.matchAll(KEY_LITERAL)].map(([, , key = '']) => key)),
  );
  return [...keys].slice(0, 50).filter((key) => !remaining.includes(key));
}
