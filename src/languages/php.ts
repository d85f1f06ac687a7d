import { posix } from 'node:path';
import type { Destination, Identity, Import, Language, Wanted } from './language';
import { childrenOf, nodesOfType, OPENS_CATCH, tryGuardsIn, wholeImport, type SyntaxNode } from './nodes';
import { modifiersOf, usualIdentity } from './outline';
import type { Project } from './project';

const COMPOSER = /^composer\.json$/;

export const php: Language = {
  grammars: { '.php': 'php' },
  outline: {
    defining: {
      function: 'function_definition method_declaration',
      type: 'class_declaration interface_declaration trait_declaration enum_declaration',
      variable: 'const_element',
      member: 'property_element enum_case',
    },
    anonymous: 'anonymous_function arrow_function anonymous_class',
    identify,
    isExported: (declaration) => !modifiersOf(declaration).includes('private'),
  },
  imports: {
    of: (root) =>
      nodesOfType(root, [
        'namespace_use_declaration',
        'require_expression',
        'require_once_expression',
      ]).flatMap(importsOf),
    destinationOf,
  },
  errors: {
    opensHandler: OPENS_CATCH,
    guardsIn: tryGuardsIn,
    catchesAll: /^catch\s*\(\s*\\?(Exception|Throwable)\b/,
    assignmentDeclares: true,
  },
  packages: { manifests: COMPOSER, version: /^\s*"php":/, importedOn: /^\s*use (\w+)\\/ },
  async isPublicApi({ path, exported }, project) {
    const manifest = await project.read(project.nearest(path, COMPOSER));
    return exported && manifest !== undefined && !/"type":\s*"project"/.test(manifest);
  },
};

function identify(node: SyntaxNode): Identity | undefined {
  const usual =
    node.type === 'const_element' ? usualIdentity(node, childrenOf(node)[0]) : usualIdentity(node);
  return usual && { ...usual, name: usual.name.replace(/^\$/, '') };
}

function importsOf(node: SyntaxNode): Import[] {
  return node.type === 'namespace_use_declaration'
    ? wholeImport(node, /^use \\?([\w\\]+)(?: as \w+)?;$/)
    : wholeImport(node, /^\w+[ (]+__DIR__\s*\.\s*['"](\/[^'"$]+)['"][ )]*$/);
}

async function destinationOf(
  { source }: Wanted,
  importer: string,
  project: Project,
): Promise<Destination | undefined> {
  if (source.startsWith('/')) return { paths: [posix.join(importer, '..', source)], isSure: true };
  const manifest = project.nearest(importer, COMPOSER);
  const text = (await project.read(manifest)) ?? '';
  const paths = [...text.matchAll(/"([\w\\]+\\\\)":\s*"([^"]*)"/g)].flatMap(
    ([, written = '', folder = '']) => {
      const prefix = written.replaceAll('\\\\', '\\');
      if (!source.startsWith(prefix)) return [];
      const path = posix.join(
        manifest ?? '',
        '..',
        folder,
        source.slice(prefix.length).replaceAll('\\', '/'),
      );
      return [`${path}.php`, `${path}/`];
    },
  );
  // Another package may share the namespace.
  return paths.length > 0 ? { paths, isSure: false } : undefined;
}
