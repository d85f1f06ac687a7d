import { posix } from 'node:path';
import { groupBy, memoized, unique } from '../../base/collections';
import { holdsWord, listNames } from '../../base/text';
import { addedLines, type FileChange } from '../../change/change';
import { isSource } from '../../change/file-kinds';
import type { Match } from '../../change/tree';
import { languageOf } from '../../languages/list';
import { membersOf, named, type Definition } from '../code/definition';
import {
  isCommentLine,
  isConstructor,
  isDistinctive,
  isImportLine,
  isSearchable,
  moduleName,
} from '../code/names';
import { blockEnd, blocksAround, headerOn, textOutline } from '../code/text-outline';
import type { LineRange } from '../diff-rows';
import {
  affinity,
  bestOf,
  isSameLanguage,
  isScaffolding,
  single,
  type Inquiry,
  type Snippet,
} from './inquiry';

const CALL = /(?<![\w$])(?:([\w$]+)(?:\??\.|::|->))?([\w$]+)(?:<[\w, [\]]*>)?\(|<([A-Z]\w+)[\s/>]/g;
const CALL_THROUGH_TABLE = /(?<![\w$])([\w$]+)(?:\[[^[\]]{1,80}\]|\.get\([^()]{1,80}\))\(/g;
const ASSIGNMENT = /^(?:export )?(?:(?:const|let|var|val) )?([\w$]+)\s*(?::[^=]{1,80})?=/;

const BODY_LINES = 40;
const SIGNATURE_LINES = 6;
const SUSPECT_TYPE_LINES = 200;

/** With more definitions of one name than this, and no import to choose by, any choice would be a guess. */
const MAX_NAMESAKES = 4;

/** The definitions that the new code calls or reads, in its own file and elsewhere. */
export function calleesOf(file: FileChange, outline: Definition[]): Inquiry[] {
  if (!isSource(file.path)) return [];
  const code = addedLines(file)
    .map(({ text }) => text)
    .filter((text) => text.length < 500 && !isCommentLine(text) && !isImportLine(text))
    .join('\n');
  const withoutOwnName = (text: string): string => text.replace(`${headerOn(text)?.name ?? '\0'}(`, ' (');
  const calls = [...code.split('\n').map(withoutOwnName).join('\n').matchAll(CALL)].map(
    ([, receiver = '', name, component]) => ({
      receiver,
      name: name ?? component ?? '',
    }),
  );
  const isBare = new Set(calls.flatMap(({ name, receiver }) => (receiver ? [] : name)));
  const words = new Set(code.match(/[\w$]+/g));
  const imports = file.newLines
    .filter((text) => isImportLine(text) || /^\s*([\w$]+,|"[\w./-]+")$/.test(text))
    .join('\n');
  const imported = new Set(imports.match(/[\w$]+/g));
  const weight = isScaffolding(file.path) ? 36 : 68;

  const called = new Set(
    calls
      .filter(({ name, receiver }) => isSearchable(name) || /^(self|\$?this|)$/i.test(receiver))
      .map(({ name }) => name),
  );
  const own = outline.filter(
    ({ name, kind, local, owner }) =>
      !local && (kind === 'function' ? called.has(name) : !owner && words.has(name)),
  );
  const tableNames = new Set([...code.matchAll(CALL_THROUGH_TABLE)].map(([, table]) => table));
  const tables = own.filter(({ name }) => tableNames.has(name));
  const tabled = tables
    .flatMap(
      ({ start, end }) =>
        file.newLines
          .slice(start, end)
          .join('\n')
          .match(/[\w$]+/g) ?? [],
    )
    .filter((name) => imported.has(name));
  const receivers = groupBy(
    calls.filter(({ receiver }) => imported.has(receiver)),
    ({ receiver }) => receiver,
  );
  const elsewhere = (name: string): boolean =>
    isSearchable(name) && named(outline, name).every(({ owner }) => owner);

  const find = (
    name: string,
    score: number,
    why: string,
    select: (match: Match) => Snippet['select'],
  ): Inquiry => ({
    file,
    names: [name],
    priority: score,
    answer: (mentionsOf) => {
      const definitions = (mentionsOf(name) ?? []).filter(
        (match) => defines(match, name) && match.path !== file.path && isSameLanguage(file.path, match.path),
      );
      const isImported = ({ path }: Match): boolean =>
        holdsWord(imports, moduleName(path)) ||
        ((definitions.length === 1 || (isBare.has(name) && definitions.length <= MAX_NAMESAKES)) &&
          !languageOf(path)?.modules?.isModule &&
          posix.dirname(path) === posix.dirname(file.path));
      const sure = definitions.filter(isImported);
      const likely =
        sure.length > 0
          ? sure
          : definitions.length <= MAX_NAMESAKES && isDistinctive(name)
            ? definitions
            : [];
      const snippets = likely.map((match) => ({
        path: match.path,
        why,
        score: score + affinity(file.path, match.path) - (sure.length > 0 ? 0 : 8),
        select: select(match),
      }));
      return bestOf(snippets, 2, 12);
    },
  });
  const definitionOf =
    (most: number) =>
    (match: Match): Snippet['select'] =>
    (lines) => ({ ranges: definitionLines(match, lines, most) });

  return [
    {
      file,
      names: [],
      priority: 0,
      answer: () => own.map((one) => ownSnippet(file, one, weight + (tableNames.has(one.name) ? 15 : -6))),
    },
    ...unique(calls.map(({ name }) => name))
      .filter(elsewhere)
      .map((name) =>
        find(name, weight, `defines \`${name}\`, which the new code calls`, definitionOf(BODY_LINES)),
      ),
    ...unique(tabled)
      .filter(elsewhere)
      .map((name) =>
        find(
          name,
          weight + 10,
          `defines \`${name}\`, which the new code calls through a table`,
          definitionOf(SIGNATURE_LINES),
        ),
      ),
    ...[...receivers]
      .filter(([name]) => elsewhere(name))
      .map(([name, used]) =>
        find(name, weight + 2, `defines \`${name}\`, whose methods the new code calls`, (match) =>
          receiverLines(match, unique(used.map((call) => call.name))),
        ),
      ),
  ];
}

/** Many snippets may be of one file. */
const outlineOf = memoized((lines: string[]) => {
  let outline: Definition[] | undefined;
  return (path: string) => (outline ??= textOutline(path, lines));
});

function defines({ text }: Match, name: string): boolean {
  return (headerOn(text)?.name ?? ASSIGNMENT.exec(text)?.[1]) === name;
}

function ownSnippet({ path }: FileChange, { name, start, end }: Definition, score: number): Snippet {
  return {
    path,
    why: `defines \`${name}\`, which the new code uses`,
    score,
    select: () => ({ ranges: [{ start, end: Math.min(end, start + BODY_LINES) }] }),
  };
}

/** A definition's first lines, under its type's header. For a type, its constructor's too. */
function definitionLines({ path, line }: Match, lines: string[], most: number): LineRange[] {
  const opening = (start: number, count: number): LineRange => ({
    start,
    end: Math.min(blockEnd(lines, start), start + count),
  });
  const headers = blocksAround(lines, line).map(single);
  if (headerOn(lines[line - 1] ?? '')?.kind !== 'type') return [...headers, opening(line, most)];
  const outline = outlineOf(lines)(path);
  const type = outline.find((one) => one.line === line);
  const constructor = type && membersOf(outline, type).find(isConstructor);
  return constructor ? [single(line), opening(constructor.line, most)] : [opening(line, most)];
}

/** The methods called on an imported object or type. If one is not there, the type itself is the evidence. */
function receiverLines({ path, line, text }: Match, called: string[]): Snippet['select'] {
  return (lines) => {
    const outline = outlineOf(lines)(path);
    const typeName = headerOn(text)?.name ?? /=\s*(?:new )?&?(\w+)/.exec(text)?.[1];
    const type = outline.find(({ kind, name }) => kind === 'type' && name === typeName);
    if (!type) return { ranges: [{ start: line, end: Math.min(blockEnd(lines, line), line + BODY_LINES) }] };
    const members = membersOf(outline, type);
    const body = new Set(
      lines
        .slice(type.start, type.end)
        .flatMap((row) => /^\s*(?:\w+ )*(?:self\.|this\.)?(\w+)\s*[(<:=]/.exec(row)?.[1] ?? []),
    );
    const missing = called.filter((name) => !body.has(name));
    const used = members
      .filter(({ name }) => called.includes(name))
      .map(({ start, end }) => ({ start, end: Math.min(end, start + BODY_LINES) }));
    const ranges = [single(line), single(type.line), ...used];
    // With a base type, the method is most likely inherited.
    if (missing.length === 0 || /\bextends\b|\((?!object\)|\))/.test(lines[type.line - 1] ?? ''))
      return { ranges };
    return {
      ranges: [
        ...ranges,
        { start: type.start - 1, end: Math.min(type.end, type.start + SUSPECT_TYPE_LINES) },
        ...members.map((member) => single(member.line)),
      ],
      bonus: 30,
      why: `defines \`${type.name}\`, in which no ${listNames(missing.map((name) => `\`${name}\``))} was found, though the new code calls it`,
    };
  };
}
