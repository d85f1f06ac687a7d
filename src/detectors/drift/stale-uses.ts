import { posix } from 'node:path';
import { groupBy, memoized } from '../../base/collections';
import { isDistinctive } from '../../context/code/names';
import type { Context } from '../../context/gather';
import { enclosing, named, qualifiedName } from '../../context/code/definition';
import { languageOf } from '../../context/code/syntax';
import { misfit } from './arguments';
import type { Certainty, Resolver } from './modules';
import { listedExports, type Suspect } from '../../context/code/suspects';
import type { FileUses, Use } from './uses';

/** A use that the change leaves broken. */
export interface Stale {
  path: string;
  line: number;
  sure: boolean;
  /** What it does wrong, as the end of a sentence. */
  problem: string;
}

/** A suspect, and the parsed files that may use it. */
export interface Case {
  suspect: Suspect;
  files: Map<string, FileUses>;
  paths: Set<string>;
  resolve: Resolver;
  context: Context;
}

const TYPESCRIPT = /\.[cm]?tsx?$/;
const HARMLESS_DECORATOR = /^(staticmethod|classmethod)$/;
const OPEN_ENDED_SCRIPT = /^[ \t]*export\s*(type\s*)?\*|^[ \t]*export\s*=|^[ \t]*export\s+\w+\s*[{[].*=/m;
const OPEN_ENDED_COMMONJS =
  /exports\s*\[|\(\s*(module\.)?exports\s*,|exports\s*=\s*(?!\{|\s)|^[ \t]*\.\.\.|[{,] \.\.\./m;
const OPEN_ENDED_PYTHON = /import \*|def __getattr__|globals\(\)|sys\.modules/;

export function staleUses(one: Case): Stale[] {
  const { suspect, files } = one;
  if (suspect.what === 'reshaped' ? hasPlatformTwin(one) : isStillProvided(one)) return [];
  return [...files].flatMap(([path, file]) =>
    usesOf(suspect, file).flatMap((use): Stale[] => {
      if (use.role === 'binding' || use.guarded) return [];
      const certainty = (suspect.owner ? reachesMember : reachesTopLevel)(one, use, path, file);
      if (!certainty) return [];
      const stale = { path, line: use.line, sure: certainty === 'sure' };
      if (suspect.what === 'reshaped') return brokenCall(one, use, stale);
      return [{ ...stale, problem: use.role === 'import' ? 'still imports it' : 'still uses it' }];
    }),
  );
}

const usesByName = memoized(({ uses }: FileUses) => groupBy(uses, ({ name }) => name));
const bindingsAmong = memoized((uses: Use[]) => uses.filter(({ role }) => role === 'binding'));

function usesOf({ name }: Suspect, file?: FileUses): Use[] {
  return (file && usesByName(file).get(name)) ?? [];
}

function bindings(suspect: Suspect, file?: FileUses): Use[] {
  return bindingsAmong(usesOf(suspect, file));
}

function isBoundAnywhere({ suspect, files }: Case): boolean {
  return [...files.values()].some((file) => bindings(suspect, file).length > 0);
}

/** Go may define a function once for each platform, each with its own callers. */
function hasPlatformTwin({ suspect, files }: Case): boolean {
  const isTwin = ([path, file]: [string, FileUses]): boolean =>
    path !== suspect.file.path &&
    isSamePackage(path, file, suspect) &&
    file.text.includes(`func ${suspect.name}(`);
  return [...files].some(isTwin);
}

function inheritsMembers({ suspect: { file, owner }, context }: Case): boolean {
  const type = context.code
    .outlinesOf(file)
    .after.find(({ name, kind }) => name === owner && kind === 'type');
  // Go embeds, and annotations generate, members that no line defines.
  return !type || file.path.endsWith('.go') || type.bases.length + type.decorators.length > 0;
}

/** Whether the old name still works: it moved within its package, is re-exported, inherited or made at run time. */
function isStillProvided(one: Case): boolean {
  const { suspect, files, paths, context, resolve } = one;
  const { file, name, owner } = suspect;
  const text = file.newLines.join('\n');
  const language = languageOf(file.oldPath);
  const home = files.get(file.path);
  if (owner)
    return (
      /__getattr__|@(Data|Getter|Setter|Value|Builder)\b|\brecord \w+\(/.test(text) ||
      context.code.outlinesOf(file).after.some((other) => other.name === name) ||
      (language !== 'java' && language !== 'go' && bindings(suspect, home).length > 0) ||
      home?.uses.some((use) => use.name === name && use.role === 'import') === true ||
      (inheritsMembers(one) && isBoundAnywhere(one))
    );
  if (language === 'python')
    return (
      OPEN_ENDED_PYTHON.test(text) ||
      home?.uses.some((use) => use.name === name && use.role !== 'reference') === true ||
      [`${name}.py`, `${name}/__init__.py`].some((module) => paths.has(posix.join(file.path, '..', module)))
    );
  if (language === 'script')
    return /\bmodule\.exports\b|^[ \t]*exports\./m.test(text)
      ? OPEN_ENDED_COMMONJS.test(text) || home?.uses.some((use) => use.name === name) === true
      : OPEN_ENDED_SCRIPT.test(text) ||
          listedExports(text).includes(name) ||
          new RegExp(String.raw`^[ \t]*export\s+(?!default)([a-z*]+\s+)+${escaped(name)}\b`, 'm').test(text);
  return [...files].some(
    ([path, other]) =>
      (isSamePackage(path, other, suspect) || resolve(packageOf(other.text) ?? '', path)) &&
      bindings(suspect, other).length > 0,
  );
}

const escaped = (word: string): string => word.replace(/\W/g, '\\$&');
const packageOf = (text: string): string | undefined => /^package\s+([\w.]+)/m.exec(text)?.[1];

const oldPackageOf = memoized(({ oldLines }: Suspect['file']) => packageOf(oldLines.join('\n')));

function isSamePackage(path: string, { text }: FileUses, { file }: Suspect): boolean {
  if (!/\.(java|go)$/.test(path)) return false;
  const isSameName = packageOf(text) === oldPackageOf(file);
  if (path.endsWith('.java')) return isSameName;
  return isSameName && posix.dirname(path) === posix.dirname(file.oldPath);
}

function reachesTopLevel(one: Case, use: Use, path: string, file: FileUses): Certainty {
  const { suspect, resolve, context } = one;
  const isReshaped = suspect.what === 'reshaped';
  if (use.from !== undefined) {
    // Through an index file, a name that nothing defines any more is as good as gone.
    const isOrphan =
      !isReshaped &&
      !use.qualifier &&
      use.from.startsWith('.') &&
      isDistinctive(use.name) &&
      !isBoundAnywhere(one);
    return resolve(use.from, path) ?? (isOrphan && suspect.what !== 'unexported' ? 'likely' : undefined);
  }
  const isHome = path === suspect.file.path;
  if (use.qualifier || suspect.what === 'unexported' || !(isHome || isSamePackage(path, file, suspect)))
    return undefined;
  const own = isHome && isReshaped ? context.code.outlinesOf(suspect.file).after : [];
  const isOwn = ({ line }: Use): boolean =>
    enclosing(own, line).some((other) => other.line === line && (!other.owner || other.owner === other.name));
  if (!bindings(suspect, file).every(isOwn) || file.imports.some(({ imported }) => imported === use.name))
    return undefined;
  // Outside Go, a bare name that lost its definition may fall back on a global or a wildcard import.
  if (path.endsWith('.go')) return /^\/\/go:build|^[ \t]*(import )?\. "/m.test(file.text) ? 'likely' : 'sure';
  return isReshaped ? 'sure' : isDistinctive(use.name) || path.endsWith('.java') ? 'likely' : undefined;
}

/** Types are not inferred, so only Java's `Owner.member` is ever sure. */
function reachesMember(one: Case, use: Use, path: string, file: FileUses): Certainty {
  const { suspect, resolve, context } = one;
  const { owner } = suspect;
  const isJava = path.endsWith('.java');
  if (isJava && use.from?.endsWith(`.${owner}`))
    return resolve(use.from.slice(0, -owner.length - 1), path) && (inheritsMembers(one) ? 'likely' : 'sure');
  if (use.role === 'import') return undefined;
  if (
    path === suspect.file.path &&
    (use.qualifier ? /^(this|self|cls)$/.test(use.qualifier) : isJava && use.call)
  ) {
    const around = enclosing(context.code.outlinesOf(suspect.file).after, use.line);
    return around.find(({ kind }) => kind === 'type')?.name === owner && !use.from ? 'likely' : undefined;
  }
  if (!use.qualifier) return undefined;
  const origin = file.imports.find(({ imported }) => imported === owner);
  const isKnown = origin
    ? resolve(origin.source, path)
    : path === suspect.file.path ||
      isSamePackage(path, file, suspect) ||
      file.imports.some(({ source }) => resolve(source, path));
  if (!isKnown) return undefined;
  if (use.qualifier === owner) return isJava && !inheritsMembers(one) ? 'sure' : 'likely';
  const [type, variable] = [escaped(owner), /[\w$]+$/.exec(use.qualifier)?.[0]];
  const made = String.raw`(?:new |[*&])?(?:\w+\.)?(?:New)?${type}\b`;
  const declared = variable
    ? new RegExp(
        String.raw`\b${type}(<.*>)? ${escaped(variable)}\b|\b${escaped(variable)}( ?:?= ?|:? )${made}(?!\.)`,
      ).test(file.text)
    : new RegExp(String.raw`^${made}\([^()]*\)$`).test(use.qualifier);
  return declared ? 'likely' : undefined;
}

function brokenCall({ suspect, context }: Case, { call }: Use, stale: Omit<Stale, 'problem'>): Stale[] {
  const { file, before, after } = suspect;
  // A call that did not fit before either is a call of something else.
  if (!call || !before.parameters || !after?.parameters || misfit(call, before.parameters)) return [];
  const overloads = named(context.code.outlinesOf(file).after, qualifiedName(after));
  const problem = misfit(call, after.parameters);
  if (!problem || overloads.some(({ parameters }) => !parameters || !misfit(call, parameters))) return [];

  const language = languageOf(file.path);
  if (language !== 'java' && !after.decorators.every((name) => HARMLESS_DECORATOR.test(name))) return [];
  if (language !== 'script') return [{ ...stale, problem }];
  const body = file.newLines.slice(after.line - 1, after.end).join('\n');
  // The declared type of a variable, and not its function, says what callers pass.
  if (new RegExp(String.raw`^\s*(export )?(const|let) \w+\s*:|\barguments\b`).test(body)) return [];
  if (TYPESCRIPT.test(file.path) && TYPESCRIPT.test(stale.path)) return [{ ...stale, problem }];
  // JavaScript runs any call, and a parameter that the body tests is optional.
  const missing = after.parameters[call.positional]?.name;
  const isTested =
    missing !== undefined &&
    new RegExp(
      String.raw`(typeof |!|if \()${escaped(missing)}\b|\b${escaped(missing)}\]?\s*(\?|\|\||&&|[!=]=)`,
    ).test(body);
  return isTested ? [] : [{ ...stale, sure: false, problem }];
}
