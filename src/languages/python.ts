import { posix } from 'node:path';
import { holdsWord } from '../base/text';
import { strayAwaits } from './faults';
import type { Certainty, Import, Language } from './language';
import { childrenOf, fieldOf, nodesOfType, tryGuardsIn, type SyntaxNode } from './nodes';
import { usualIdentity, usualParameters } from './outline';
import { isWellIndented } from './python-indentation';
import { BUILDS_PACKAGE, destinationOf } from './python-modules';

const OPEN_ENDED =
  /import \*|def __getattr__|globals\(\)|locals\(\)|sys\.modules|\bexec\(|__path__|lazy_?(loader|import)/i;

export const python: Language = {
  grammars: { '.py': 'python', '.pyi': 'python' },
  strictness: { about: 'its indentation', isMet: isWellIndented },
  faultsIn: (root) => strayAwaits(root, /^(function_definition|lambda)$/),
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
        (!/_pb2/.test(name) &&
          !project.hasFolder(submodule) &&
          !project.filesIn(posix.dirname(path)).some((one) => one.startsWith(`${submodule}.`)))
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
    BUILDS_PACKAGE.test((await project.read(project.nearest(path, /^(pyproject\.toml|setup\.py)$/))) ?? '') &&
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
