import { posix } from 'node:path';
import type { Certainty, Destination, Import, Language, Wanted } from './language';
import { childrenOf, fieldOf, nodesOfType, tryGuardsIn, type SyntaxNode } from './nodes';
import { usualIdentity, usualParameters } from './outline';
import { holdsWord, type Project } from './project';
import { isWellIndented } from './python-indentation';

const OPEN_ENDED =
  /import \*|def __getattr__|globals\(\)|locals\(\)|sys\.modules|\bexec\(|__path__|lazy_?(loader|import)/i;

export const python: Language = {
  grammars: { '.py': 'python', '.pyi': 'python' },
  strictness: { about: 'its indentation', isMet: isWellIndented },
  outline: {
    defining: {
      function: 'function_definition',
      type: 'class_definition',
      variable: 'assignment',
      member: 'pair',
    },
    anonymous: 'lambda',
    identify: (node) =>
      node.type === 'assignment' && fieldOf(node, 'left')?.type === 'attribute'
        ? undefined
        : usualIdentity(node),
    isExported: ({ name }) => !/^_(?!_\w+__$)/.test(name),
    parametersOf(callable, isInType) {
      const parameters = usualParameters(callable);
      return isInType && /^(self|cls|mcs)$/.test(parameters[0]?.name ?? '')
        ? parameters.slice(1)
        : parameters;
    },
  },
  imports: {
    of: (root) => nodesOfType(root, ['import_statement', 'import_from_statement']).flatMap(importsOf),
    destinationOf,
    async lacks(name, path, project) {
      const text = /\.pyi?$/.test(path) ? await project.read(path) : undefined;
      if (text === undefined || !/^[^\W_]\w*$/.test(name) || OPEN_ENDED.test(text) || holdsWord(text, name))
        return false;
      const submodule = posix.join(path, '..', name);
      return (
        !/__init__\./.test(path) ||
        (!/_pb2/.test(name) && ![...project.paths].some((one) => isPartOf(one, submodule)))
      );
    },
  },
  modules: {
    resolverFor:
      (target, { paths }) =>
      (source, importer) =>
        resolve(source, importer, target, paths),
    isModule: (path) => !/\.pyi$|__init__\.py$/.test(path),
    importsModulesByName: true,
    stillOffers: (name, { path, text, roles }, paths) =>
      OPEN_ENDED.test(text) ||
      roles.some((role) => role !== 'reference') ||
      [`${name}.py`, `${name}/__init__.py`].some((module) => paths.has(posix.join(path, '..', module))),
    hasUnseenMembers: /__getattr__/,
  },
  errors: {
    opensHandler: /^\s*except\b/,
    guardsIn: tryGuardsIn,
    catchesAll: /^except\s*(:|\(?\s*(Base)?Exception\b)/,
    assignmentDeclares: true,
  },
  packages: {
    manifests: /^(pyproject\.toml|requirements\.txt|setup\.py)$/,
    version: /^\s*(requires-python|python|python_requires) ?=/,
    importedOn: /^\s*(?:from|import)\s+(\w+)/,
  },
  isPublicApi: async ({ path, exported }, project) =>
    exported &&
    /\[build-system\]|\bsetup\(/.test(
      (await project.read(project.nearest(path, /^(pyproject\.toml|setup\.py)$/))) ?? '',
    ) &&
    !project.hasProgram(/^([^/]+\/){0,2}(main|manage|wsgi|asgi)\.py$/),
};

function importsOf(statement: SyntaxNode): Import[] {
  const source = fieldOf(statement, 'module_name')?.text;
  return childrenOf(statement)
    .slice(source ? 1 : 0)
    .map((node) => {
      const name = (fieldOf(node, 'name') ?? node).text;
      const local = fieldOf(node, 'alias')?.text ?? name;
      return source ? { local, source, imported: name, node } : { local, source: name, node };
    });
}

const isPartOf = (path: string, module: string): boolean =>
  path.startsWith(`${module}.`) || path.startsWith(`${module}/`);

function destinationOf({ source }: Wanted, importer: string, project: Project): Destination | undefined {
  const [, dots = '', dotted = ''] = /^(\.*)(.*)$/.exec(source) ?? [];
  const [top = '', ...inner] = dotted.split('.');
  // These are built, or compiled from another language.
  if (/(^|\.)_|_pb2/.test(dotted)) return undefined;
  const packages = dots ? [] : project.endingIn(`${top}/__init__.py`);
  const [own, rival] = packages.filter((path) => !project.paths.has(posix.join(path, '../../__init__.py')));
  if (!dots && (!own || rival)) return undefined;
  const module = own
    ? posix.join(own, '..', ...inner)
    : posix.join(importer, '../'.repeat(dots.length), top, ...inner, '.');
  const files = project.filesIn(posix.dirname(module)).filter((path) => path.startsWith(`${module}.`));
  const init = posix.join(module, '__init__.py');
  // A folder of the same name may as well be the standard library's module, or an installed one.
  const root = own && posix.join(own, '../..');
  const isSure = !root || /^\.$|(^|\/)src$/.test(root) || importer.startsWith(`${root}/`);
  return isSure
    ? { paths: [`${module}.py`, ...files, project.paths.has(init) ? init : `${module}/`], isSure }
    : undefined;
}

function resolve(source: string, importer: string, target: string, paths: Set<string>): Certainty {
  const stem = target.replace(/(\/__init__)?\.py$/, '');
  if ([`${stem}.py`, `${stem}/__init__.py`, `${stem}.pyx`].some((file) => file !== target && paths.has(file)))
    return undefined;
  const [, dots = '', dotted = ''] = /^(\.*)(.*)$/.exec(source) ?? [];
  const module = dotted.replaceAll('.', '/');
  if (dots)
    return posix.join(importer, '../'.repeat(dots.length), module || '.') === stem ? 'sure' : undefined;
  if (!`/${stem}`.endsWith(`/${module}`)) return undefined;
  // The folder that would have to be on the import path. A package is not, and the importer's own comes first.
  const root = stem.slice(0, -module.length);
  const isTwin = (path: string): boolean =>
    path !== target && [`/${module}.py`, `/${module}/__init__.py`].some((end) => `/${path}`.endsWith(end));
  if (paths.has(`${root}__init__.py`)) return undefined;
  if ([...paths].some(isTwin))
    return paths.has(target) && posix.join(importer, '..', module) === stem ? 'likely' : undefined;
  // A bare name whose file is gone may now be an installed or standard module.
  if (!paths.has(target) && !module.includes('/')) return 'likely';
  return importer.startsWith(root) || /(^|\/)src\/$/.test(root) ? 'sure' : 'likely';
}
