import { repeatedLocals, strayAwaits } from './faults';
import type { Language } from './language';
import { childrenOf, fieldOf, OPENS_CATCH, tryGuardsIn } from './nodes';
import { modifiersOf, usualParameters } from './outline';

export const csharp: Language = {
  grammars: { '.cs': 'c-sharp' },
  beyondGrammar: /([=(,>]|return) *\[|"""|^\s*#/,
  faultsIn: (root) => [
    ...strayAwaits(
      root,
      /^((method|constructor|accessor)_declaration|local_function_statement|(lambda|anonymous_method)_expression)$/,
    ),
    ...repeatedLocals(root),
  ],
  outline: {
    defining: {
      function: 'method_declaration constructor_declaration local_function_statement',
      type: 'class_declaration struct_declaration interface_declaration enum_declaration record_declaration delegate_declaration',
      variable: '',
      member: 'property_declaration event_declaration variable_declarator enum_member_declaration',
    },
    anonymous:
      'lambda_expression anonymous_method_expression accessor_declaration operator_declaration conversion_operator_declaration destructor_declaration global_statement',
    isExported: (one) =>
      /\b(public|protected|internal)\b/.test(modifiersOf(one)) ||
      one.owner === '' ||
      /^(enum|interface)_declaration$/.test(one.outer.parent?.parent?.type ?? ''),
    parametersOf(callable) {
      const list = fieldOf(callable, 'parameters');
      // An extension method is called in two ways.
      if (/\b(this|params) /.test(list?.text ?? '')) return undefined;
      return usualParameters(callable).map((one, i) => ({
        ...one,
        optional: childrenOf(list)[i]?.children.some((part) => part?.type === '=') ?? false,
      }));
    },
  },
  errors: {
    opensHandler: OPENS_CATCH,
    guardsIn: tryGuardsIn,
    catchesAll: /^catch\s*(\(\s*(System\.)?(IO)?Exception\b[^)]*\))?\s*\{/,
  },
  packages: {
    manifests: /\.csproj$/,
    version: /^\s*<(TargetFrameworks?|LangVersion|Nullable)>/,
    importedOn: /^\s*(?:global )?using\s+(?:static\s+)?([\w.]+);/,
  },
  isPublicApi: ({ path, header }, project) =>
    /\b(public|protected)\b/.test(header) && !project.nearest(path, /^Program\.cs$/),
};
