import { countWhile, groupBy, remember, unique } from '../../base/collections';
import type { Language } from '../../languages/language';
import { childrenOf, linesOf, type SyntaxNode } from '../../languages/nodes';
import { callWith, type Call } from './arguments';

/** A place where code, and not a comment or a string, holds a name. */
export interface Use {
  /** The name at its source, whatever the file calls it. */
  name: string;
  line: number;
  /** A `binding` gives the name a meaning of its own: a definition, parameter, variable or key. */
  role: 'import' | 'binding' | 'reference';
  /** What stands before the dot. */
  qualifier?: string;
  /** The module that an import says it comes from. */
  from?: string;
  call?: Call;
  /** The code around it is ready for it to fail. */
  guarded: boolean;
}

export interface FileUses {
  text: string;
  uses: Use[];
  imports: { source: string; imported?: string; line: number; guarded: boolean }[];
}

const ACCESS =
  /^(member_expression|attribute|selector_expression|qualified_type|field_access|method_invocation|nested_type_identifier|scoped_type_identifier|method_reference)$/;
const NAMES_WITHOUT_BINDING = /^(method_invocation|generic_type|export_specifier|jsx_\w+|\w*annotation)$/;
const BINDS_CHILDREN =
  /^((formal_|lambda_|inferred_)?parameters|(array|rest|tuple|list|list_splat|dictionary_splat|object|type)_pattern|pattern_list|as_pattern_target|enum_body|global_statement|typed_parameter|type_parameter)$/;
const BINDS_LEFT = /assignment|^for_|^short_var|^range_clause|^receive_statement/;

/** Of one name in one file. Its bindings all count, as any of them may explain the rest. */
const MAX_REFERENCES = 500;

export function usesIn(root: SyntaxNode, language: Language, text: string, names: string[]): FileUses {
  const imports = language.imports?.of(root) ?? [];
  const spans = imports
    .map(({ node }) => [node.startIndex, node.endIndex] as const)
    .sort(([a], [b]) => a - b);
  const isInImport = ({ startIndex }: SyntaxNode): boolean =>
    startIndex < (spans[countWhile(spans, ([start]) => start <= startIndex) - 1]?.[1] ?? 0);
  const found = new Map<string, SyntaxNode[]>();
  const nodesNamed = (word: string): SyntaxNode[] =>
    remember(found, word, () => identifiers(root, text, word).filter((node) => !isInImport(node)));
  const byLocal = groupBy(imports, ({ local }) => local);
  const shadowed = new Map<string, boolean>();
  // Scopes are not followed: a second meaning anywhere in the file makes the name unknown in all of it.
  const importOf = (word: string): (typeof imports)[number] | undefined => {
    const [only, rival] = byLocal.get(word) ?? [];
    const shadows = (node: SyntaxNode): boolean =>
      isBinding(node) && !qualifierOf(node) && !/^(property|field)_identifier$/.test(node.type);
    return only && !rival && !remember(shadowed, word, () => nodesNamed(word).some(shadows))
      ? only
      : undefined;
  };

  const wanted = imports.filter(({ imported = '' }) => names.includes(imported));
  const references = unique([...names, ...wanted.map(({ local }) => local)]).flatMap((word) =>
    nodesNamed(word)
      .filter((node, i) => i < MAX_REFERENCES || isBinding(node))
      .map((node): Use => {
        const qualifier = qualifierOf(node);
        const role = isBinding(node) ? 'binding' : 'reference';
        const origin = role === 'reference' ? importOf(qualifier ?? word) : undefined;
        return {
          name: qualifier || !origin?.imported ? word : origin.imported,
          line: linesOf(node).start,
          role,
          qualifier,
          from: origin && (qualifier ? moduleOf(origin) : origin.source),
          call: callOf(node, language),
          guarded: isGuarded(node, text),
        };
      }),
  );
  // A default or whole-module import picks its own name, which hides any other.
  const renamed = imports.filter(({ local, imported }) => names.includes(local) && local !== imported);
  const at = (node: SyntaxNode): Pick<Use, 'line' | 'guarded'> => ({
    line: linesOf(node).start,
    guarded: isGuarded(node, text),
  });
  return {
    text,
    imports: imports.map(({ source, imported, node }) => ({ source, imported, ...at(node) })),
    uses: [
      ...wanted.map(({ imported = '', source, node }): Use => ({
        name: imported,
        role: 'import',
        from: source,
        ...at(node),
      })),
      ...renamed.map(({ local, node }): Use => ({ name: local, role: 'binding', ...at(node) })),
      ...references,
    ],
  };
}

/** An import as a dotted path, since Python and Java import modules and classes by name. */
export function moduleOf({ source, imported }: { source: string; imported?: string }): string {
  return imported ? `${source}${source.endsWith('.') ? '' : '.'}${imported}` : source;
}

export function identifiers(root: SyntaxNode, text: string, word: string): SyntaxNode[] {
  const nodes = [];
  for (let at = text.indexOf(word); word && at >= 0; at = text.indexOf(word, at + word.length)) {
    if (/\w/.test(text.charAt(at - 1) + text.charAt(at + word.length))) continue;
    const node = root.descendantForIndex(at, at + word.length);
    if (node && /identifier|^(name|constant)$/.test(node.type) && node.text === word) nodes.push(node);
  }
  return nodes;
}

function qualifierOf(node: SyntaxNode): string | undefined {
  const { parent } = node;
  const first = parent && ACCESS.test(parent.type) ? parent.firstNamedChild : null;
  return first && first.id !== node.id ? first.text : undefined;
}

function isBinding(name: SyntaxNode): boolean {
  // Each `parent` is a walk down from the root, so none is asked for twice.
  let node = name;
  let parent = name.parent;
  if (parent && ACCESS.test(parent.type) && qualifierOf(name)) [node, parent] = [parent, parent.parent];
  if (parent && /^(expression_list|literal_element)$/.test(parent.type))
    [node, parent] = [parent, parent.parent];
  if (!parent) return false;
  const fills = (...fields: string[]): boolean =>
    fields.some((field) => parent.childrenForFieldName(field).some((child) => child?.id === node.id));
  return (
    BINDS_CHILDREN.test(parent.type) ||
    (parent.type === 'keyed_element' && parent.firstNamedChild?.id === node.id) ||
    (parent.type === 'pair_pattern' && fills('value')) ||
    (parent.type === 'field_definition' && fills('property')) ||
    (BINDS_LEFT.test(parent.type) && fills('left')) ||
    (node.type === 'property_identifier' && /^(pair|jsx_attribute)$/.test(parent.type)) ||
    (!NAMES_WITHOUT_BINDING.test(parent.type) && fills('name', 'pattern', 'parameter', 'parameters', 'alias'))
  );
}

function callOf(name: SyntaxNode, language: Language): Call | undefined {
  let callee = name;
  if (name.parent && name.parent.type !== 'method_invocation')
    callee = qualifierOf(name) || name.parent.type === 'generic_type' ? name.parent : name;
  const list = callee.parent?.childForFieldName('arguments');
  const isCallee = ['function', 'constructor', 'name', 'type'].some(
    (field) => callee.parent?.childForFieldName(field)?.id === callee.id,
  );
  if (!isCallee || !list || !/^argument/.test(list.type)) return undefined;
  const given = childrenOf(list);
  return language.modules?.hidesCount?.(given) ? undefined : callWith(given);
}

export function isGuarded(node: SyntaxNode, text: string): boolean {
  const above = text.slice(Math.max(0, node.startIndex - 300), node.startIndex).split('\n');
  if (/@ts-(expect-error|ignore)|\btypeof\b|\bhasattr\(/.test(above.slice(-2).join('\n'))) return true;
  for (let outer = node.parent; outer; outer = outer.parent) {
    if (
      outer.type === 'try_statement' &&
      /except\b.*(Import|ModuleNotFound|Attribute|Type)Error/.test(outer.text)
    )
      return true;
    if (outer.type === 'with_statement' && /^.*(raises|suppress)/i.test(outer.text)) return true;
  }
  return false;
}
