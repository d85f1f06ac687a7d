import { posix } from 'node:path';
import { groupBy, memoized, unique } from '../base/collections';
import { globMatcher, globUnder } from '../base/globs';
import { foldersAbove } from '../base/locations';
import { CHARS_PER_TOKEN } from '../base/text';
import type { Tree } from '../change/tree';
import { AGENT_FILES, itemsInScope, ownerOfRule, POLICY_FILES, referencesIn, scopedRule } from './rule-files';

export interface Instruction {
  path: string;
  /** Empty for one that is not sent. */
  text: string;
  /** The paths that it is for, where it names some. */
  globs?: string[];
  /** Describes the project, and sets no rules. */
  background: boolean;
  /** Longer than its share of the budget. */
  cut: boolean;
  /** Why it is not sent, though it is a rule file of these folders. */
  isOff?: string;
}

type Found = Omit<Instruction, 'background' | 'cut'>;

const BACKGROUND_FILES = ['ARCHITECTURE.md', 'docs/architecture.md', 'README.md'];

const RULE_CHARS = 4000 * CHARS_PER_TOKEN;
const BACKGROUND_CHARS = 800 * CHARS_PER_TOKEN;
const TOTAL_CHARS = 10_000 * CHARS_PER_TOKEN;
const MOST_IMPORT_HOPS = 5;

/** A change has many parts, and a repository many paths. */
const indexOf = memoized(async (tree: Tree) => {
  const paths = await tree.paths();
  return {
    byLowerCase: new Map(paths.map((path) => [path.toLowerCase(), path])),
    inRuleFolders: paths.filter((path) => ownerOfRule(path) !== undefined),
  };
});

/** The instruction files that apply to the given files, as they were before the change, most binding first. */
export async function readInstructions(committed: Tree, changedPaths: string[]): Promise<Instruction[]> {
  const { byLowerCase, inRuleFolders } = await indexOf(committed);
  const folders = unique(changedPaths.flatMap(foldersAbove)).sort();
  const existing = (names: string[], within: string[]): string[] =>
    names.flatMap((name) =>
      within.flatMap((folder) => byLowerCase.get(posix.join(folder, name).toLowerCase()) ?? []),
    );
  // A web framework's folders, such as `(shop)` and `[id]`, are meant to the letter.
  const isChanged = (globs: string[]): boolean =>
    [globs, globs.map((glob) => glob.replace(/(?<!\\)[()[\]]/g, '\\$&'))].some((reading) =>
      changedPaths.some(globMatcher(reading)),
    );

  const seen = new Set<string>();
  async function read(path: string, globs?: string[], isImported = false): Promise<Found[]> {
    // Each folder that imports a file adds to its paths.
    const key = [path, ...(globs ?? [])].join('\n');
    if (seen.has(path) || seen.has(key)) return [];
    seen.add(key);
    const text = (await committed.read(path))?.trim() ?? '';
    if (ownerOfRule(path) === undefined)
      return [
        {
          path,
          globs,
          text: /(^|\/)review\.md$/i.test(path) ? itemsInScope(path, text, isChanged).trim() : text,
        },
      ];
    const { body, isOff, ...rule } = scopedRule(path, text);
    if (rule.globs.length > 0 && !isChanged(rule.globs)) return [];
    if (!isOff || isImported) return [{ path, ...rule, text: body }];
    // An import may yet ask for it.
    seen.delete(key);
    return [{ path, isOff, text: '' }];
  }
  const readAll = async (paths: string[]): Promise<Found[]> =>
    (await Promise.all(paths.map((path) => read(path)))).flat();
  const referenced = async (files: Found[], imports: boolean): Promise<Found[]> => {
    const reading = files.flatMap(({ path, text, globs }) =>
      referencesIn(path, text).flatMap(({ paths, isImport }) => {
        const [target] = isImport === imports ? existing(paths, ['.']) : [];
        return target ? read(target, globs?.length ? globs : globsOfOwner(path), imports) : [];
      }),
    );
    return (await Promise.all(reading)).flat();
  };

  const rules = await readAll([
    ...existing(AGENT_FILES, folders),
    ...inRuleFolders.filter((path) => folders.includes(ownerOfRule(path) ?? '')),
  ]);
  for (let [hop, latest] = [0, rules]; hop < MOST_IMPORT_HOPS; hop++)
    rules.push(...(latest = await referenced(latest, true)));
  const policies = await readAll(existing(POLICY_FILES, folders));
  const background = (await readAll(existing(BACKGROUND_FILES, ['.']))).map((file) => ({
    ...file,
    text: withoutBanner(file.text),
  }));
  const all = [...rules, ...policies, ...(await referenced(rules, false)), ...background];

  let room = TOTAL_CHARS;
  return [...groupBy(all, ({ path, text }) => text || path).values()].flatMap((copies) => {
    // Teams keep copies of one text under each tool's name.
    const [file] = copies;
    if (!file || !(file.text || file.isOff)) return [];
    const isBackground = background.includes(file);
    const scopes = copies.map(({ path, globs = [] }) =>
      globs.length > 0 || copies.length === 1 ? globs : (globsOfOwner(path) ?? []),
    );
    const globs = scopes.every(({ length }) => length > 0) ? unique(scopes.flat()) : [];
    const text = file.text.slice(0, Math.min(room, isBackground ? BACKGROUND_CHARS : RULE_CHARS));
    room -= text.length;
    return [{ ...file, text, globs, background: isBackground, cut: text.length < file.text.length }];
  });
}

/** Logos and badges would use up a README's small share. Further down, a tag may be code. */
function withoutBanner(text: string): string {
  const end = text.search(/^(##|```|~~~)|$(?![^])/m);
  const words = text
    .slice(0, end)
    .replace(/<\/?(a|b|br|div|h\d|img|p|picture|source|sub|sup)(\s[^<>]*)?\/?>/g, '')
    .replace(/\[?!\[[^[\]]*\]\([^()]*\)(\]\([^()]*\))?/g, '')
    .replace(/\n\s*\n[\t ]*/g, '\n\n');
  return (words + text.slice(end)).trim();
}

/** What a folder's rule file brings in is for that folder too. A file that was itself brought in has no folder of its own. */
function globsOfOwner(path: string): string[] | undefined {
  const name = AGENT_FILES.findLast((one) => path.toLowerCase().endsWith(`/${one.toLowerCase()}`));
  const folder =
    ownerOfRule(path) ?? (name && !AGENT_FILES.includes(path) ? path.slice(0, -name.length - 1) : '.');
  return folder === '.' ? undefined : [globUnder(folder, '/**')];
}
