import type { Node } from '@vscode/tree-sitter-wasm';
import type { Guard, Import } from './language';

export type SyntaxNode = Node;

export function nodesOfType(root: SyntaxNode, types: string[]): SyntaxNode[] {
  return root.descendantsOfType(types).filter((node) => node !== null);
}

/** The named children, without comments. */
export function childrenOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  return (node?.namedChildren ?? []).filter(
    (child): child is SyntaxNode => child !== null && !child.type.endsWith('comment'),
  );
}

/** The first of these fields that the node has. */
export function fieldOf(node: SyntaxNode | null | undefined, ...names: string[]): SyntaxNode | undefined {
  for (const name of names) {
    const child = node?.childForFieldName(name);
    if (child) return child;
  }
  return undefined;
}

/** The run of siblings of one type just above a node. */
export function nodesAbove(node: SyntaxNode, type: string): SyntaxNode[] {
  const above = node.previousNamedSibling;
  if (above?.type.endsWith('comment')) return nodesAbove(above, type);
  return above?.type === type ? [above, ...nodesAbove(above, type)] : [];
}

export function linesOf(node: SyntaxNode): { start: number; end: number } {
  return { start: node.startPosition.row + 1, end: node.endPosition.row + 1 };
}

/** An import of a whole file, if the node's text has the pattern. Its first group is the source. */
export function wholeImport(node: SyntaxNode, pattern: RegExp): Import[] {
  const source = pattern.exec(node.text)?.[1];
  return source ? [{ local: '', source, node }] : [];
}

export const OPENS_CATCH = /(?<!\.)\bcatch\s*([({]|$)/;

export function tryGuardsIn(root: SyntaxNode): Guard[] {
  return nodesOfType(root, ['catch_clause', 'except_clause']).flatMap((handler) => {
    const statement = handler.parent;
    const attempt = fieldOf(statement, 'body');
    return statement && attempt
      ? [{ statement, attempt, handler, reaction: childrenOf(handler).at(-1) }]
      : [];
  });
}
