import { unique } from '../base/collections';
import type { Declaration, Identity, Parameter } from './language';
import { childrenOf, fieldOf, type SyntaxNode } from './nodes';

// The usual forms of a language's rules for outlines.

export function usualIdentity(
  node: SyntaxNode,
  nameNode = fieldOf(node, 'name', 'key', 'property', 'left'),
): Identity | undefined {
  return nameNode && { name: nameNode.text.replace(/^["']|["']$/g, ''), nameNode };
}

export function usualDecorators({ node, outer }: Declaration): SyntaxNode[] {
  return unique([outer, node])
    .flatMap(childrenOf)
    .filter(({ type }) => /^(decorator|attribute_list)$/.test(type));
}

/** The text of its modifiers, such as `public static`. */
export function modifiersOf({ outer }: Declaration): string {
  return childrenOf(outer)
    .flatMap(({ type, text }) => (/modifiers?$|^storage_class_specifier$/.test(type) ? text : []))
    .join(' ');
}

const NOT_PASSED = /_separator$|^(receiver|self|block)_parameter$|^attribute_item$/;

export function usualParameters(callable: SyntaxNode): Parameter[] {
  const single = fieldOf(callable, 'parameter');
  const parameters: Parameter[] = [];
  let keywordOnly = false;
  for (const node of single ? [single] : childrenOf(fieldOf(callable, 'parameters'))) {
    const { type, text } = node;
    if (type === 'keyword_separator') keywordOnly = true;
    if (NOT_PASSED.test(type) || /^this\b/.test(text)) continue;
    const rest = restOf(node);
    const optional =
      rest !== undefined ||
      /optional|default|assignment_pattern/.test(type) ||
      fieldOf(node, 'value', 'default_value') !== undefined;
    const names = node.childrenForFieldName('name').map((name) => name?.text.replace(/^\$(?=\w)/, '') ?? '');
    const [pattern = ''] = /[\w$]+/.exec(fieldOf(node, 'pattern', 'declarator')?.text ?? text) ?? [];
    for (const name of names.length > 0 ? names : [pattern])
      parameters.push({
        name,
        optional,
        ...(rest && { rest }),
        ...((keywordOnly || type === 'keyword_parameter') && !rest && { keywordOnly: true }),
      });
    if (rest) keywordOnly = true;
  }
  return parameters;
}

function restOf({ type, text }: SyntaxNode): Parameter['rest'] {
  if (/^(spread_parameter|variadic)/.test(type)) return 'positional';
  // There a star is a pointer.
  if (type.endsWith('parameter_declaration')) return undefined;
  return text.startsWith('**') ? 'named' : /^(\*|\.\.\.)/.test(text) ? 'positional' : undefined;
}
