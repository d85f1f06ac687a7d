import { posix } from 'node:path';
import { groupBy } from '../../base/collections';
import type { FileChange } from '../../change/change';
import { isProse, isSource } from '../../change/file-kinds';
import type { Match } from '../../change/tree';
import { languageOf } from '../../languages/list';
import type { Definition } from '../code/definition';
import { removedKeys, type SymbolChange } from '../code/delta';
import {
  isCommentLine,
  isDistinctive,
  isImportLine,
  isSearchable,
  nameInUse,
  ownerName,
} from '../code/names';
import { blocksAround, headerOn } from '../code/text-outline';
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

const WEIGHTS: Record<SymbolChange['what'], number> = {
  removed: 100,
  renamed: 100,
  reshaped: 90,
  edited: 66,
  added: 45,
};
const WORDS: Record<SymbolChange['what'], string> = {
  removed: 'which the change removes',
  renamed: 'which the change renames',
  reshaped: 'whose signature changes',
  edited: 'which the change edits',
  added: 'which the change adds',
};

const TEST_TITLE = /^\s*(it|test|describe|context|t\.Run|TEST\w*)(\.\w+)?[( ]\s*['"`]/;

const FIELD = /^\s*(?:\w+ )*(\w+)\??: /;
const MAX_FILES = 12;
const MAX_USES_PER_FILE = 4;

/** Definitions of one name find the same uses, so past this many in a file they are not asked about. */
const MAX_NAMESAKES = 20;

/** Who uses what the change removes, renames, reshapes or edits: code, templates, config, SQL and tests alike. */
export function usersOf(file: FileChange, symbols: SymbolChange[]): Inquiry[] {
  if (isProse(file.path) || isScaffolding(file.path)) return [];
  const keys = removedKeys(file).filter(isDistinctive);
  const asked = new Map<string, number>();
  return [
    ...symbols.flatMap((symbol) => {
      const definition = symbol.before ?? symbol.after;
      if (isTestCase(definition)) return [];
      // An edit inside a type is its members' business.
      if (symbol.what === 'edited' && definition.kind === 'type') return [];
      // A new name matters only where something already expects it.
      if (symbol.what === 'added' && (definition.kind === 'member' || !isDistinctive(definition.name)))
        return [];
      const name = nameInUse(definition);
      asked.set(name, (asked.get(name) ?? 0) + 1);
      if ((asked.get(name) ?? 0) > MAX_NAMESAKES) return [];
      const weight = WEIGHTS[symbol.what];
      const why = `uses \`${name}\`, ${WORDS[symbol.what]}`;
      if (isSearchable(name)) return [inquiry(file, name, why, weight, definition)];
      // A member with an everyday name can only be found through its type.
      const owner = ownerName(definition.owner);
      return weight >= WEIGHTS.reshaped && isSearchable(owner)
        ? [inquiry(file, owner, `uses \`${owner}\`; its \`${name}\` changes`, weight - 20)]
        : [];
    }),
    ...keys.map((key) =>
      inquiry(file, key, `holds the string "${key}", which the change takes out of ${file.path}`, 85),
    ),
  ];
}

function inquiry(
  file: FileChange,
  name: string,
  why: string,
  weight: number,
  definition?: Definition,
): Inquiry {
  const ties = definition ? tiesOf(file, definition.owner) : [];
  // A private name is seen only in its own folder, unless it is gone and distinctive enough to be named in a string.
  const isPrivate =
    definition && !definition.exported && !(weight === WEIGHTS.removed && isDistinctive(name));
  const reaches = (path: string): boolean =>
    !isPrivate ||
    (languageOf(path)?.modules?.isFolderPackage
      ? posix.dirname(path) === posix.dirname(file.path)
      : path === file.path);
  return {
    file,
    names: [name, ...ties],
    priority: weight,
    answer: (mentionsOf) => {
      const mentions = mentionsOf(name);
      if (!mentions) return [];
      const usesIn = (wanted: Match[]): Map<string, Match[]> => groupBy(wanted, ({ path }) => path);
      const isTied = tiedTo(file, ties, mentionsOf);
      const declares = ({ path, text }: Match): boolean =>
        path !== file.path &&
        !isScaffolding(path) &&
        (headerOn(text)?.name ?? FIELD.exec(text)?.[1]) === name;
      const hasNamesake = mentions.some(declares);
      // What is gone may be missed anywhere, such as in a template. For the rest, a shared word is not enough.
      const isRare = isDistinctive(name) || usesIn(mentions).size <= MAX_FILES / 3;
      const isEnough =
        !definition ||
        (weight >= WEIGHTS.reshaped
          ? isRare
          : isDistinctive(name) && !hasNamesake && !(weight === WEIGHTS.added && definition.owner));
      const isAboutIt = ({ path, text }: Match): boolean =>
        !TEST_TITLE.test(text) &&
        (isSource(file.path)
          ? isEnough || isTied(path)
          : isEnough && (isSource(path) || weight >= WEIGHTS.reshaped || !definition));
      const byFile = usesIn(mentions.filter((one) => reaches(one.path) && isAboutIt(one)));
      const commonness = isDistinctive(name) ? 0 : 6 * Math.log2(byFile.size || 1);
      const snippets = [...byFile].map(([path, matches]): Snippet => {
        const uses = matches.filter(
          ({ text, line }) =>
            !isImportLine(text) && !isCommentLine(text) && !(path === file.path && line === definition?.line),
        );
        const score =
          weight + affinity(file.path, path) - (isTied(path) ? 0 : commonness) - (uses.length > 0 ? 0 : 25);
        return {
          path,
          why,
          score,
          select: (lines) => ({
            ranges: (uses.length > 0 ? uses : matches)
              .slice(0, MAX_USES_PER_FILE)
              .flatMap((use) => around(use, lines)),
          }),
        };
      });
      return bestOf(snippets, weight >= WEIGHTS.reshaped ? MAX_FILES : MAX_FILES / 3, 2);
    },
  };
}

/** A use, what is done with its result, and the function that it stands in. */
function around({ line }: Match, lines: string[]): LineRange[] {
  const headers = blocksAround(lines, line).filter((start) => headerOn(lines[start - 1] ?? ''));
  return [...headers.map(single), { start: line - 3, end: line + 6 }];
}
