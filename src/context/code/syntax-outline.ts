import { MAX_DEPTH, type Definition, type Parameter } from './definition';
import { childrenOf, linesOf, nodesOfType, type Language, type SyntaxNode } from './syntax';

type Kind = Definition['kind'];

const kinds = (kind: Kind, types: string): [string, Kind][] => types.split(' ').map((type) => [type, kind]);

/** The node types that may define something, and what. */
const DEFINING: Record<Language, Map<string, Kind>> = {
  script: new Map([
    ...kinds(
      'function',
      'function_declaration generator_function_declaration function_signature method_definition method_signature abstract_method_signature',
    ),
    ...kinds(
      'type',
      'class_declaration abstract_class_declaration interface_declaration enum_declaration type_alias_declaration',
    ),
    ...kinds('variable', 'variable_declarator assignment_expression'),
    ...kinds('member', 'public_field_definition field_definition property_signature pair'),
  ]),
  python: new Map([
    ...kinds('function', 'function_definition'),
    ...kinds('type', 'class_definition'),
    ...kinds('variable', 'assignment'),
    ...kinds('member', 'pair'),
  ]),
  go: new Map([
    ...kinds('function', 'function_declaration method_declaration method_elem'),
    ...kinds('type', 'type_spec type_alias'),
    ...kinds('variable', 'var_spec const_spec'),
    ...kinds('member', 'field_declaration'),
  ]),
  java: new Map([
    ...kinds('function', 'method_declaration constructor_declaration'),
    ...kinds(
      'type',
      'class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration',
    ),
    ...kinds('member', 'variable_declarator enum_constant'),
  ]),
};

const ANONYMOUS_FUNCTIONS = [
  'arrow_function',
  'function_expression',
  'generator_function',
  'lambda',
  'func_literal',
  'lambda_expression',
];
const WRAPPERS =
  /^(export_statement|decorated_definition|(lexical|variable|field|constant|ambient)_declaration|expression_statement)$/;
const UNWRAPPED = /^(pair|method_\w+|property_signature|\w*field_definition)$/;
const NAME = /^[\p{L}_$#][\p{L}\p{N}_$.:-]*$/u;

/** A file's definitions, in order, outer before inner. Local variables are left out. */
export function syntaxOutline(root: SyntaxNode, language: Language): Definition[] {
  const outline: Definition[] = [];
  const scopes: { end: number; owner: string; inFunction: boolean; inType: boolean }[] = [];
  for (const node of nodesOfType(root, [...DEFINING[language].keys(), ...ANONYMOUS_FUNCTIONS])) {
    const { startIndex, endIndex: end } = node;
    while ((scopes.at(-1)?.end ?? Infinity) <= startIndex) scopes.pop();
    if (scopes.length > MAX_DEPTH) continue;
    const { owner = '', inFunction = false, inType = false } = scopes.at(-1) ?? {};
    const declared = DEFINING[language].get(node.type);
    if (!declared) scopes.push({ end, owner, inFunction: true, inType: false });
    const definition = declared && define(node, declared, language, { owner, local: inFunction, inType });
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
  language: Language,
  scope: { owner: string; local: boolean; inType: boolean },
): Definition | undefined {
  const field = (...names: string[]): SyntaxNode | undefined =>
    names.map((name) => node.childForFieldName(name)).find(Boolean) ?? undefined;
  const value = declared === 'variable' || declared === 'member' ? field('value', 'right') : undefined;
  const callable =
    declared === 'function' ? node : value && ANONYMOUS_FUNCTIONS.includes(value.type) ? value : undefined;
  if (scope.local && !callable && declared !== 'type') return undefined;

  const nameNode = field('name', 'key', 'property', 'left');
  const path = nameNode?.text.replace(/^["']|["']$/g, '') ?? '';
  if (!nameNode || !NAME.test(path)) return undefined;
  // `exports.name = …` and `Type.prototype.name = …` define things too.
  const parts =
    node.type === 'assignment_expression' ? path.split('.').filter((part) => part !== 'prototype') : [path];
  const name = parts.pop() ?? '';
  const isCommonJs = /^(module\.)?exports\b/.test(path) || scope.owner.startsWith('exports');
  if (
    (node.type === 'assignment_expression' && parts.length === 0 && !isCommonJs) ||
    (node.type === 'assignment' && name.includes('.'))
  )
    return undefined;

  // Tree-sitter finds a parent or a sibling by walking down from the root, so they are asked for sparingly.
  let outer = node;
  for (let up = UNWRAPPED.test(node.type) ? null : node.parent; up && WRAPPERS.test(up.type); up = up.parent)
    outer = up;
  const declaration = language === 'java' && node.type === 'variable_declarator' ? outer : node;
  const modifiers =
    language === 'java' ? childrenOf(declaration).find(({ type }) => type === 'modifiers') : undefined;
  const decorators = [...new Set([outer, node])]
    .flatMap((holder) => childrenOf(modifiers ?? holder))
    .filter(({ type }) => /^(decorator|(marker_)?annotation)$/.test(type));
  for (
    let above = node.type === 'method_definition' ? node.previousNamedSibling : null;
    above?.type === 'decorator';
    above = above.previousNamedSibling
  )
    decorators.push(above);

  const owner = goOwnerOf(node) ?? (parts.length > 0 && !isCommonJs ? parts.join('.') : scope.owner);
  const typed = callable ?? declaration;
  const signature = ['type_parameters', 'parameters', 'parameter', 'return_type', 'result', 'type'].map(
    (part) => (declared === 'type' ? '' : (typed.childForFieldName(part)?.text ?? '')),
  );
  const exported = {
    script:
      isCommonJs ||
      outer.type === 'export_statement' ||
      (owner !== '' && !name.startsWith('#') && !childrenOf(node).some(({ text }) => text === 'private')),
    python: !/^_(?!_\w+__$)/.test(name),
    go: /^\p{Lu}/u.test(name),
    java: !/\bprivate\b/.test(modifiers?.text ?? ''),
  }[language];
  return {
    name,
    kind: callable ? 'function' : declared === 'variable' && owner ? 'member' : declared,
    owner,
    ...linesOf(outer),
    line: linesOf(nameNode).start,
    local: scope.local,
    exported: exported && !scope.local,
    decorators: [...new Set(decorators.map(({ text }) => /[\w.]+/.exec(text)?.[0] ?? ''))],
    signature: [callable?.children.some((child) => child?.type === 'async') ? 'async' : '', ...signature]
      .join('')
      .replace(/\s+|,(?=\s*\))/g, ''),
    parameters: callable && parametersOf(callable, language === 'python' && scope.inType),
    bases: declared === 'type' ? basesOf(node) : [],
  };
}

/** A Go method belongs to its receiver, and a constant to the type of its group. */
function goOwnerOf(node: SyntaxNode): string | undefined {
  const receiver = node.type === 'method_declaration' ? node.childForFieldName('receiver') : null;
  if (receiver) return nodesOfType(receiver, ['type_identifier'])[0]?.text;
  return node.type === 'const_spec' ? childrenOf(node.parent)[0]?.childForFieldName('type')?.text : undefined;
}

function basesOf(node: SyntaxNode): string[] {
  const clauses = childrenOf(node).filter(({ type }) =>
    /heritage|^extends_|^super|^argument_list$/.test(type),
  );
  const names = clauses.flatMap(
    ({ text }) => text.replace(/<[^<>]*>|\[[^[\]]*\]|\w+=[\w.]+|\w+\./g, '').match(/\w+/g) ?? [],
  );
  return names.filter((name) => name !== 'extends' && name !== 'implements');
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

function parametersOf(callable: SyntaxNode, isPythonMethod: boolean): Parameter[] {
  const single = callable.childForFieldName('parameter');
  const parameters: Parameter[] = [];
  let keywordOnly = false;
  for (const node of single ? [single] : childrenOf(callable.childForFieldName('parameters'))) {
    const { type, text } = node;
    if (type === 'keyword_separator') keywordOnly = true;
    if (type.endsWith('_separator') || type === 'receiver_parameter' || /^this\b/.test(text)) continue;
    const isGo = type.endsWith('parameter_declaration');
    const rest =
      /^(spread_parameter|variadic)/.test(type) || (!isGo && /^(\*[^*]|\.\.\.)/.test(text))
        ? 'positional'
        : !isGo && text.startsWith('**')
          ? 'named'
          : undefined;
    const optional =
      rest !== undefined ||
      /optional|default|assignment_pattern/.test(type) ||
      node.childForFieldName('value') !== null;
    const names = node.childrenForFieldName('name').map((name) => name?.text ?? '');
    for (const name of names.length > 0
      ? names
      : [/[\w$]+/.exec(node.childForFieldName('pattern')?.text ?? text)?.[0] ?? '']) {
      parameters.push({
        name,
        optional,
        ...(rest && { rest }),
        ...(keywordOnly && !rest && { keywordOnly }),
      });
    }
    if (rest) keywordOnly = true;
  }
  return isPythonMethod && /^(self|cls|mcs)$/.test(parameters[0]?.name ?? '')
    ? parameters.slice(1)
    : parameters;
}
