import { groupBy, memoized } from '../../base/collections';
import { addedLines, removedLines, type FileChange } from '../../change/change';
import { hunkOver } from '../../change/hunks-near';
import { named, qualifiedName, type Definition } from './definition';

/** What a change does to one definition. `reshaped` is a new signature; `edited` is a new body or value. */
export type SymbolChange = { file: FileChange } & (
  | { what: 'added'; before?: undefined; after: Definition }
  | { what: 'removed'; before: Definition; after?: undefined }
  | { what: 'renamed' | 'reshaped' | 'edited'; before: Definition; after: Definition }
);

const bySignature = memoized((overloads: Definition[]) => groupBy(overloads, ({ signature }) => signature));

export function symbolChanges(
  file: FileChange,
  oldOutline: Definition[],
  newOutline: Definition[],
): SymbolChange[] {
  const [added, removed] = [addedLines(file), removedLines(file)].map(
    (lines) => new Set(lines.filter(({ text }) => text.trim()).map(({ line }) => line)),
  );
  const touches = ({ start, end }: Definition, lines?: Set<number>): boolean => {
    for (let line = start; line <= end; line++) if (lines?.has(line)) return true;
    return false;
  };
  const appeared = new Set(
    newOutline.filter((after) => named(oldOutline, qualifiedName(after)).length === 0),
  );
  // A renamed definition keeps all of this, and its hunk. The first in the file is last in its list.
  const likeness = (
    { kind, owner, signature, line }: Definition,
    side: 'old' | 'new',
  ): string | undefined => {
    const hunk = hunkOver(file.hunks, side, line);
    return hunk && `${hunk.oldStart} ${hunk.newStart} ${kind} ${owner} ${signature}`;
  };
  const heirs = groupBy(oldOutline.length > 0 ? [...appeared].reverse() : [], (one) => likeness(one, 'new'));
  heirs.delete(undefined);

  const changes = oldOutline.flatMap((before): SymbolChange[] => {
    const namesakes = named(newOutline, qualifiedName(before));
    // Among overloads, one with the same signature is the same one.
    const after = (namesakes.length > 1 && bySignature(namesakes).get(before.signature)?.[0]) || namesakes[0];
    if (after && after.signature !== before.signature) return [{ file, what: 'reshaped', before, after }];
    if (after)
      return touches(after, added) || touches(before, removed)
        ? [{ file, what: 'edited', before, after }]
        : [];
    const heir = heirs.get(likeness(before, 'old'))?.pop();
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
