import { posix } from 'node:path';
import type { Identity, Language } from './language';
import {
  childrenOf,
  fieldOf,
  nodesOfType,
  OPENS_CATCH,
  tryGuardsIn,
  wholeImport,
  type SyntaxNode,
} from './nodes';
import { modifiersOf, usualIdentity, usualParameters } from './outline';

/** Such as `SHOP_API`, before a class's name or a declaration. */
const MARKING_MACRO =
  /(?<=\b(?:class|struct) )[A-Z][A-Z_\d]+(?= +(?!final\b)\w+(?: final)?\s*[:{])|(?<=^[ \t]{0,8})[A-Z_]+_(?:API|EXPORT|INLINE)(?= +\w)/gm;

/** C and C++, which share their headers. The grammar of C++ reads both. */
export const c: Language = {
  grammars: Object.fromEntries(
    '.c .h .cc .cpp .cxx .hh .hpp .hxx'.split(' ').map((extension) => [extension, 'cpp']),
  ),
  embedded(_, file) {
    const text = file.replace(MARKING_MACRO, (macro) => ' '.repeat(macro.length));
    return text === file ? undefined : { text, grammar: 'cpp' };
  },
  // Macros, and C's names that are keywords of C++.
  beyondGrammar:
    /\b[A-Z][A-Z_\d]{2,}|\b(va_arg|offsetof|\w+_of|\w*for_?each\w*)\b|, *struct |\b(new|class|template|delete)\b *[-=,;).]|= *\{\}|^\s*#|extern "C"/,
  outline: {
    defining: {
      function: 'function_definition preproc_function_def',
      type: 'class_specifier struct_specifier union_specifier enum_specifier type_definition alias_declaration',
      variable: 'declaration preproc_def',
      member: 'field_declaration enumerator',
    },
    anonymous: 'lambda_expression compound_statement',
    identify,
    isExported: (one) =>
      one.owner !== '' || !modifiersOf(one).includes('static') || modifiersOf(one).includes('inline'),
    parametersOf(callable) {
      const list = fieldOf(callable, 'parameters')?.text ?? '';
      if (callable.type !== 'function_declarator' || list.includes('...')) return undefined;
      return /^\(\s*void\s*\)$/.test(list) ? [] : usualParameters(callable);
    },
  },
  imports: {
    of: (root) => nodesOfType(root, ['preproc_include']).flatMap((node) => wholeImport(node, /"([^"]+)"/)),
    // The build chooses the folders to look in, and may write the header itself.
    destinationOf: ({ source }, importer, project) => ({
      paths: [posix.join(importer, '..', source), ...project.endingIn(source.replace(/^(\.\.?\/)+/, ''))],
      isSure: false,
    }),
  },
  errors: {
    opensHandler: OPENS_CATCH,
    guardsIn: tryGuardsIn,
    catchesAll: /^catch\s*\(\s*(\.\.\.|(const )?std::exception\b)/,
  },
};

/** The name lies at the bottom of a declarator, under its stars and brackets. */
function identify(node: SyntaxNode): Identity | undefined {
  if (node.type.endsWith('_specifier')) return fieldOf(node, 'body') && usualIdentity(node);
  let at = fieldOf(node, 'declarator');
  let callable = undefined as SyntaxNode | undefined;
  if (!at) return usualIdentity(node);
  for (
    let inner: SyntaxNode | undefined = at;
    inner;
    inner = inner.type.endsWith('_declarator') ? innerOf(inner) : undefined
  ) {
    // In brackets, it is a pointer to a function.
    callable =
      inner.type === 'function_declarator'
        ? inner
        : inner.type === 'parenthesized_declarator'
          ? undefined
          : callable;
    at = inner;
  }
  const owners = at.text.replace(/<.*>/s, '').split('::');
  const name = owners.pop() ?? '';
  if (
    node.type === 'type_definition' &&
    fieldOf(fieldOf(node, 'type'), 'body') &&
    fieldOf(fieldOf(node, 'type'), 'name')?.text === name
  )
    return undefined;
  // A macro that is used like a function has no return type.
  if (callable && !fieldOf(node, 'type') && /^[A-Z_\d]+$/.test(name)) return undefined;
  return {
    name,
    nameNode: at,
    owner: owners.join('.') || undefined,
    ...(node.type !== 'type_definition' && { callable }),
  };
}

const innerOf = (declarator: SyntaxNode): SyntaxNode | undefined =>
  fieldOf(declarator, 'declarator') ?? childrenOf(declarator).at(-1);
