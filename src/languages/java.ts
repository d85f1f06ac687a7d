import { posix } from 'node:path';
import { repeatedLocals } from './faults';
import type { Import, Language } from './language';
import { childrenOf, nodesOfType, OPENS_CATCH, tryGuardsIn, type SyntaxNode } from './nodes';
import { modifiersOf } from './outline';

const MANIFESTS = /^(pom\.xml|build\.gradle(\.kts)?)$/;

export const java: Language = {
  grammars: { '.java': 'java' },
  faultsIn: repeatedLocals,
  outline: {
    defining: {
      function: 'method_declaration constructor_declaration',
      type: 'class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration',
      variable: '',
      member: 'variable_declarator enum_constant',
    },
    anonymous: 'lambda_expression',
    isExported: (declaration) => !/\bprivate\b/.test(modifiersOf(declaration)),
    decoratorsOf: ({ outer }) =>
      childrenOf(childrenOf(outer).find(({ type }) => type === 'modifiers')).filter(({ type }) =>
        type.endsWith('annotation'),
      ),
  },
  imports: {
    of: (root) => nodesOfType(root, ['import_declaration']).flatMap(importOf),
    // A class may be generated, or come from a library that shares the package.
    destinationOf({ source, imported = '' }, importer, project) {
      const [root] = /^(.*\/)?src\/main\/java\//.exec(importer) ?? [];
      const folder = root && posix.join(root, source.replaceAll('.', '/'));
      if (!folder || project.filesIn(folder).length === 0 || !/^[A-Z][a-z]/.test(imported)) return undefined;
      const elsewhere = ['java', 'kt', 'groovy', 'scala'].flatMap((ending) =>
        project.endingIn(`${source.replaceAll('.', '/')}/${imported}.${ending}`),
      );
      return { paths: [`${folder}/${imported}.java`, ...elsewhere], isSure: false };
    },
  },
  modules: {
    resolverFor: (target) => (source) =>
      `/${posix.dirname(target)}`.endsWith(`/${source.replaceAll('.', '/')}`) ? 'sure' : undefined,
    packageOf: ({ text }) => /^package\s+([\w.]+)/m.exec(text)?.[1] ?? '',
    hasUnseenMembers: /@(Data|Getter|Setter|Value|Builder)\b|\brecord \w+\(/,
    hasStaticMembers: true,
    // It may fall back on a wildcard import.
    certaintyOfBareName: () => 'likely',
  },
  errors: {
    opensHandler: OPENS_CATCH,
    guardsIn: tryGuardsIn,
    catchesAll: /^catch\s*\([^)]*\b(IO|SQL|Runtime)?(Exception|Throwable)\b/,
  },
  packages: {
    manifests: MANIFESTS,
    version: /^\s*<(java\.version|maven\.compiler\.(source|release))>/,
    importedOn: /^\s*import\s+(?:static\s+)?(\w+\.\w+(?:\.[a-z]\w*)?)/,
  },
  isPublicApi: ({ path, header }, project) =>
    /\b(public|protected|default)\b/.test(header) &&
    project.nearest(path, MANIFESTS) !== undefined &&
    !project.hasProgram(/(Application|\/App|\/Main)\.java$/),
};

function importOf(node: SyntaxNode): Import[] {
  const [, source, imported] = /([\w.]+)\.(\w+|\*)\s*;/.exec(node.text) ?? [];
  return source && imported ? [{ local: imported, source, imported, node }] : [];
}
