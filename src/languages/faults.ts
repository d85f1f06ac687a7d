// Mistakes that several grammars accept and their compilers do not.
import { childrenOf, fieldOf, nodesOfType, type SyntaxNode } from './nodes';

export function enclosing(node: SyntaxNode, types: RegExp): SyntaxNode | undefined {
  let outer = node.parent;
  while (outer && !types.test(outer.type)) outer = outer.parent;
  return outer ?? undefined;
}

/** Each `await` in a function that is not async. `functions` matches their node types. */
export function strayAwaits(root: SyntaxNode, functions: RegExp): SyntaxNode[] {
  const isAsync = ({ children }: SyntaxNode): boolean =>
    children.some((part) => part && /^async$|modifiers?$/.test(part.type) && /\basync\b/.test(part.text));
  return nodesOfType(root, ['await']).filter((node) => {
    const owner = enclosing(node, functions);
    return owner !== undefined && !isAsync(owner);
  });
}

/** The names that repeat an earlier one. */
export function repeated(names: SyntaxNode[]): SyntaxNode[] {
  const seen = new Set<string>();
  return names.filter(({ text }) => text !== '_' && seen.size === seen.add(text).size);
}

/** The locals that a block of Java or C# declares twice. */
export function repeatedLocals(root: SyntaxNode): SyntaxNode[] {
  const namesIn = (node: SyntaxNode): SyntaxNode[] => {
    if (node.type === 'variable_declarator') return [fieldOf(node, 'name') ?? []].flat();
    return /^local_(variable|declaration)|^variable_declaration$/.test(node.type)
      ? childrenOf(node).flatMap(namesIn)
      : [];
  };
  return nodesOfType(root, ['block', 'constructor_body']).flatMap((block) =>
    repeated(childrenOf(block).flatMap(namesIn)),
  );
}
