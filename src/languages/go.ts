import { posix } from 'node:path';
import { countWhile, remember } from '../base/collections';
import type { Guard, Identity, Import, Language } from './language';
import { childrenOf, fieldOf, nodesOfType, type SyntaxNode } from './nodes';
import { usualIdentity } from './outline';
import type { Project } from './project';

const ERROR_CHECK = /\b(\w*[eE]rr)\s*!=\s*nil\b/;

export const go: Language = {
  grammars: { '.go': 'go' },
  faultsIn: (root) => nodesOfType(root, ['short_var_declaration']).filter(declaresNothingNew),
  outline: {
    defining: {
      function: 'function_declaration method_declaration method_elem',
      type: 'type_spec type_alias',
      variable: 'var_spec const_spec',
      member: 'field_declaration',
    },
    anonymous: 'func_literal',
    identify,
    isExported: ({ name }) => /^\p{Lu}/u.test(name),
  },
  imports: {
    of: (root) => nodesOfType(root, ['import_spec']).map(importOf),
    async destinationOf({ source }, importer, project) {
      const module = await moduleOf(importer, project);
      if (!module || !source.startsWith(`${module.name}/`)) return undefined;
      const isOfOtherModule = module.required.some(
        (other) => other.length > module.name.length && `${source}/`.startsWith(`${other}/`),
      );
      if (isOfOtherModule) return undefined;
      return { paths: [`${posix.join(module.folder, source.slice(module.name.length))}/`], isSure: true };
    },
  },
  modules: {
    async resolverFor(target, project) {
      const module = await moduleOf(target, project);
      const folder = posix.dirname(target);
      if (!module) return (source) => (source.endsWith(`/${folder}`) ? 'likely' : undefined);
      const importPath = posix.join(module.name, posix.relative(`/${module.folder}`, `/${folder}`));
      return (source) => (source === importPath ? 'sure' : undefined);
    },
    packageOf: ({ path, text }) => `${posix.dirname(path)} ${/^package\s+(\w+)/m.exec(text)?.[1]}`,
    isFolderPackage: true,
    hasUnseenMembers: true,
    hasBareConstants: true,
    // One call may hand several results to another.
    hidesCount: (given) => given.length === 1 && given[0]?.type === 'call_expression',
    hasTwin: (name, text) => text.includes(`func ${name}(`),
    certaintyOfBareName: (text) => (/^\/\/go:build|^[ \t]*(import )?\. "/m.test(text) ? 'likely' : 'sure'),
  },
  errors: { opensHandler: ERROR_CHECK, guardsIn },
  packages: {
    manifests: /^go\.mod$/,
    version: /^\s*go \d/,
    importedOn: /^\s*(?:import )?(?:\w+ )?"([\w./-]+)"$/,
  },
  isPublicApi: async ({ path, text, exported }, project) =>
    exported &&
    !/(^|\/)internal\//.test(path) &&
    !/^package main$/m.test(text) &&
    (await moduleOf(path, project)) !== undefined &&
    (/(^|\/)pkg\//.test(path) || !project.hasProgram(/(^|\/)main\.go$/)),
};

/** A method belongs to its receiver, and a constant to the type of its group. */
function identify(node: SyntaxNode): Identity | undefined {
  const usual = usualIdentity(node);
  const receiver = fieldOf(node, 'receiver');
  const group = node.type === 'const_spec' ? childrenOf(node.parent)[0] : undefined;
  const owner = receiver ? nodesOfType(receiver, ['type_identifier'])[0] : fieldOf(group, 'type');
  return usual && { ...usual, owner: owner?.text };
}

function importOf(node: SyntaxNode): Import {
  const source = fieldOf(node, 'path')?.text.slice(1, -1) ?? '';
  return { local: fieldOf(node, 'name')?.text ?? /([^/]+?)(\/v\d+)?$/.exec(source)?.[1] ?? '', source, node };
}

async function moduleOf(
  path: string,
  project: Project,
): Promise<{ name: string; folder: string; required: string[] } | undefined> {
  const manifest = project.nearest(path, /^go\.mod$/);
  const text = (await project.read(manifest)) ?? '';
  const name = /^module\s+(\S+)/m.exec(text)?.[1];
  return manifest && name
    ? { name, folder: posix.dirname(manifest), required: text.match(/\S+(?= v\d)/g) ?? [] }
    : undefined;
}

/** A call, and the `if err != nil` after it. */
function guardsIn(root: SyntaxNode): Guard[] {
  // A block may hold thousands of guards, which share one list of its statements.
  const blocks = new Map<number | undefined, SyntaxNode[]>();
  return nodesOfType(root, ['if_statement']).flatMap((statement) => {
    const condition = fieldOf(statement, 'condition')?.text ?? '';
    const [check, error = ''] = ERROR_CHECK.exec(condition) ?? [];
    if (check !== condition || fieldOf(statement, 'alternative')) return [];
    const { parent } = statement;
    const siblings = remember(blocks, parent?.id, () => childrenOf(parent));
    const attempt =
      fieldOf(statement, 'initializer') ??
      siblings[countWhile(siblings, ({ startIndex }) => startIndex < statement.startIndex) - 1];
    if (!attempt || !childrenOf(fieldOf(attempt, 'left')).some(({ text }) => text === error)) return [];
    return [{ statement, attempt, handler: statement, reaction: fieldOf(statement, 'consequence'), error }];
  });
}

/** `:=` needs a name that its block has not declared yet. */
function declaresNothingNew(declaration: SyntaxNode): boolean {
  const namesOf = (node: SyntaxNode): string[] => childrenOf(fieldOf(node, 'left')).map(({ text }) => text);
  const known = childrenOf(declaration.parent)
    .filter(({ type, startIndex }) => type === declaration.type && startIndex < declaration.startIndex)
    .flatMap(namesOf);
  return namesOf(declaration).every((name) => name === '_' || known.includes(name));
}
