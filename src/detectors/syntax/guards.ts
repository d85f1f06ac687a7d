import { countWhile, remember } from '../../base/collections';
import { childrenOf, nodesOfType, type Language, type SyntaxNode } from '../../context/code/syntax';

/** A step that may fail, with one handler of its failure: a `try` and a `catch`, or Go's call and `if err != nil`. */
export interface Guard {
  /** The `try` or the `if`. */
  statement: SyntaxNode;
  attempt: SyntaxNode;
  handler: SyntaxNode;
  /** The handler's statements. */
  reactions: SyntaxNode[];
  /** The next statements in the same block. */
  following: SyntaxNode[];
}

const MAX_FOLLOWING = 100;

export const GO_ERROR_CHECK = /\b(\w*[eE]rr)\s*!=\s*nil\b/;

const FUNCTION =
  /^(\w*function_(declaration|definition|expression)|method_(declaration|definition)|constructor_declaration|arrow_function|func_literal|lambda(_expression)?)$/;
const LOG_CALL =
  /^(print\w*|[\w.]*\b(console|_?s?log(ger|ging)?|warnings|System\.(out|err))\.\w+|fmt\.F?[pP]rint\w*|[\w.]*(printStackTrace|print_exc)|debug|warn|log)\(/i;
const ENDS_PROGRAM = /^[\w.]*(fatal|panic|exit|abort)\w*\(/i;

export const isFunction = ({ type }: SyntaxNode): boolean => FUNCTION.test(type);

export function guardsIn(root: SyntaxNode, language: Language): Guard[] {
  // A block may hold thousands of guards, which share one list of its statements.
  const blocks = new Map<number | undefined, SyntaxNode[]>();
  const siblingsOf: Siblings = ({ parent }) => remember(blocks, parent?.id, () => childrenOf(parent));
  if (language === 'go')
    return nodesOfType(root, ['if_statement']).flatMap((one) => goGuard(one, siblingsOf));
  return nodesOfType(root, ['catch_clause', 'except_clause']).flatMap((handler) => {
    const statement = handler.parent;
    const attempt = statement?.childForFieldName('body');
    if (!statement || !attempt) return [];
    const reactions = statementsOf(childrenOf(handler).at(-1));
    return [
      {
        statement,
        attempt,
        handler,
        reactions,
        following: statementsAfter(statement, siblingsOf(statement)),
      },
    ];
  });
}

type Siblings = (statement: SyntaxNode) => SyntaxNode[];

function goGuard(statement: SyntaxNode, siblingsOf: Siblings): Guard[] {
  const condition = statement.childForFieldName('condition')?.text ?? '';
  const [check, error = ''] = GO_ERROR_CHECK.exec(condition) ?? [];
  if (check !== condition || statement.childForFieldName('alternative')) return [];
  const siblings = siblingsOf(statement);
  const attempt =
    statement.childForFieldName('initializer') ??
    siblings[countWhile(siblings, ({ startIndex }) => startIndex < statement.startIndex) - 1];
  if (!attempt || !namesIn(attempt.childForFieldName('left')).includes(error)) return [];
  const reactions = statementsOf(statement.childForFieldName('consequence'));
  return [
    { statement, attempt, handler: statement, reactions, following: statementsAfter(statement, siblings) },
  ];
}

function statementsOf(block: SyntaxNode | null | undefined): SyntaxNode[] {
  return childrenOf(block)
    .flatMap((child) => (child.type === 'statement_list' ? childrenOf(child) : [child]))
    .filter(({ text }) => !/^(pass|\.\.\.|;)$/.test(text));
}

function statementsAfter({ endIndex }: SyntaxNode, siblings: SyntaxNode[]): SyntaxNode[] {
  const next = countWhile(siblings, ({ startIndex }) => startIndex < endIndex);
  return siblings.slice(next, next + MAX_FOLLOWING);
}

export function endsProgram({ text }: SyntaxNode): boolean {
  return ENDS_PROGRAM.test(text);
}

export function isLogging(statement: SyntaxNode): boolean {
  return LOG_CALL.test(statement.text) && !endsProgram(statement);
}

/** What holds a node, innermost first, up to and including its function. */
export function holdersOf(node: SyntaxNode): SyntaxNode[] {
  const { parent } = node;
  return !parent ? [] : isFunction(parent) ? [parent] : [parent, ...holdersOf(parent)];
}

export function identifiersIn(node: SyntaxNode | null | undefined): SyntaxNode[] {
  const types = ['identifier', 'shorthand_property_identifier', 'shorthand_property_identifier_pattern'];
  // In Python and Java the `b` of `a.b`, and of `f(b=1)`, is an identifier too.
  const isLabel = ({ id, parent }: SyntaxNode): boolean =>
    /^(attribute|field_access|method_invocation|keyword_argument)$/.test(parent?.type ?? '') &&
    ['attribute', 'field', 'name'].some((field) => parent?.childForFieldName(field)?.id === id);
  return node ? nodesOfType(node, types).filter((identifier) => !isLabel(identifier)) : [];
}

export function namesIn(node: SyntaxNode | null | undefined): string[] {
  return identifiersIn(node).map(({ text }) => text);
}
