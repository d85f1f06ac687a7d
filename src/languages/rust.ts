import { posix } from 'node:path';
import { holdsWord } from '../base/text';
import { strayAwaits } from './faults';
import type { Destination, Identity, Import, Language, Wanted } from './language';
import { childrenOf, fieldOf, nodesAbove, nodesOfType, type SyntaxNode } from './nodes';
import { modifiersOf, usualIdentity } from './outline';
import type { Project } from './project';

/** A glob import or a macro may bring in any name. */
const OPEN_ENDED =
  /^(pub\b.* )?use [^;]*\*|^[\w:]+!|^#\[(?!cfg\(|derive\(\s*((Debug|Clone|Copy|Default|Hash|(Partial)?(Eq|Ord)|(serde::)?(Des|S)erialize)[,\s]*)+\)|serde|allow|doc|inline|test|must_use|non_exhaustive|repr|deprecated)/m;

export const rust: Language = {
  grammars: { '.rs': 'rust' },
  faultsIn: (root) => strayAwaits(root, /^(function_item|closure_expression|async_block)$/),
  outline: {
    defining: {
      function: 'function_item function_signature_item macro_definition',
      type: 'struct_item enum_item union_item trait_item type_item impl_item',
      variable: 'const_item static_item',
      member: 'field_declaration enum_variant',
    },
    anonymous: 'closure_expression',
    identify,
    // Enum cases and the members of a trait are as visible as what holds them.
    isExported: (one) =>
      modifiersOf(one).includes('pub') ||
      /^(enum_variant|impl_item|macro_definition)$/.test(one.node.type) ||
      isOfTrait(one.node.parent?.parent),
    decoratorsOf: ({ node }) => nodesAbove(node, 'attribute_item'),
  },
  imports: {
    // What stands in an inline module has other paths.
    of: (root) => childrenOf(root).flatMap(importsOf),
    destinationOf,
    async lacks(name, path, project) {
      const text = await project.read(path);
      return text !== undefined && !OPEN_ENDED.test(text) && !holdsWord(text, name);
    },
  },
  packages: {
    manifests: /^Cargo\.toml$/,
    version: /^(edition|rust-version) ?=/,
    importedOn: /^\s*(?:pub )?use (\w+)/,
  },
  isPublicApi: ({ path, exported }, project) => exported && project.nearest(path, /^lib\.rs$/) !== undefined,
};

const isOfTrait = (holder?: SyntaxNode | null): boolean =>
  holder?.type === 'trait_item' || Boolean(fieldOf(holder, 'trait'));

/** An `impl` block counts as a part of its type. */
function identify(node: SyntaxNode): Identity | undefined {
  const type = node.type === 'impl_item' ? fieldOf(node, 'type') : undefined;
  return type ? usualIdentity(node, nodesOfType(type, ['type_identifier'])[0] ?? type) : usualIdentity(node);
}

function importsOf(node: SyntaxNode): Import[] {
  if (!/^(use_declaration|mod_item)$/.test(node.type) || nodesAbove(node, 'attribute_item').length > 0)
    return [];
  const module = node.type === 'mod_item' && !fieldOf(node, 'body') && fieldOf(node, 'name')?.text;
  if (module) return [{ local: module, source: `mod ${module}`, node }];
  const uses = (tree: SyntaxNode | undefined, prefix: string[]): Import[] => {
    if (!tree) return [];
    const path = fieldOf(tree, 'path');
    if (tree.type === 'use_list') return childrenOf(tree).flatMap((one) => uses(one, prefix));
    if (tree.type === 'scoped_use_list')
      return uses(fieldOf(tree, 'list'), [...prefix, ...(path ? [path.text] : [])]);
    if (tree.type === 'use_as_clause') return uses(path, prefix);
    const [, source, imported] = /^(.+)::(?!self$)(\w+)$/.exec([...prefix, tree.text].join('::')) ?? [];
    return source && imported ? [{ local: imported, source, imported, node: tree }] : [];
  };
  return uses(fieldOf(node, 'argument'), []);
}

function destinationOf({ source }: Wanted, importer: string, project: Project): Destination | undefined {
  const filesOf = (module: string): string[] => [`${module}.rs`, `${module}/mod.rs`];
  if (source.startsWith('mod ')) {
    // Whether a file is a crate's root cannot always be told from its name.
    const folders = [posix.dirname(importer), importer.replace(/\.rs$/, '')];
    return {
      paths: folders.flatMap((folder) => filesOf(posix.join(folder, source.slice(4).replace(/^r#/, '')))),
      isSure: true,
    };
  }
  const [first, ...modules] = source.split('::');
  const manifest = project.nearest(importer, /^Cargo\.toml$/);
  const root = manifest && posix.join(manifest, '../src');
  if (
    first !== 'crate' ||
    !root ||
    !importer.startsWith(`${root}/`) ||
    importer.includes('/bin/') ||
    modules.length === 0
  )
    return undefined;
  // With no such file, it may be an inline module, an enum or another name for a module.
  const paths = filesOf(posix.join(root, ...modules));
  return { paths, isSure: paths.some((path) => project.paths.has(path)) };
}
