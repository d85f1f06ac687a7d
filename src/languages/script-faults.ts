import { enclosing, repeated, strayAwaits } from './faults';
import { childrenOf, fieldOf, nodesOfType, type SyntaxNode } from './nodes';

const FUNCTION = /^(arrow_function|(generator_)?function(_declaration|_expression)?|method_definition)$/;
const FUNCTION_OR_LOOP = new RegExp(`${FUNCTION.source}|^(for|for_in|while|do)_statement$`);

export function scriptFaults(root: SyntaxNode): SyntaxNode[] {
  return [
    ...strayAwaits(root, FUNCTION),
    ...nodesOfType(root, ['import_statement', 'export_statement']).filter(isNested),
    ...nodesOfType(root, ['break_statement', 'continue_statement']).filter(hasNowhereToGo),
    ...nodesOfType(root, ['program', 'statement_block']).flatMap((block) =>
      repeated(
        [fieldOf(block.parent, 'parameters', 'parameter'), ...childrenOf(block)].flatMap(namesBoundBy),
      ),
    ),
  ];
}

/** Only a file or a namespace may import and export. */
function isNested({ parent }: SyntaxNode): boolean {
  return parent?.type !== 'program' && !/module$|^ambient_declaration$/.test(parent?.parent?.type ?? '');
}

function hasNowhereToGo(jump: SyntaxNode): boolean {
  if (fieldOf(jump, 'label') || (jump.type === 'break_statement' && enclosing(jump, /^switch_body$/)))
    return false;
  return !enclosing(jump, FUNCTION_OR_LOOP)?.type.endsWith('_statement');
}

const BINDING =
  /^((lexical|class)_declaration|export_statement|variable_declarator|formal_parameters|\w+_(parameter|pattern)|import_(statement|clause|specifier)|named_imports|namespace_import)$/;

/** Without `var` and `function`, which may be repeated. */
function namesBoundBy(node: SyntaxNode | undefined): SyntaxNode[] {
  if (!node) return [];
  if (/^(identifier|shorthand_property_identifier_pattern)$/.test(node.type)) return [node];
  if (!BINDING.test(node.type)) return [];
  if (node.type === 'export_statement') return namesBoundBy(fieldOf(node, 'declaration'));
  const target = fieldOf(node, 'alias', 'name', 'pattern', 'left', 'value');
  return (target ? [target] : childrenOf(node)).flatMap(namesBoundBy);
}
