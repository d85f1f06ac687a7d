import { groupBy, memoized } from '../../base/collections';
import { escaped } from '../../base/text';
import { enclosing, named, qualifiedName } from '../../context/code/definition';
import { isDistinctive } from '../../context/code/names';
import type { Suspect } from '../../context/code/suspects';
import type { Context } from '../../context/gather';
import type { Certainty, ModuleRules, Resolver } from '../../languages/language';
import { languageOf } from '../../languages/list';
import { misfit } from './arguments';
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
  rules: ModuleRules;
  resolve: Resolver;
  context: Context;
}

const HARMLESS_DECORATOR = /^(staticmethod|classmethod)$/;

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

/** A function may be defined once for each platform, each with its own callers. */
function hasPlatformTwin({ suspect, files, rules }: Case): boolean {
  return [...files].some(
    ([path, file]) =>
      path !== suspect.file.path &&
      rules.hasTwin?.(suspect.name, file.text) &&
      isSamePackage(path, file, suspect),
  );
}

function inheritsMembers({ suspect: { file, owner }, context, rules }: Case): boolean {
  const type = context.code
    .outlinesOf(file)
    .after.find(({ name, kind }) => name === owner && kind === 'type');
  // Annotations may generate members too.
  return !type || rules.hasUnseenMembers === true || type.bases.length + type.decorators.length > 0;
}

/** Whether the old name still works: it moved within its package, is re-exported, inherited or made at run time. */
function isStillProvided(one: Case): boolean {
  const { suspect, files, paths, context, resolve, rules } = one;
  const { file, name, owner } = suspect;
  const { hasUnseenMembers, stillOffers } = rules;
  const text = file.newLines.join('\n');
  const roles = usesOf(suspect, files.get(file.path)).map(({ role }) => role);
  if (owner)
    return (
      (hasUnseenMembers instanceof RegExp && hasUnseenMembers.test(text)) ||
      context.code.outlinesOf(file).after.some((other) => other.name === name) ||
      (!rules.packageOf && roles.includes('binding')) ||
      roles.includes('import') ||
      (inheritsMembers(one) && isBoundAnywhere(one))
    );
  if (stillOffers) return stillOffers(name, { path: file.path, text, roles }, paths);
  return [...files].some(
    ([path, other]) =>
      (isSamePackage(path, other, suspect) || resolve(packageOf(path, other.text) ?? '', path)) &&
      bindings(suspect, other).length > 0,
  );
}

const packageOf = (path: string, text: string): string | undefined =>
  languageOf(path)?.modules?.packageOf?.({ path, text });
const oldPackageOf = memoized(({ oldPath, oldLines }: Suspect['file']) =>
  packageOf(oldPath, oldLines.join('\n')),
);

function isSamePackage(path: string, { text }: FileUses, { file }: Suspect): boolean {
  return oldPackageOf(file) !== undefined && packageOf(path, text) === oldPackageOf(file);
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
  // A bare name that lost its definition may fall back on a global one.
  const { certaintyOfBareName, isFolderPackage } = one.rules;
  if (isReshaped && !isFolderPackage) return 'sure';
  return certaintyOfBareName?.(file.text) ?? (isDistinctive(use.name) ? 'likely' : undefined);
}

/** Types are not inferred, so only a compiled `Owner.member` is ever sure. */
function reachesMember(one: Case, use: Use, path: string, file: FileUses): Certainty {
  const { suspect, resolve, context } = one;
  const { owner } = suspect;
  const isStatic = one.rules.hasStaticMembers;
  if (isStatic && use.from?.endsWith(`.${owner}`))
    return resolve(use.from.slice(0, -owner.length - 1), path) && (inheritsMembers(one) ? 'likely' : 'sure');
  if (use.role === 'import') return undefined;
  if (
    path === suspect.file.path &&
    (use.qualifier ? /^(this|self|cls)$/.test(use.qualifier) : isStatic && use.call)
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
  if (use.qualifier === owner) return isStatic && !inheritsMembers(one) ? 'sure' : 'likely';
  const type = escaped(owner);
  const variable = /[\w$]+$/.exec(use.qualifier)?.[0];
  const made = String.raw`(?:new |[*&])?(?:\w+\.)?(?:New)?${type}\b`;
  const declared = variable
    ? new RegExp(
        String.raw`\b${type}(<.*>)? ${escaped(variable)}\b|\b${escaped(variable)}( ?:?= ?|:? )${made}(?!\.)`,
      ).test(file.text)
    : new RegExp(String.raw`^${made}\([^()]*\)$`).test(use.qualifier);
  return declared ? 'likely' : undefined;
}

function brokenCall(
  { suspect, context, rules }: Case,
  { call }: Use,
  stale: Omit<Stale, 'problem'>,
): Stale[] {
  const { file, before, after } = suspect;
  // A call that did not fit before either is a call of something else.
  if (!call || !before.parameters || !after?.parameters || misfit(call, before.parameters)) return [];
  const overloads = named(context.code.outlinesOf(file).after, qualifiedName(after));
  const problem = misfit(call, after.parameters);
  if (!problem || overloads.some(({ parameters }) => !parameters || !misfit(call, parameters))) return [];

  if (!rules.hasStaticMembers && !after.decorators.every((name) => HARMLESS_DECORATOR.test(name))) return [];
  const callee = { path: file.path, text: file.newLines.slice(after.line - 1, after.end).join('\n') };
  const certainty = rules.certaintyOfMisfit
    ? rules.certaintyOfMisfit(callee, stale.path, after.parameters[call.positional]?.name)
    : 'sure';
  return certainty ? [{ ...stale, sure: stale.sure && certainty === 'sure', problem }] : [];
}
