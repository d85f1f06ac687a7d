import { posix } from 'node:path';
import { memoized } from '../base/collections';
import type { Declaration, Guard, Identity, Language } from './language';
import { childrenOf, fieldOf, nodesOfType, wholeImport, type SyntaxNode } from './nodes';
import { usualIdentity, usualParameters } from './outline';

export const ruby: Language = {
  grammars: { '.rb': 'ruby', '.rake': 'ruby' },
  faultsIn: (root) => nodesOfType(root, ['identifier']).filter(({ text }) => text === 'end'),
  outline: {
    defining: {
      function: 'method singleton_method',
      type: 'class module',
      variable: 'assignment',
      member: '',
    },
    anonymous: 'block do_block',
    identify,
    isExported: (one) => !isPrivate(one),
    parametersOf: (callable) =>
      childrenOf(fieldOf(callable, 'parameters')).some(({ type }) => type === 'forward_parameter')
        ? undefined
        : usualParameters(callable),
  },
  imports: {
    of: (root) =>
      nodesOfType(root, ['call']).flatMap((node) =>
        node.firstChild?.type === 'identifier'
          ? wholeImport(node, /^require_relative[ (]+['"]([^'"#]+)['"]\)?$/)
          : [],
      ),
    destinationOf({ source }, importer, project) {
      const path = posix.join(importer, '..', source);
      // A gem with an extension builds some of its files.
      return { paths: [`${path}.rb`, path], isSure: project.endingIn('extconf.rb').length === 0 };
    },
  },
  errors: { opensHandler: /^\s*rescue\b/, guardsIn, assignmentDeclares: true },
  packages: { manifests: /^Gemfile$/, version: /^ruby /, importedOn: /^\s*require ['"]([\w-]+)/ },
  isPublicApi: ({ path, exported }, project) => exported && project.nearest(path, /\.gemspec$/) !== undefined,
};

/** Of what is assigned, only constants are definitions. */
function identify(node: SyntaxNode): Identity | undefined {
  const usual = usualIdentity(node);
  if (!usual || (node.type === 'assignment' && usual.nameNode.type !== 'constant')) return undefined;
  return { ...usual, name: usual.name.replace(/^.*::/, '') };
}

/** The bare words that set the visibility of what follows. */
const sectionsIn = memoized((tree: SyntaxNode['tree']) =>
  nodesOfType(tree.rootNode, ['identifier'])
    .filter(({ text }) => text === 'private' || text === 'public')
    .map(({ parent, startIndex, text }) => ({ body: parent?.id, startIndex, text })),
);

function isPrivate({ node }: Declaration): boolean {
  if (node.type !== 'method') return false;
  const { parent, startIndex } = node;
  if (parent?.type === 'argument_list') return parent.parent?.text.startsWith('private ') ?? false;
  const section = sectionsIn(node.tree).findLast(
    (one) => one.body === parent?.id && one.startIndex < startIndex,
  );
  return section?.text === 'private';
}

function guardsIn(root: SyntaxNode): Guard[] {
  return nodesOfType(root, ['rescue']).flatMap((handler) => {
    const statement = handler.parent;
    const attempt = childrenOf(statement).findLast(({ type }) => !/^(rescue|else|ensure)$/.test(type));
    return statement?.type === 'begin' && attempt
      ? [{ statement, attempt, handler, reaction: fieldOf(handler, 'body') }]
      : [];
  });
}
