import { posix } from 'node:path';
import { groupBy, memoized, unique } from '../../base/collections';
import { listNames } from '../../base/text';
import type { FileChange } from '../../change/change';
import { isSource, isTest } from '../../change/file-kinds';
import type { Match } from '../../change/tree';
import type { Project } from '../../languages/project';
import { ownedBy, type Definition } from '../code/definition';
import type { SymbolChange } from '../code/delta';
import {
  isCommentLine,
  isConstructor,
  isDistinctive,
  isSearchable,
  moduleName,
  ownerName,
} from '../code/names';
import { blockEnd, blocksAround, headerOn } from '../code/text-outline';
import type { LineRange } from '../diff-rows';
import {
  affinity,
  bestOf,
  isScaffolding,
  isTestCase,
  single,
  tiedTo,
  tiesOf,
  type Inquiry,
  type Snippet,
} from './inquiry';

const MAX_SIBLINGS = 8;
const MAX_FILES = 5;

/** Mentions further apart than this are not one list. */
const MAX_GAP = 40;
const MAX_LINES = 200;

interface Family {
  added: string[];
  siblings: string[];
  /** What they all belong to, in words. */
  of: string;
  owner?: string;
  weight: number;
  areFunctions?: boolean;
  /** The lines of the changed file that define them, which the diff is about anyway. */
  home?: LineRange;
}

/**
 * The places that list, switch on or implement the siblings of something new: registries, validators, allowlists,
 * index files and other implementations. One that knows the siblings and not the newcomer is where it was forgotten.
 */
export function siblingsOf(
  file: FileChange,
  symbols: SymbolChange[],
  outline: Definition[],
  project: Project,
): Inquiry[] {
  if (isScaffolding(file.path)) return [];
  const families = file.status === 'added' ? folderFamily(file, project) : memberFamilies(symbols, outline);
  return families.filter(({ siblings }) => siblings.length > 0).map((family) => inquiry(file, family));
}

function memberFamilies(symbols: SymbolChange[], outline: Definition[]): Family[] {
  const added = symbols.flatMap(({ what, after }) =>
    what === 'added' && after.exported && !isTestCase(after) ? [after] : [],
  );
  const isAdded = new Set(added);
  return [...groupBy(added, ({ owner, kind }) => `${owner} ${kind}`).values()].flatMap((group): Family[] => {
    const [first] = group;
    if (!first) return [];
    const all = ownedBy(outline, first.owner).filter(({ kind, exported }) => exported && kind === first.kind);
    const others = all
      .filter((one) => !isAdded.has(one) && !isConstructor(one) && !isTestCase(one))
      .sort((a, b) => Math.abs(a.line - first.line) - Math.abs(b.line - first.line));
    return [
      {
        added: unique(group.map(({ name }) => name)),
        siblings: mostTelling(others.map(({ name }) => name)),
        of: first.owner ? `\`${ownerName(first.owner)}\`` : 'the same file',
        owner: first.owner,
        weight: !first.owner ? 25 : first.kind === 'member' ? 65 : 58,
        areFunctions: first.kind === 'function',
        home: { start: all[0]?.start ?? 0, end: all.at(-1)?.end ?? 0 },
      },
    ];
  });
}

/** A folder's files by extension, the most telling names first. Each new file in it asks for them. */
const peersIn = memoized((paths: string[]) => {
  const modules = paths.filter((path) => !isTest(path)).map((path) => ({ path, name: moduleName(path) }));
  const ranked = [isDistinctive, isSearchable].flatMap((tells) => modules.filter(({ name }) => tells(name)));
  return groupBy(ranked, ({ path }) => posix.extname(path));
});

function folderFamily({ path }: FileChange, project: Project): Family[] {
  const peers = isSource(path) ? peersIn(project.filesIn(posix.dirname(path))).get(posix.extname(path)) : [];
  const names = new Set<string>();
  for (const peer of peers ?? []) {
    if (names.size === MAX_SIBLINGS) break;
    if (peer.path !== path) names.add(peer.name);
  }
  const siblings = [...names];
  return [{ added: [moduleName(path)], siblings, of: `${posix.dirname(path)}/`, weight: 35 }];
}

function mostTelling(names: string[]): string[] {
  return unique([...names.filter(isDistinctive), ...names.filter(isSearchable)]).slice(0, MAX_SIBLINGS);
}

function inquiry(file: FileChange, family: Family): Inquiry {
  const { added, siblings, owner, weight, home, areFunctions } = family;
  const ties = home ? tiesOf(file, owner) : [];
  const isHome = ({ path, line }: Match): boolean =>
    path === file.path && home !== undefined && home.start <= line && line <= home.end;
  return {
    file,
    names: [...siblings, ...added.filter(isSearchable), ...ties],
    priority: weight + 10,
    answer: (mentionsOf) => {
      const mentions = siblings.flatMap((name) =>
        (mentionsOf(name) ?? [])
          .filter((match) => !isHome(match) && !isCommentLine(match.text))
          .map((match) => ({ ...match, name })),
      );
      const isTied = tiedTo(file, ties, mentionsOf);
      const knowAll = added.map(
        (name) =>
          new Set(
            mentionsOf(name)
              ?.filter((match) => !isHome(match))
              .map(({ path }) => path),
          ),
      );
      // Callers of its siblings matter when nothing calls a new function: one of them probably should.
      const isCalled = (name: string): boolean =>
        mentionsOf(name)?.some(({ path, text }) => text.includes(`.${name}(`) && !isScaffolding(path)) ??
        true;
      const callerBonus = !areFunctions ? 0 : added.every(isCalled) ? -30 : 5;
      const snippets = [...groupBy(mentions, ({ path }) => path)].flatMap(
        ([path, inFile]): (Snippet & { isImplementation: boolean })[] => {
          const defined = inFile.filter(({ text, name }) => headerOn(text)?.name === name);
          const isImplementation = countOf(defined) >= 2 && home !== undefined;
          const list = isImplementation ? defined : densestRun(inFile);
          const count = countOf(list);
          // A list of the family has most of it. With no tie to its home, it takes more to rule out chance.
          const isList = count >= Math.max(Math.min(2, siblings.length), siblings.length / 2);
          const isTelling = list.some(({ name }) => isDistinctive(name)) || count > 2;
          // Many types have fields of the same names. As strings, they are this one's.
          const isOwn = ({ name, text }: (typeof list)[number]): boolean =>
            (areFunctions && isDistinctive(name)) ||
            /^[A-Z]/.test(name) ||
            ['"', "'", '`'].some((quote) => text.includes(quote + name + quote));
          if (!isList || !isTelling || !(!home || isTied(path) || countOf(list.filter(isOwn)) >= 2))
            return [];
          const missing = added.filter((_, i) => !knowAll[i]?.has(path));
          const verb = isImplementation ? 'defines' : 'names';
          const lacks =
            missing.length > 0
              ? `, and never mentions the new ${listNames(missing.map((name) => `\`${name}\``))}`
              : '';
          return [
            {
              path,
              why: `${verb} other members of ${family.of}${lacks}`,
              score:
                weight +
                affinity(file.path, path) +
                (25 * count) / Math.max(2, siblings.length) +
                (missing.length > 0 ? 10 : -20) +
                (isImplementation ? 0 : callerBonus),
              isImplementation,
              select: (lines) => ({
                ranges: isImplementation ? headersOf(list, lines) : wholeList(list, lines),
              }),
            },
          ];
        },
      );
      return [...groupBy(snippets, ({ isImplementation }) => isImplementation).values()].flatMap((alike) =>
        bestOf(alike, MAX_FILES, 5),
      );
    },
  };
}

function countOf(mentions: { name: string }[]): number {
  return new Set(mentions.map(({ name }) => name)).size;
}

function densestRun<T extends { line: number; name: string }>(mentions: T[]): T[] {
  const runs: T[][] = [];
  for (const mention of mentions.toSorted((a, b) => a.line - b.line)) {
    if (mention.line - (runs.at(-1)?.at(-1)?.line ?? -Infinity) > MAX_GAP) runs.push([]);
    runs.at(-1)?.push(mention);
  }
  return runs.sort((a, b) => countOf(b) - countOf(a))[0] ?? [];
}

function headersOf(definitions: Match[], lines: string[]): LineRange[] {
  return definitions.flatMap(({ line }) => [...blocksAround(lines, line), line]).map(single);
}

/** The whole switch, table or run of functions, since what happens to an unknown case is written at its end. */
function wholeList(mentions: Match[], lines: string[]): LineRange[] {
  const first = mentions[0]?.line ?? 1;
  const last = mentions.at(-1)?.line ?? 1;
  const shared = blocksAround(lines, first).find((start) => blockEnd(lines, start) >= last);
  const start = shared ?? blocksAround(lines, first).at(-1) ?? first;
  const end = blockEnd(lines, shared ?? blocksAround(lines, last).at(-1) ?? last);
  const headers = blocksAround(lines, start).map(single);
  if (end - start < MAX_LINES) return [...headers, { start, end }];
  const glimpses = mentions.slice(0, 20).map(({ line }) => ({ start: line - 1, end: line + 3 }));
  return [...headers, { start, end: start + 3 }, ...glimpses, { start: end - MAX_LINES / 4, end }];
}
