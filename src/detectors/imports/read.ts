import { withSyntax } from '../../context/code/syntax';
import type { Wanted } from '../../languages/language';
import { linesOf, type SyntaxNode } from '../../languages/nodes';
import { isGuarded } from '../drift/uses';

export interface Import extends Wanted {
  path: string;
  line: number;
}

const CONDITIONAL =
  /^((try|if)_statement|(ternary|conditional)_expression|begin|(if|unless|rescue)(_modifier)?|preproc_(el)?if\w*)$/;

/** The imports that a file cannot do without. */
export async function neededImports(path: string, text: string): Promise<Import[]> {
  const imports = await withSyntax(path, text, (root, language) =>
    (language.imports?.of(root) ?? []).flatMap(({ node, ...wanted }) =>
      isGuarded(node, text) || isOptional(node, text) ? [] : [{ ...wanted, path, line: linesOf(node).start }],
    ),
  );
  return imports ?? [];
}

function isOptional(node: SyntaxNode, text: string): boolean {
  const { parent, startIndex, endIndex } = node;
  if (!parent) return false;
  const isIncludeGuard = text.startsWith('#ifndef', parent.startIndex);
  const expectsFailure =
    /^\s*\.catch\(/.test(text.slice(endIndex, endIndex + 40)) ||
    (node.type === 'call_expression' &&
      /^(expect|[\w.]*(throws|rejects))\(/.test(text.slice(startIndex, startIndex + 40))) ||
    (parent.type === 'body_statement' && parent.lastNamedChild?.type === 'rescue');
  return (CONDITIONAL.test(parent.type) && !isIncludeGuard) || expectsFailure || isOptional(parent, text);
}
