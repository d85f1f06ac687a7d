import { heedCancel, isTurnDue } from '../../base/cancellable';
import { memoized } from '../../base/collections';
import type { Kind, Language, OutlineRules } from '../../languages/language';
import { childrenOf, fieldOf, linesOf, nodesOfType, type SyntaxNode } from '../../languages/nodes';
import { usualDecorators, usualIdentity, usualParameters } from '../../languages/outline';
import { MAX_DEPTH, type Definition } from './definition';

const WRAPPERS =
  /^(export_statement|decorated_definition|(lexical|variable|(event_)?field|const(ant)?|property|ambient|template)_declaration|expression_statement)$/;
const UNWRAPPED = /^(pair|method_\w+|property_signature|\w*field_definition|const_spec)$/;
const NAME = /^[\p{L}_$#][\p{L}\p{N}_$.:-]*[?!=]?$/u;
const SIGNATURE = ['type_parameters', 'parameters', 'parameter', 'return_type', 'returns', 'result', 'type'];

/** By node type, what it defines. A body with no name defines nothing. */
const kindsOf = memoized(
  ({ defining, anonymous }: OutlineRules) =>
    new Map(
      [...Object.entries(defining), [undefined, anonymous] as const].flatMap(([kind, types]) =>
        (types.match(/\w+/g) ?? []).map((type) => [type, kind as Kind | undefined] as const),
      ),
    ),
);

/** A file's definitions, in order, outer before inner. Local variables are left out. */
export async function syntaxOutline(root: SyntaxNode, { outline: rules }: Language): Promise<Definition[]> {
  const outline: Definition[] = [];
  const scopes: { end: number; owner: string; inFunction: boolean; inType: boolean }[] = [];
  for (const node of nodesOfType(root, [...kindsOf(rules).keys()])) {
    if (isTurnDue()) await heedCancel();
    const { startIndex, endIndex: end } = node;
    while ((scopes.at(-1)?.end ?? Infinity) <= startIndex) scopes.pop();
    // A keyword may have the name of a node type.
    if (scopes.length > MAX_DEPTH || !node.isNamed) continue;
    const { owner = '', inFunction = false, inType = false } = scopes.at(-1) ?? {};
    const declared = kindsOf(rules).get(node.type);
    if (!declared) scopes.push({ end, owner, inFunction: true, inType: false });
    const definition = declared && define(node, declared, rules, { owner, local: inFunction, inType });
    if (!definition) continue;
    const inner = definition.owner ? `${definition.owner}.${definition.name}` : definition.name;
    outline.push(definition);
    for (const member of listedMembers(node, { ...definition, owner: inner })) outline.push(member);
    scopes.push({
      end,
      owner: inner,
      inFunction: inFunction || definition.kind === 'function',
      inType: definition.kind === 'type',
    });
  }
  return outline;
}

function define(
  node: SyntaxNode,
  declared: Kind,
  rules: OutlineRules,
  scope: { owner: string; local: boolean; inType: boolean },
): Definition | undefined {
  const { identify = usualIdentity, decoratorsOf = usualDecorators, parametersOf = usualParameters } = rules;
  const value =
    declared === 'variable' || declared === 'member' ? fieldOf(node, 'value', 'right') : undefined;
  const isLambda = value && kindsOf(rules).has(value.type) && !kindsOf(rules).get(value.type);
  if (scope.local && !isLambda && declared !== 'type' && declared !== 'function') return undefined;
  const identity = identify(node);
  if (!identity || !NAME.test(identity.name)) return undefined;
  const { name, nameNode, owner = scope.owner } = identity;
  const callable = identity.callable ?? (declared === 'function' ? node : isLambda ? value : undefined);

  // Tree-sitter finds a parent or a sibling by walking down from the root, so they are asked for sparingly.
  let outer = node;
  for (let up = UNWRAPPED.test(node.type) ? null : node.parent; up && WRAPPERS.test(up.type); up = up.parent)
    outer = up;
  const declaration = { ...identity, node, outer, owner };
  const signature = SIGNATURE.map((part) => {
    const field = fieldOf(callable ?? node, part) ?? (part === 'type' && fieldOf(outer, part));
    return declared !== 'type' && field ? field.text : '';
  });
  return {
    name,
    kind: callable ? 'function' : declared === 'variable' && owner ? 'member' : declared,
    owner,
    ...linesOf(outer),
    line: linesOf(nameNode).start,
    local: scope.local,
    exported: !scope.local && rules.isExported(declaration),
    decorators: [
      ...new Set(decoratorsOf(declaration).map(({ text }) => /\w(?:[\w.]|::)*/.exec(text)?.[0] ?? '')),
    ],
    signature: [callable?.children.some((child) => child?.type === 'async') ? 'async' : '', ...signature]
      .join('')
      .replace(/\s+|,(?=\s*\))/g, ''),
    parameters: callable && parametersOf(callable, scope.inType),
    bases: declared === 'type' ? basesOf(node) : [],
  };
}

function basesOf(node: SyntaxNode): string[] {
  const clauses = childrenOf(node).filter(({ type }) =>
    /heritage|^extends_|^super|^argument_list$|^base_|^class_interface_clause$/.test(type),
  );
  const names = [...clauses, fieldOf(node, 'trait')].flatMap(
    (clause) =>
      clause?.text.replace(/<[^<>]*>|\[[^[\]]*\]|\w+=[\w.]+|\w+(\.|::|\\)/g, '').match(/\w+/g) ?? [],
  );
  return names.filter((name) => !/^(extends|implements|public|protected|private|virtual)$/.test(name));
}

/** The cases of an enum or a union, and the entries of a list of names. */
function listedMembers(node: SyntaxNode, parent: Definition): Definition[] {
  if (parent.local || parent.kind === 'function' || node.type === 'pair') return [];
  let list = node.childForFieldName(
    node.type === 'enum_declaration' ? 'body' : node.type === 'assignment' ? 'right' : 'value',
  );
  if (list?.type === 'as_expression') list = list.firstNamedChild;
  if (!list || !/^(enum_body|union_type|array|list|tuple|set)$/.test(list.type)) return [];
  const items = list.type === 'union_type' ? nodesOfType(list, ['literal_type']) : childrenOf(list);
  return items
    .filter(({ type }) => /^(enum_assignment|property_identifier|literal_type|string|identifier)$/.test(type))
    .map((item) => ({
      item,
      name: (item.childForFieldName('name') ?? item).text.replace(/^["']|["']$/g, ''),
    }))
    .filter(({ name }) => NAME.test(name))
    .map(({ item, name }) => ({
      ...parent,
      name,
      kind: 'member',
      ...linesOf(item),
      line: linesOf(item).start,
      decorators: [],
      signature: '',
      bases: [],
    }));
}
