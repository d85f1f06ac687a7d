import { flatMapInSteps, heedCancel } from '../../base/cancellable';
import { groupBy, remember, unique } from '../../base/collections';
import { splitLines } from '../../base/text';
import type { Change, FileChange } from '../../change/change';
import { isLockfile, isMinified, isTest } from '../../change/file-kinds';
import type { Match } from '../../change/tree';
import type { CodeMap } from './code-map';
import type { Definition } from './definition';
import { symbolChanges } from './delta';
import { withOldSyntax, withSyntax } from './syntax';
import { syntaxOutline } from './syntax-outline';
import { textOutline } from './text-outline';

/** Past this much changed text, structure is read from indentation, which is ten times as fast. */
const MAX_PARSED_CHARS = 3_000_000;

export const MAX_NAMES = 400;
const MAX_LINE_LENGTH = 500;

export type Structure = Omit<CodeMap, 'mentionsOf'>;

/** Outlines both sides of each changed file, and compares them. */
export async function readStructure({ files, head }: Change): Promise<Structure> {
  const outlines = new Map<FileChange, { before: Definition[]; after: Definition[] }>();
  let room = MAX_PARSED_CHARS;
  for (const file of files.toSorted((a, b) => Number(isTest(a.path)) - Number(isTest(b.path)))) {
    await heedCancel();
    room -= file.oldLines.join('').length + file.newLines.join('').length;
    const isGenerated = file.newLines
      .slice(0, 5)
      .some((line) => /generated.*DO NOT EDIT|@generated/.test(line));
    const isParsed = room >= 0 && !isGenerated;
    const after = await (isParsed ? outlineOf : textOutline)(file.path, file.newLines);
    const before =
      isParsed && file.oldLines.length > 0 ? await withOldSyntax(file, syntaxOutline) : undefined;
    outlines.set(file, { before: before ?? textOutline(file.oldPath, file.oldLines), after });
  }
  const outlinesOf: Structure['outlinesOf'] = (file) => outlines.get(file) ?? { before: [], after: [] };
  const byPath = new Map(files.map((file) => [file.path, Promise.resolve(outlinesOf(file).after)]));
  return {
    outlinesOf,
    symbols: await flatMapInSteps(files, (file) =>
      symbolChanges(file, outlinesOf(file).before, outlinesOf(file).after),
    ),
    outlineAt: (path) =>
      remember(byPath, path, async () => outlineOf(path, splitLines((await head.read(path)) ?? ''))),
  };
}

async function outlineOf(path: string, lines: string[]): Promise<Definition[]> {
  if (lines.length === 0) return [];
  return (await withSyntax(path, lines.join('\n'), syntaxOutline)) ?? textOutline(path, lines);
}

/** One search of the snapshot for all the names, which come most wanted first. */
export async function findMentions({ head }: Change, wanted: string[]): Promise<CodeMap['mentionsOf']> {
  const names = unique(wanted).slice(0, MAX_NAMES);
  const mentions = new Map(names.map((name): [string, Match[]] => [name, []]));
  const byFirstWord = groupBy(names, (name) => /\w+/.exec(name)?.[0]);
  for (const [path, matches] of groupBy(
    await head.search(names, { wholeWord: true }),
    (match) => match.path,
  )) {
    await heedCancel();
    if (isLockfile(path) || isMinified(path)) continue;
    for (const match of matches) {
      for (const word of new Set(match.text.length > MAX_LINE_LENGTH ? [] : match.text.match(/\w+/g))) {
        for (const name of byFirstWord.get(word) ?? [])
          if (name === word || match.text.includes(name)) mentions.get(name)?.push(match);
      }
    }
  }
  return (name) => mentions.get(name);
}
