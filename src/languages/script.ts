import { posix } from 'node:path';
import { escaped } from '../base/text';
import type { Certainty, Identity, Language, Newcomer, Source } from './language';
import { childrenOf, nodesAbove, OPENS_CATCH, tryGuardsIn, type SyntaxNode } from './nodes';
import { usualDecorators, usualIdentity } from './outline';
import type { Project } from './project';
import { scriptFaults } from './script-faults';
import { scriptImports, scriptModules } from './script-modules';

const TYPESCRIPT = /\.[cm]?tsx?$/;
const COMMON_JS = /^(module\.)?exports\b/;
const SCRIPT_BLOCK = /<!--[^]*?-->|(<script(?:\s(?:"[^"]*"|'[^']*'|[^>"'])*)?>)([^]*?)<\/script>/g;

/** TypeScript and JavaScript, whose grammars share their node types. */
export const script: Language = {
  grammars: {
    '.ts': 'typescript',
    '.mts': 'typescript',
    '.cts': 'typescript',
    '.tsx': 'tsx',
    '.js': 'javascript',
    '.jsx': 'javascript',
    '.mjs': 'javascript',
    '.cjs': 'javascript',
    '.vue': 'javascript',
    '.svelte': 'javascript',
  },
  embedded: (path, text) => (/\.(vue|svelte)$/.test(path) ? scriptBlocksOf(text) : undefined),
  faultsIn: scriptFaults,
  outline: {
    defining: {
      function:
        'function_declaration generator_function_declaration function_signature method_definition method_signature abstract_method_signature',
      type: 'class_declaration abstract_class_declaration interface_declaration enum_declaration type_alias_declaration',
      variable: 'variable_declarator assignment_expression',
      member: 'public_field_definition field_definition property_signature pair',
    },
    anonymous: 'arrow_function function_expression generator_function',
    identify,
    isExported: ({ node, nameNode, outer, name, owner }) =>
      COMMON_JS.test(nameNode.text) ||
      owner.startsWith('exports') ||
      outer.type === 'export_statement' ||
      (owner !== '' && !name.startsWith('#') && !childrenOf(node).some(({ text }) => text === 'private')),
    decoratorsOf: (one) => [
      ...usualDecorators(one),
      ...(one.node.type === 'method_definition' ? nodesAbove(one.node, 'decorator') : []),
    ],
  },
  imports: scriptImports,
  modules: { ...scriptModules, certaintyOfMisfit },
  errors: { opensHandler: OPENS_CATCH, guardsIn: tryGuardsIn },
  packages: {
    manifests: /^package\.json$/,
    version: /^\s*"node":/,
    importedOn: /(?:\bfrom|\bimport|\brequire\()\s*['"]((?:@[\w.-]+\/)?\w[\w.-]*)/,
  },
  isPublicApi,
};

function scriptBlocksOf(file: string): { text: string; grammar: string } {
  const blank = (part: string): string => part.replace(/[^\n]/g, ' ');
  let text = '';
  let grammar = 'javascript';
  for (const { index, 1: tag, 2: code } of file.matchAll(SCRIPT_BLOCK)) {
    if (!tag || /\stype=["'](?!module|text\/\w+script)/.test(tag)) continue;
    text += blank(file.slice(text.length, index + tag.length)) + code;
    const dialect = /\slang=["']?(tsx|ts|typescript)\b/.exec(tag)?.[1];
    if (dialect) grammar = dialect === 'tsx' ? 'tsx' : 'typescript';
  }
  return { text: text + blank(file.slice(text.length)), grammar };
}

/** `exports.name = …` and `Type.prototype.name = …` define things too. */
function identify(node: SyntaxNode): Identity | undefined {
  const usual = usualIdentity(node);
  if (!usual || node.type !== 'assignment_expression') return usual;
  const owners = usual.name.split('.').filter((part) => part !== 'prototype');
  const name = owners.pop() ?? '';
  if (COMMON_JS.test(usual.name)) return { ...usual, name };
  return owners.length > 0 && /^[\p{L}\p{N}_$.]+$/u.test(usual.name)
    ? { ...usual, name, owner: owners.join('.') }
    : undefined;
}

function certaintyOfMisfit({ path, text }: Source, caller: string, missing?: string): Certainty {
  // The declared type of a variable, and not its function, says what callers pass.
  if (/^\s*(export )?(const|let) \w+\s*:|\barguments\b/.test(text)) return undefined;
  if (TYPESCRIPT.test(path) && TYPESCRIPT.test(caller)) return 'sure';
  // JavaScript runs any call, and a parameter that the body tests is optional.
  const name = missing && escaped(missing);
  const test = new RegExp(String.raw`(typeof |!|if \()${name}\b|\b${name}\]?\s*(\?|\|\||&&|[!=]=)`);
  return name !== undefined && test.test(text) ? undefined : 'likely';
}

async function isPublicApi({ path, owner, exported }: Newcomer, project: Project): Promise<boolean> {
  const manifest = (await project.read(project.nearest(path, /^package\.json$/))) ?? '';
  const isLibrary = !/"private":\s*true/.test(manifest) && /"(main|exports|module|files)":/.test(manifest);
  const stem = posix.parse(path).name;
  const index = (await project.read(project.nearest(path, /^index\.(ts|m?js)$/))) ?? '';
  const isReexported = index
    .split('\n')
    .some((line) => /^export \*|exports\b.*require\(/.test(line) && line.includes(`/${stem}`));
  const isEntry = stem === 'index' || manifest.includes(`/${stem}.`) || manifest.includes('/*":');
  return exported && isLibrary && (owner !== '' || isEntry || isReexported);
}
