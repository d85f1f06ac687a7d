export interface Parameter {
  name: string;
  optional: boolean;
  /** Takes any number of arguments, by position or by name. */
  rest?: 'positional' | 'named';
  keywordOnly?: boolean;
}

/** Something that a file names: a function, a type, a variable, or a member of one (field, enum case, key). */
export interface Definition {
  name: string;
  kind: 'function' | 'type' | 'variable' | 'member';
  /** The dotted names of what it stands in, or of a Go method's receiver. Empty at the top level. */
  owner: string;
  /** Its first and last lines, decorators included. */
  start: number;
  end: number;
  /** The line of its name. */
  line: number;
  /** It stands inside a function. */
  local: boolean;
  /** Other files can name it. */
  exported: boolean;
  decorators: string[];
  /** What its users rely on, without whitespace: parameters and result, or a field's type. */
  signature: string;
  /** Without Python's `self`. Absent for what is not a function, and where the file was not parsed. */
  parameters?: Parameter[];
  /** What a type extends or implements. */
  bases: string[];
}

export function qualifiedName({ owner, name }: Definition): string {
  return owner ? `${owner}.${name}` : name;
}

/** The definitions that hold a line, innermost first. */
export function enclosing(outline: Definition[], line: number): Definition[] {
  return outline.filter(({ start, end }) => start <= line && line <= end).reverse();
}

export function membersOf(outline: Definition[], parent: Definition): Definition[] {
  return outline.filter(({ owner }) => owner === qualifiedName(parent));
}
