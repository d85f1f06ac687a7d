import { posix } from 'node:path';
import { heedCancel } from '../base/cancellable';
import { formatPlace, type Place } from '../base/place';
import { splitLines } from '../base/text';
import { isTest } from '../change/file-kinds';
import type { Match, Tree } from '../change/tree';
import { isCommentLine, isDistinctive, isSearchable, moduleName } from '../context/code/names';
import { blocksAround, headerOn } from '../context/code/text-outline';
import type { ErrorRules } from '../languages/language';
import { languageOf } from '../languages/list';
import { childrenOf, fieldOf, linesOf } from '../languages/nodes';
import type { Detector, LocalClaim } from './detector';
import { holdersOf, isBlock, isFunction, isLogging, type Guard } from './syntax/guards';
import { newSwallows, type Swallow } from './syntax/new-swallows';

interface Disguise extends Swallow {
  name: string;
  handlerLine: number;
  /** What is returned in place of the error. Empty when the function returns nothing. */
  result: string;
}

const PROPAGATES = /^[ \t]*(throw|raise|continue|return\b.*\b\w*[eE]rr)/m;
/** Null, false and -1 are left out: a caller can tell them from success. */
const LOOKS_REAL =
  /^(0(\.0*)?[LfFdD]?|1\.0|""|''|\[\]|\{\}|[tT]rue|[\w.[\]]+\{\}|\w+\.(ZERO|empty[A-Z]\w*\(\)|of\(\))|new \w+<>\(\))(, nil)?$|^nil, nil$/;
const OPTIONAL_WORK =
  /metric|telemetry|track|trace|cache|close|clean|dispose|notify|emit|^_?(log|try|safe|maybe|is|has|can)(?![a-z])|Quietly|Or[A-Z]|_or_/;

const RHYTHMS: [rhythm: string, header: RegExp][] = [
  [
    'for every request',
    /\(\s*_?req(uest)?\b|\b(app|router|server|api|bp)\.(get|post|put|patch|delete|route|use|all)\(|ResponseWriter|\*(gin|fiber)\.Ctx|\*gin\.Context|echo\.Context|HttpServletRequest|@\w+Mapping\b|@(GET|POST|PUT|DELETE)\b|\[Http(Get|Post|Put|Delete)\b|Request \$request/,
  ],
  [
    'for every frame or step',
    /\b(setInterval|requestAnimationFrame|useFrame)\(|\b(on_?)?(tick|frame|step|(render|draw)_?frame)\s*\(.*[{:]\s*$/i,
  ],
  ['in a loop', /^\s*(async )?(for|foreach|while)\b/],
];
const MAX_CALLS = 30;
/** Each has its callers sought and read. */
const MAX_SUSPECTS = 100;

export const silentFallthroughInHotPath: Detector = async ({ change, code }) => {
  const suspects = (await newSwallows(change, PROPAGATES, disguiseOf)).slice(0, MAX_SUSPECTS);
  const unsearched = suspects.map(({ name }) => name).filter((name) => !code.mentionsOf(name));
  const searched = unsearched.length > 0 ? await change.head.search(unsearched, { wholeWord: true }) : [];
  const claims: LocalClaim[] = [];
  for (const suspect of suspects) {
    await heedCancel();
    const { file, name, handlerLine, result } = suspect;
    const caller = await hotCaller(change.head, file.path, suspect, code.mentionsOf(name) ?? searched);
    if (!caller) continue;
    claims.push({
      strength: 'lead',
      lens: 'bugs',
      severity: 'Nit',
      category: 'error-handling',
      antiPattern: 'silent-fallthrough-in-hot-path',
      title: `\`${name}\` swallows an error and returns ${result ? `\`${result}\` ` : ''}as if it worked`,
      rationale: `${formatPlace(caller.place)} calls it ${caller.rhythm} and cannot see a failure, so one lasting fault would spoil every result unnoticed.`,
      fix: 'Let the error reach the caller, or return a value that the caller checks for failure.',
      place: { file: file.path, start: handlerLine, end: handlerLine },
      related: [caller.place],
    });
  }
  return claims;
};

function disguiseOf(guard: Guard, { catchesAll }: ErrorRules): Disguise | undefined {
  const { statement, attempt, handler, reactions, following, error } = guard;
  const owner = holdersOf(statement).find((one) => !isBlock(one));
  if (!owner || !isFunction(owner)) return undefined;
  const name = (
    fieldOf(owner, 'name') ??
    fieldOf(fieldOf(owner, 'declarator'), 'declarator') ??
    fieldOf(owner.parent, 'name')
  )?.text.replace(/^.*::/, '');
  if (!name || OPTIONAL_WORK.test(name.replace(/^./, (first) => first.toLowerCase()))) return undefined;
  // A narrow, expected exception has its own right answer.
  if (catchesAll && !catchesAll.test(handler.text)) return undefined;

  const [exit] = [...reactions, ...following].filter((one) => !isLogging(one));
  if (exit && exit.type !== 'return_statement') return undefined;
  const result = childrenOf(exit)[0]?.text ?? '';
  // With no result to disguise, only an error that leaves no trace at all counts.
  const isMute =
    reactions.length === 0 && !/\breturn\b/.test(attempt.text) && !/\/\/|#|\/\*/.test(handler.text);
  const returnsNoError = error && result === 'nil' && owner.childForFieldName('result')?.text === 'error';
  if (!(result ? LOOKS_REAL.test(result) || returnsNoError : isMute)) return undefined;
  const start = linesOf(attempt).start;
  const end = linesOf(exit ?? handler).end;
  return { name, result, start, end, handlerLine: linesOf(handler).start };
}

async function hotCaller(
  head: Tree,
  home: string,
  { name }: Disguise,
  mentions: Match[],
): Promise<{ place: Place; rhythm: string } | undefined> {
  const calls = mentions.filter(
    ({ path, text }) =>
      languageOf(path) === languageOf(home) &&
      (path === home || isSearchable(name)) &&
      !isTest(path) &&
      !isCommentLine(text) &&
      text.split(/[^\w$(]|(?<=\()/).includes(`${name}(`) &&
      headerOn(text)?.name !== name,
  );
  for (const { path, line } of calls.slice(0, MAX_CALLS)) {
    const text = (await head.read(path)) ?? '';
    const isNear = posix.dirname(path) === posix.dirname(home) || text.includes(moduleName(home));
    if (!isNear && !isDistinctive(name)) continue;
    const lines = splitLines(text);
    const headers = blocksAround(lines, line).flatMap((start) => {
      const above = lines[start - 2] ?? '';
      return [lines[start - 1] ?? '', /^\s*[@[]/.test(above) ? above : ''];
    });
    const [rhythm] = RHYTHMS.find(([, header]) => headers.some((one) => header.test(one))) ?? [];
    if (rhythm) return { place: { file: path, start: line, end: line }, rhythm };
  }
  return undefined;
}
