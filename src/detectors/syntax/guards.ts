import { countWhile, remember } from '../../base/collections';
import type { ErrorRules, Guard as Found } from '../../languages/language';
import { childrenOf, nodesOfType, type SyntaxNode } from '../../languages/nodes';

export interface Guard extends Found {
  /** The handler's statements. */
  reactions: SyntaxNode[];
  /** The next statements in the same block. */
  following: SyntaxNode[];
}

const MAX_FOLLOWING = 100;

const FUNCTION =
  /^(\w*function_(declaration|definition|expression|statement)|(singleton_)?method(_declaration|_definition)?|constructor_declaration|(arrow|anonymous)_function|func_literal|lambda(_expression)?)$/;
const LEVEL =
  '(log\\w*|debug|info\\w*|warn\\w*|err(or)?|exception|trace|critical|severe|fine|notice|verbose|print(ln)?|write(Line)?)f?';
const LOGGER =
  '[\\w.]*\\b(console|_?s?log(ger|ging)?|spdlog|warnings|Debug|Trace|System\\.(out|err)|Console\\.Error)';
const PRINTER =
  'f?print(f|ln|_r)?|print_?(err(or)?|warn(ing)?)|error_log|fmt\\.F?print\\w*|[\\w.]*(printStackTrace|print_exc\\w*)|debug|warn|log';
const LOG_CALL = new RegExp(
  `^((${LOGGER}\\.${LEVEL}|${PRINTER})[( ]|(puts|echo|std\\.(cerr|cout|clog)) )`,
  'i',
);
const ENDS_PROGRAM = /^[\w.]*(fatal|panic|exit|abort|die)\w*\(/i;

export const isFunction = ({ type }: SyntaxNode): boolean => FUNCTION.test(type);
export const isBlock = ({ type }: SyntaxNode): boolean =>
  /^(?!do_)\w*block$|^(statement_list|compound_statement|body_statement|do)$/.test(type);

export function guardsIn(root: SyntaxNode, rules: ErrorRules): Guard[] {
  // A block may hold thousands of guards, which share one list of its statements.
  const blocks = new Map<number | undefined, SyntaxNode[]>();
  return rules.guardsIn(root).map((guard) => {
    const { parent, endIndex } = guard.statement;
    const siblings = remember(blocks, parent?.id, () => childrenOf(parent));
    const next = countWhile(siblings, ({ startIndex }) => startIndex < endIndex);
    return {
      ...guard,
      reactions: statementsOf(guard.reaction),
      following: siblings.slice(next, next + MAX_FOLLOWING),
    };
  });
}

function statementsOf(block: Found['reaction']): SyntaxNode[] {
  return childrenOf(block)
    .flatMap((child) => (child.type === 'statement_list' ? childrenOf(child) : [child]))
    .filter(({ text }) => !/^(pass|\.\.\.|;)$/.test(text));
}

/** Its start, with each language's way of reaching a member written as a dot. */
export function dotted({ text }: SyntaxNode): string {
  return text
    .slice(0, 200)
    .replace(/->|::/g, '.')
    .replace(/[$@\\]/g, '');
}

export function endsProgram(statement: SyntaxNode): boolean {
  return ENDS_PROGRAM.test(dotted(statement));
}

export function isLogging(statement: SyntaxNode): boolean {
  return LOG_CALL.test(dotted(statement)) && !endsProgram(statement);
}

/** What holds a node, innermost first, up to and including its function. */
export function holdersOf(node: SyntaxNode): SyntaxNode[] {
  const { parent } = node;
  return !parent ? [] : isFunction(parent) ? [parent] : [parent, ...holdersOf(parent)];
}

export function identifiersIn(node: SyntaxNode | null | undefined): SyntaxNode[] {
  const types = [
    'identifier',
    'shorthand_property_identifier',
    'shorthand_property_identifier_pattern',
    'variable_name',
  ];
  // In some grammars the `b` of `a.b`, and of `f(b=1)`, is an identifier too.
  const isLabel = ({ id, parent }: SyntaxNode): boolean =>
    /^(attribute|field_access|method_invocation|keyword_argument|member_access_expression|argument|call)$/.test(
      parent?.type ?? '',
    ) &&
    ['attribute', 'field', 'name', 'method'].some((field) => parent?.childForFieldName(field)?.id === id);
  return node ? nodesOfType(node, types).filter((identifier) => !isLabel(identifier)) : [];
}

export function namesIn(node: SyntaxNode | null | undefined): string[] {
  return identifiersIn(node).map(({ text }) => text);
}
