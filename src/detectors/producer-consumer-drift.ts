import { posix } from 'node:path';
import { heedCancel } from '../base/cancellable';
import { groupBy, sum, unique } from '../base/collections';
import { plural } from '../base/text';
import { lostFiles, type Change, type FileChange } from '../change/change';
import { isSampleCode } from '../change/file-kinds';
import { isCommentLine, moduleName } from '../context/code/names';
import { withSyntax } from '../context/code/syntax';
import type { Context } from '../context/gather';
import { languageOf } from '../languages/list';
import { Project } from '../languages/project';
import type { Detector, LocalClaim } from './detector';
import { staleByName } from './drift/by-name';
import { droppedKeys, strandedReaders } from './drift/stale-keys';
import { staleUses, type Stale } from './drift/stale-uses';
import { isLostModule, searchWord, suspectsOf, type Suspect } from '../context/code/suspects';
import { moduleOf, usesIn, type FileUses } from './drift/uses';

/** Parsing is the cost of this check, so it stops after this much text. */
const MAX_PARSED_CHARS = 600_000;
const MAX_FILES_READ = 150;

/** Only some hundred names are searched, so more suspects than this are mostly namesakes with the same users. */
const MAX_SUSPECTS = 500;

const sharesAPackage = (path: string): boolean => languageOf(path)?.modules?.packageOf !== undefined;

export const producerConsumerDrift: Detector = async (context) => {
  const { change, code } = context;
  const project = await Project.of(change.head);
  const { paths } = project;
  const mentioning = (word: string, { oldPath, path }: FileChange): string[] =>
    unique([
      ...(code.mentionsOf(word) ?? []).filter(({ text }) => !isCommentLine(text)).map((match) => match.path),
      ...(paths.has(path) ? [path] : []),
    ]).filter((other) => languageOf(other) === languageOf(oldPath) && !isSampleCode(other));
  const suspects = suspectsOf(change.files, code)
    .filter((suspect) => code.mentionsOf(searchWord(suspect))?.length)
    .slice(0, MAX_SUSPECTS)
    .map((suspect) => ({ suspect, users: mentioning(searchWord(suspect), suspect.file) }));
  const modules = lostFiles(change)
    .filter(isLostModule)
    .map((file) => ({ file, users: mentioning(moduleName(file.oldPath), file) }));
  const parsed = await parseUsers(context, [
    ...suspects.flatMap(({ suspect: { name, file }, users }) =>
      languageOf(file.oldPath)?.modules ? [{ name, users }] : [],
    ),
    ...modules,
  ]);
  const among = (users: string[]): Map<string, FileUses> =>
    new Map([...parsed].filter(([path]) => users.includes(path)));

  const sizes = new Map<string, number>();
  const mayParse = (path: string, { length }: string): boolean =>
    sum([...sizes.set(path, length).values()]) <= MAX_PARSED_CHARS;

  async function staleOf(suspect: Suspect, users: string[]): Promise<Stale[]> {
    const { file, owner, what } = suspect;
    const rules = languageOf(file.oldPath)?.modules;
    const files = among(users);
    if (!rules) return staleByName(suspect, users, context, mayParse);
    // A file that was not parsed may hold the name's new home.
    const mayHaveMoved = (owner !== '' || sharesAPackage(file.path)) && what !== 'reshaped';
    const mayHoldIt = (path: string): boolean =>
      path === file.path || (mayHaveMoved && posix.dirname(path) === posix.dirname(file.oldPath));
    if (users.some((path) => mayHoldIt(path) && !files.has(path))) return [];
    return staleUses({
      suspect,
      files,
      paths,
      rules,
      context,
      resolve: await rules.resolverFor(file.oldPath, project),
    });
  }

  const claims: LocalClaim[] = [];
  for (const { suspect, users } of suspects) {
    await heedCancel();
    const stale = await staleOf(suspect, users);
    const after = suspect.what === 'reshaped' || suspect.what === 'renamed' ? suspect.after : undefined;
    const { line } = after ?? suspect.before;
    claims.push(...claimsAbout(change, suspect.file, line, eventOf(suspect), stale, after !== undefined));
  }
  for (const { file, users } of modules) {
    await heedCancel();
    const rules = languageOf(file.oldPath)?.modules;
    const resolve = await rules?.resolverFor(file.oldPath, project);
    if (!rules || !resolve) continue;
    const stale = [...among(users)].flatMap(([path, { imports }]) =>
      imports.flatMap((one): Stale[] => {
        const certainty =
          resolve(one.source, path) ??
          (rules.importsModulesByName ? resolve(moduleOf(one), path) && 'likely' : undefined);
        return certainty && !one.guarded
          ? [{ path, line: one.line, sure: certainty === 'sure', problem: 'still imports it' }]
          : [];
      }),
    );
    const event = `\`${file.oldPath}\` is ${file.status === 'deleted' ? 'deleted' : `moved to \`${file.path}\``}`;
    claims.push(...claimsAbout(change, file, 1, event, stale, file.status === 'renamed'));
  }
  for (const file of change.files) {
    await heedCancel();
    for (const { key, line } of droppedKeys(file)) {
      const stale = strandedReaders(key, code).map((match) => ({
        ...match,
        sure: false,
        problem: 'still reads it',
      }));
      claims.push(...claimsAbout(change, file, line, `"${key}" is no longer written`, stale, false));
    }
  }
  // Overloads of one name give the same claim.
  return [...new Map(claims.map((claim) => [claim.title, claim])).values()];
};

/** Reads the files in one batch and parses each once. Names with few users come first, as they tell the most. */
async function parseUsers(
  { change }: Context,
  wanted: { name?: string; users: string[] }[],
): Promise<Map<string, FileUses>> {
  const pairs = wanted
    .toSorted((a, b) => a.users.length - b.users.length)
    .flatMap(({ name, users }) => users.toReversed().map((path) => ({ name, path })));
  const byPath = [...groupBy(pairs, ({ path }) => path)].slice(0, MAX_FILES_READ);
  const texts = await Promise.all(byPath.map(([path]) => change.head.read(path)));
  const parsed = new Map<string, FileUses>();
  let room = MAX_PARSED_CHARS;
  for (const [index, [path, asked]] of byPath.entries()) {
    const text = texts[index];
    if (text === undefined || text.length > room) continue;
    room -= text.length;
    const names = unique(asked.flatMap(({ name }) => name ?? []));
    const uses = await withSyntax(path, text, (root, language) => usesIn(root, language, text, names));
    if (uses) parsed.set(path, uses);
  }
  return parsed;
}

function eventOf({ what, name, owner, after }: Suspect): string {
  const happening = {
    removed: 'is removed',
    renamed: `is renamed to \`${after?.name}\``,
    reshaped: 'takes different arguments',
    unexported: 'is no longer exported',
  }[what];
  return `\`${owner ? `${owner}.` : ''}${name}\` ${happening}`;
}

function claimsAbout(
  change: Change,
  file: FileChange,
  line: number,
  event: string,
  stale: Stale[],
  isNewSide: boolean,
): LocalClaim[] {
  const sites = [...new Map(stale.map((one) => [`${one.path}:${one.line}`, one]))].sort(
    ([a, one], [b, other]) =>
      Number(other.sure) - Number(one.sure) || a.localeCompare(b, 'en', { numeric: true }),
  );
  const [where, first] = sites[0] ?? [];
  if (!first) return [];
  // The definition may have moved into a file that is excluded from review, or is now generated.
  const mayBeHidden =
    (sharesAPackage(file.path) &&
      change.leftOut.some(({ path }) => languageOf(path) === languageOf(file.path))) ||
    (file.status === 'deleted' && change.files.some(({ path }) => path.endsWith('.gitignore')));
  const others =
    sites.length > 1 ? ` The old form is also used in ${plural(sites.length - 1, 'other place')}.` : '';
  return [
    {
      strength: first.sure && !mayBeHidden ? 'certain' : 'lead',
      lens: 'bugs',
      severity: 'Block',
      category: 'contract',
      antiPattern: 'producer-consumer-drift',
      title: `${event}, but ${first.path} ${first.problem}`,
      rationale: `${event}, and ${where} ${first.problem}, so that code ${first.sure ? 'will fail to build or run' : 'is likely to fail or get nothing'}.${others}`,
      fix: 'Update each listed place, or keep the old form working until they are updated.',
      // A file that only moved has no changed line to mark.
      place:
        file.hunks.length > 0
          ? { file: file.path, start: line, end: line }
          : { file: first.path, start: first.line, end: first.line },
      ...(!isNewSide && { side: 'old' as const }),
      related: sites.map(([, site]) => ({ file: site.path, start: site.line, end: site.line })),
    },
  ];
}
