import type { SyntaxNode } from './nodes';
import type { Project } from './project';

/** All that the program knows of one language. A check that needs an ability passes over a language without it. */
export interface Language {
  /** By file extension, the name of its tree-sitter grammar. */
  grammars: Record<string, string>;
  /** For a file that the grammar can read only in part: that part in its place, with all else blank. */
  embedded?: (path: string, text: string) => { text: string; grammar: string } | undefined;
  /** Mistakes that the grammar accepts. */
  faultsIn?: (root: SyntaxNode) => SyntaxNode[];
  /** Sound code that the grammar may refuse. */
  beyondGrammar?: RegExp;
  /** A rule of the syntax that the grammar forgives. */
  strictness?: { about: string; isMet: (text: string) => boolean };
  outline: OutlineRules;
  imports?: ImportRules;
  /** Without it, a use is tied to a definition by its name alone, which is never certain. */
  modules?: ModuleRules;
  errors?: ErrorRules;
  packages?: PackageRules;
  /** Whether a new definition's callers may be in other repositories. */
  isPublicApi?: (definition: Newcomer, project: Project) => Promise<boolean> | boolean;
}

export type Kind = 'function' | 'type' | 'variable' | 'member';

export interface Parameter {
  name: string;
  optional: boolean;
  /** Takes any number of arguments, by position or by name. */
  rest?: 'positional' | 'named';
  keywordOnly?: boolean;
}

/** What a node defines. */
export interface Identity {
  name: string;
  nameNode: SyntaxNode;
  /** Where that is not what the node stands in. */
  owner?: string;
  /** The node that holds its parameters, if it is not the node itself. */
  callable?: SyntaxNode;
}

/** A definition's node, and that with the statement around it. */
export interface Declaration extends Identity {
  node: SyntaxNode;
  outer: SyntaxNode;
  owner: string;
}

/** Each function has a usual form in outline.ts, which goes by the fields that most grammars share. */
export interface OutlineRules {
  /** The node types that may define something, with spaces between them. */
  defining: Record<Kind, string>;
  /** Those of a body with no name, in which all is local. */
  anonymous: string;
  /** Undefined where the node defines nothing after all. */
  identify?: (node: SyntaxNode) => Identity | undefined;
  isExported: (declaration: Declaration) => boolean;
  decoratorsOf?: (declaration: Declaration) => SyntaxNode[];
  /** Undefined where calls cannot be checked against them. */
  parametersOf?: (callable: SyntaxNode, isInType: boolean) => Parameter[] | undefined;
}

/** One name that an import brings into a file. */
export interface Import {
  /** What the file calls it. */
  local: string;
  /** The module or package, as written. */
  source: string;
  /** What the source calls it. Absent when the import is of the whole module. */
  imported?: string;
  /** The name is read as a key, so where the module lacks it, it is only undefined. */
  isKey?: boolean;
  node: SyntaxNode;
}

export type Wanted = Pick<Import, 'source' | 'imported' | 'isKey'>;

/** Undefined when the file cannot be parsed. */
export type Parse = <T>(path: string, text: string, read: (root: SyntaxNode) => T) => Promise<T | undefined>;

/** Where in the project an import must lead. */
export interface Destination {
  /** One of these must exist. A path that ends in `/` is a folder. */
  paths: string[];
  /** Nothing but a file of the project could satisfy it. */
  isSure: boolean;
}

export interface ImportRules {
  of: (root: SyntaxNode) => Import[];
  /** Undefined for what lies outside the project, or may. */
  destinationOf: (
    wanted: Wanted,
    importer: string,
    project: Project,
  ) => Promise<Destination | undefined> | Destination | undefined;
  /** Whether a file surely does not offer a name. */
  lacks?: (name: string, path: string, project: Project, parse: Parse) => Promise<boolean>;
}

/** How firmly a use is tied to a definition. */
export type Certainty = 'sure' | 'likely' | undefined;

/** Whether an import, as written in `importer`, names one given file, or its package. */
export type Resolver = (source: string, importer: string) => Certainty;

export interface Source {
  path: string;
  text: string;
}

export interface ModuleRules {
  resolverFor: (target: string, project: Project) => Promise<Resolver> | Resolver;
  /** Where a file is a module, its importers break when it goes. */
  isModule?: (path: string) => boolean;
  /** `from a import b` may name the module `a.b`. */
  importsModulesByName?: true;
  /** Whether a module offers a name that it no longer defines. `roles` are what the name still does in it. */
  stillOffers?: (name: string, home: Source & { roles: string[] }, paths: Set<string>) => boolean;
  /** Where only what is exported can be imported: the names in a file's lists of exports. */
  listedExports?: (text: string) => string[];
  /** Where a name belongs to a package, and may move between its files. */
  packageOf?: (file: Source) => string;
  /** The package is the folder, whose name its users write, and whose files share their private names. */
  isFolderPackage?: true;
  /** A type may have members that no line of it defines: always, or in a file with such text. */
  hasUnseenMembers?: true | RegExp;
  /** `Owner.member` is checked by a compiler, a bare call may be of a member, and an annotation changes no call. */
  hasStaticMembers?: true;
  /** A constant is listed under its type, and written without it. */
  hasBareConstants?: true;
  /** Whether these arguments may stand for more than their number, with no mark to say so. */
  hidesCount?: (given: SyntaxNode[]) => boolean;
  /** Whether a file has its own definition of a function, for another platform. */
  hasTwin?: (name: string, text: string) => boolean;
  /** How surely a bare name in this file meant the one that is gone. */
  certaintyOfBareName?: (text: string) => Certainty;
  /** How surely a call that does not fit its function fails. */
  certaintyOfMisfit?: (callee: Source, caller: string, missing?: string) => Certainty;
}

/** A step that may fail, with one handler of its failure, such as a `try` and a `catch`. */
export interface Guard {
  statement: SyntaxNode;
  attempt: SyntaxNode;
  handler: SyntaxNode;
  /** The handler's block. */
  reaction: SyntaxNode | null | undefined;
  /** Where errors are values: the variable that holds it. */
  error?: string;
}

export interface ErrorRules {
  /** A line that opens a handler. A file with none near the change is not parsed. */
  opensHandler: RegExp;
  guardsIn: (root: SyntaxNode) => Guard[];
  /** Where a handler names what it catches: one that catches nearly all. */
  catchesAll?: RegExp;
  /** A variable needs no declaration, so one that is never set above is no outer one. */
  assignmentDeclares?: true;
}

interface PackageRules {
  /** The files that declare dependencies. */
  manifests: RegExp;
  /** A line of one that states the language's version. */
  version: RegExp;
  /** On an import's line, its first group is the package. */
  importedOn: RegExp;
}

export interface Newcomer extends Source {
  /** The line that defines it. */
  header: string;
  owner: string;
  exported: boolean;
}
