import { posix } from 'node:path';
import { memoized, remember } from '../base/collections';
import { isTest } from '../change/file-kinds';
import type { Destination, Wanted } from './language';
import type { Project } from './project';

// Where a Python import leads. The import path is set when the program starts, so it is inferred here.

const MARKS_ROOT = /^(pyproject\.toml|setup\.(py|cfg)|requirements\.txt|Pipfile|manage\.py)$/;
const BUILD_FILES = [/^pyproject\.toml$/, /^setup\.py$/];
export const BUILDS_PACKAGE = /\[build-system\]|\bsetup\(/;

export async function destinationOf(
  { source, imported }: Wanted,
  importer: string,
  project: Project,
): Promise<Destination | undefined> {
  const [, dots = '', dotted = ''] = /^(\.*)(.*)$/.exec(source) ?? [];
  const [top = '', ...inner] = dotted.split('.');
  const isTopLevel = (init: string): boolean => !project.paths.has(posix.join(init, '../../__init__.py'));
  const [own, rival] = dots ? [] : project.endingIn(`${top}/__init__.py`).filter(isTopLevel);
  const isInPackage = project.paths.has(posix.join(importer, '../__init__.py'));
  // Outside a package, it may be the script beside it.
  const isBeside = !dots && !own && imported && inner.length === 0 && !isInPackage;
  if (!dots && !isBeside && (!own || rival)) return undefined;
  const module = own
    ? posix.join(own, '..', ...inner)
    : posix.join(importer, '../'.repeat(dots.length || 1), top, ...inner, '.');
  const init = posix.join(module, '__init__.py');
  const files = project.filesIn(posix.dirname(module)).filter((path) => path.startsWith(`${module}.`));
  const paths = [`${module}.py`, ...files, project.paths.has(init) ? init : `${module}/`];
  const exists = files.length > 0 || project.paths.has(init);
  const soundsBuilt = /(^|\.)_|_pb2/.test(dotted);
  if (files.includes(importer) || (!exists && soundsBuilt)) return undefined;
  if (isBeside) return { paths, isSure: exists && !module.includes('/') };
  if (own && !(await isMeant(posix.dirname(own), importer, exists && inner.length > 0, project)))
    return exists && inner.length === 0 ? undefined : { paths, isSure: false };
  // A compiled module has no source here, be it named by the import's path or among a package's names.
  return { paths, isSure: files.length > 0 || !(await compilesModules(importer, project)) };
}

/** A folder may only share its name with a standard or installed package. */
async function isMeant(
  folder: string,
  importer: string,
  namesOneOfItsModules: boolean,
  project: Project,
): Promise<boolean> {
  const root = posix.dirname(folder);
  const isOnPath = await isImportRoot(root, importer, project);
  if (isOnPath && namesOneOfItsModules) return true;
  if (/__path__|declare_namespace/.test((await project.read(`${folder}/__init__.py`)) ?? '')) return false;
  // What holds for the files beside a package need not hold for those elsewhere.
  return (await usersOf(folder, project)).some(
    ({ path, isProven }) => isOnPath || (isProven && isUnder(root, path) === isUnder(root, importer)),
  );
}

const isUnder = (folder: string, path: string): boolean => folder === '.' || path.startsWith(`${folder}/`);

/** The top of the importer's project, or the `src` from which that is built. */
async function isImportRoot(folder: string, importer: string, project: Project): Promise<boolean> {
  if (posix.basename(folder) === 'src' && isUnder(posix.dirname(folder), importer))
    if (BUILDS_PACKAGE.test(await buildSettings(folder, project))) return true;
  const isMarked = project.filesIn(folder).some((path) => MARKS_ROOT.test(posix.basename(path)));
  return folder === '.' || (isMarked && !isTest(`${folder}/`) && isUnder(folder, importer));
}

/** A file that imports one of a package's modules. */
interface User {
  path: string;
  /** It takes a name that the module defines, so it does not mean a namesake. */
  isProven: boolean;
}

const knownUsers = memoized<Project, Map<string, Promise<User[]>>>(() => new Map());

function usersOf(folder: string, project: Project): Promise<User[]> {
  return remember(knownUsers(project), folder, async () => {
    const top = posix.basename(folder);
    const users: User[] = [];
    for (const { path, text } of await project.search([`from ${top}.`, `import ${top}.`])) {
      const [, dotted = '', name] = /^\s*(?:from|import) ([\w.]+)(?: import \(?(\w+))?/.exec(text) ?? [];
      const file = posix.join(folder, '..', `${dotted.replaceAll('.', '/')}.py`);
      if (!project.paths.has(file)) continue;
      const defines = new RegExp(String.raw`^((async )?def |class )${name}\b|^${name} *[:=]`, 'm');
      users.push({ path, isProven: name !== undefined && defines.test((await project.read(file)) ?? '') });
    }
    return users;
  });
}

async function compilesModules(importer: string, project: Project): Promise<boolean> {
  return (
    project.nearest(importer, /^(Cargo\.toml|CMakeLists\.txt|meson\.build)$/) !== undefined ||
    /\bext[_-]modules\b|Extension\(|cffi_modules|maturin/.test(await buildSettings(importer, project))
  );
}

async function buildSettings(path: string, project: Project): Promise<string> {
  const texts = await Promise.all(BUILD_FILES.map((name) => project.read(project.nearest(path, name))));
  return texts.join('\n');
}
