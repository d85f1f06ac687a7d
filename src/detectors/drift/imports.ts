import { childrenOf, nodesOfType, type Language, type SyntaxNode } from '../../context/code/syntax';

/** One name that an import brings into a file. */
export interface Import {
  /** What the file calls it. */
  local: string;
  /** The module or package, as written. */
  source: string;
  /** What the source calls it. Absent when the import is of the whole module. */
  imported?: string;
  node: SyntaxNode;
}

const field = (node: SyntaxNode, name: string): string | undefined => node.childForFieldName(name)?.text;

export function importsOf(root: SyntaxNode, language: Language): Import[] {
  const [types, read] = READERS[language];
  return nodesOfType(root, types).flatMap(read);
}

const READERS: Record<Language, [types: string[], read: (node: SyntaxNode) => Import[]]> = {
  script: [['import_statement', 'export_statement', 'variable_declarator'], scriptImports],
  python: [['import_statement', 'import_from_statement'], pythonImports],
  go: [['import_spec'], goImports],
  java: [['import_declaration'], javaImports],
};

function scriptImports(statement: SyntaxNode): Import[] {
  if (statement.type === 'variable_declarator') return requires(statement);
  const source = field(statement, 'source')?.slice(1, -1);
  if (!source) return [];
  const named = nodesOfType(statement, ['import_specifier', 'export_specifier']).map((node) => {
    const imported = field(node, 'name') ?? '';
    return { local: field(node, 'alias') ?? imported, source, imported, node };
  });
  const others = nodesOfType(statement, ['import_clause'])
    .flatMap(childrenOf)
    .flatMap((node): Import[] => {
      if (node.type === 'identifier') return [{ local: node.text, source, imported: 'default', node }];
      return node.type === 'namespace_import' ? [{ local: node.lastChild?.text ?? '', source, node }] : [];
    });
  const all = [...named, ...others];
  return all.length > 0 ? all : [{ local: '', source, node: statement }];
}

function requires(declarator: SyntaxNode): Import[] {
  const [, source, member] =
    /^require\(['"]([^'"]+)['"]\)(?:\.(\w+))?$/.exec(field(declarator, 'value') ?? '') ?? [];
  const target = declarator.childForFieldName('name');
  if (!source || !target) return [];
  if (target.type === 'identifier')
    return [{ local: target.text, source, imported: member, node: declarator }];
  return childrenOf(member ? null : target).flatMap((node) => {
    const [, imported, local = imported] = /^([\w$]+)(?:\s*:\s*([\w$]+))?$/.exec(node.text) ?? [];
    return local ? [{ local, source, imported, node }] : [];
  });
}

function pythonImports(statement: SyntaxNode): Import[] {
  const source = field(statement, 'module_name');
  return childrenOf(statement)
    .slice(source ? 1 : 0)
    .map((node) => {
      const name = field(node, 'name') ?? node.text;
      const local = field(node, 'alias') ?? name;
      return source ? { local, source, imported: name, node } : { local, source: name, node };
    });
}

function goImports(node: SyntaxNode): Import[] {
  const source = field(node, 'path')?.slice(1, -1) ?? '';
  const local = field(node, 'name') ?? /([^/]+?)(\/v\d+)?$/.exec(source)?.[1] ?? '';
  return [{ local, source, node }];
}

function javaImports(node: SyntaxNode): Import[] {
  const [, source, imported] = /([\w.]+)\.(\w+|\*)\s*;/.exec(node.text) ?? [];
  return source && imported ? [{ local: imported, source, imported, node }] : [];
}
