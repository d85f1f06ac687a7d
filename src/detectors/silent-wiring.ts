import { heedCancel } from '../base/cancellable';
import type { FileChange } from '../change/change';
import { isTest } from '../change/file-kinds';
import type { Match } from '../change/tree';
import type { CodeMap } from '../context/code/code-map';
import { named, qualifiedName, type Definition } from '../context/code/definition';
import { isCommentLine, isConstructor, isSearchable, moduleName } from '../context/code/names';
import { isPlanFile } from '../context/plan';
import { languageOf } from '../languages/list';
import { Project } from '../languages/project';
import type { Detector, LocalClaim } from './detector';

const CLAIMS_LIVE = /\b(now|wire[sd]?|enabl|enforc|every|each|before|automatic|appl(y|ies))/i;
const FOR_TESTS = /test(ing|util|helper|s?$)|mock|fake|stub/i;

/** A runtime or framework calls these by name. */
const CALLED_BY_NAME =
  /^(handler|lambda_handler|activate|deactivate|middleware|loader|action|GET|POST|PUT|PATCH|DELETE|ServeHTTP|(Unm|M)arshal\w+|Unwrap|Less|Swap|toJSON|toString|hashCode|equals)$/;
const FOUND_BY_PATH = /(^|\/)(pages|routes|migrations|commands|plugins|examples?(?<!(com|org)\/example))\//;

interface Newcomer {
  file: FileChange;
  definition: Definition;
}

function newcomers(code: CodeMap): Newcomer[] {
  const { symbols } = code;
  const existed = new Set(symbols.flatMap(({ before }) => before?.name ?? []));
  return symbols.flatMap(({ what, file, after }) => {
    if (what !== 'added' || !code.mentionsOf(after.name)) return [];
    if (!languageOf(file.path)?.isPublicApi || isTest(file.path) || after.local) return [];
    const line = file.newLines[after.line - 1] ?? '';
    const [owner] = named(code.outlinesOf(file).after, after.owner);
    const runs =
      after.kind === 'function' ? !isConstructor(after) : after.kind === 'type' && /\bclass\b/.test(line);
    const isFoundOtherwise =
      [after, owner].some((one) => one && one.decorators.length + one.bases.length > 0) ||
      (owner !== undefined && owner.kind !== 'type' && owner.name !== 'exports') ||
      /\bexport default\b/.test(line) ||
      CALLED_BY_NAME.test(after.name) ||
      FOUND_BY_PATH.test(file.path);
    const isForTests = FOR_TESTS.test(after.name) || FOR_TESTS.test(moduleName(file.path));
    return runs && isSearchable(after.name) && !existed.has(after.name) && !isFoundOtherwise && !isForTests
      ? [{ file, definition: after }]
      : [];
  });
}

export const silentWiring: Detector = async (context) => {
  const { code, intent, plan, change } = context;
  const project = await Project.of(change.head);
  const isClaimedLive = plan?.step !== undefined || CLAIMS_LIVE.test(intent);
  const unwired: Newcomer[] = [];
  const claims: LocalClaim[] = [];
  for (const newcomer of newcomers(code)) {
    await heedCancel();
    const { file, definition } = newcomer;
    const { name, line, owner } = definition;
    if (unwired.some((other) => other.file === file && qualifiedName(other.definition) === owner)) continue;
    // A mention in docs or configuration counts as a use: the name is offered to others, or loaded by it.
    const isUse = (match: Match): boolean => !isInert(match, newcomer) && !isPlanFile(plan, match.path);
    const mentions = code.mentionsOf(name) ?? [];
    if (mentions.some((match) => !isTest(match.path) && isUse(match))) continue;
    const uses = mentions.filter(isUse);
    const [test] = uses;
    if (!test) continue;
    const source = { path: file.path, text: file.newLines.join('\n'), header: file.newLines[line - 1] ?? '' };
    if (await languageOf(file.path)?.isPublicApi?.({ ...definition, ...source }, project)) continue;
    unwired.push(newcomer);
    claims.push({
      strength: 'lead',
      lens: 'bugs',
      severity: isClaimedLive ? 'Block' : 'FYI',
      category: 'logic',
      antiPattern: 'silent-wiring',
      title: `Only tests use the new \`${name}\``,
      rationale: `${test.path} exercises \`${name}\`, but no other code refers to it. The tests pass while the product never runs it.`,
      fix: 'Call or register it where it should take effect, or say that its caller comes later.',
      place: { file: file.path, start: line, end: line },
      related: uses.slice(0, 3).map((use) => ({ file: use.path, start: use.line, end: use.line })),
    });
  }
  return claims;
};

/** The definition itself, a comment and a plain import run nothing. An index file's import is an export. */
function isInert({ path, line, text }: Match, { file, definition }: Newcomer): boolean {
  const isImport = /^\s*(import|from \S+ import)\b|\} = require\(/.test(text) && !/\bas\b/.test(text);
  return (
    (isImport && !/(^|\/)(index\.\w+|__init__\.py)$/.test(path)) ||
    (languageOf(path) !== undefined && isCommentLine(text)) ||
    (path === file.path &&
      ((definition.start <= line && line <= definition.end) || /^(module\.exports =|export) \{/.test(text)))
  );
}
