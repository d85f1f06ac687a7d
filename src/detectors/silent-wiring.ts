import { posix } from 'node:path';
import { heedCancel } from '../base/cancellable';
import type { FileChange } from '../change/change';
import { isTest } from '../change/file-kinds';
import type { Match } from '../change/tree';
import type { CodeMap } from '../context/code/code-map';
import { named, qualifiedName, type Definition } from '../context/code/definition';
import { isCommentLine, isConstructor, isSearchable, moduleName } from '../context/code/names';
import { languageOf } from '../context/code/syntax';
import type { Context } from '../context/gather';
import { isPlanFile } from '../context/plan';
import type { Detector, LocalClaim } from './detector';
import { nearest } from './drift/modules';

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
    if (!languageOf(file.path) || isTest(file.path) || after.local) return [];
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
  const paths = new Set(await change.head.paths());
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
    if (!test || (await isPublicApi(newcomer, context, paths))) continue;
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

/** A library's callers are in other repositories. */
async function isPublicApi(
  { file, definition }: Newcomer,
  { change }: Context,
  paths: Set<string>,
): Promise<boolean> {
  const { path, newLines } = file;
  const read = async (...names: string[]): Promise<string | undefined> => {
    const found = nearest(path, names, paths);
    return found && change.head.read(found);
  };
  const hasProgram = (entry: RegExp): boolean =>
    [...paths].some((other) => entry.test(other) && !isTest(other) && !/(^|\/)_?examples\//.test(other));
  switch (languageOf(path)) {
    case 'go':
      return (
        definition.exported &&
        !/(^|\/)internal\//.test(path) &&
        !newLines.includes('package main') &&
        (await read('go.mod')) !== undefined &&
        (/(^|\/)pkg\//.test(path) || !hasProgram(/(^|\/)main\.go$/))
      );
    case 'java':
      return (
        /\b(public|protected|default)\b/.test(newLines[definition.line - 1] ?? '') &&
        (await read('pom.xml', 'build.gradle', 'build.gradle.kts')) !== undefined &&
        !hasProgram(/(Application|\/App|\/Main)\.java$/)
      );
    case 'python':
      return (
        definition.exported &&
        /\[build-system\]|\bsetup\(/.test((await read('pyproject.toml', 'setup.py')) ?? '') &&
        !hasProgram(/^([^/]+\/){0,2}(main|manage|wsgi|asgi)\.py$/)
      );
    default: {
      const manifest = (await read('package.json')) ?? '';
      const isLibrary =
        !/"private":\s*true/.test(manifest) && /"(main|exports|module|files)":/.test(manifest);
      const stem = posix.parse(path).name;
      const index = (await read('index.ts', 'index.js', 'index.mjs')) ?? '';
      const isReexported = index
        .split('\n')
        .some((line) => /^export \*|exports\b.*require\(/.test(line) && line.includes(`/${stem}`));
      const isEntry = stem === 'index' || manifest.includes(`/${stem}.`) || manifest.includes('/*":');
      return definition.exported && isLibrary && (definition.owner !== '' || isEntry || isReexported);
    }
  }
}
