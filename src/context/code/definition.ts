import { groupBy, memoized } from '../../base/collections';
import type { Kind, Parameter } from '../../languages/language';

/** Something that a file names: a function, a type, a variable, or a member of one (field, enum case, key). */
export interface Definition {
  name: string;
  kind: Kind;
  /** The dotted names of what it stands in, or belongs to. Empty at the top level. */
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
  /** Without `self`. Absent for what is not a function, and where the file was not parsed. */
  parameters?: Parameter[];
  /** What a type extends or implements. */
  bases: string[];
}

export function qualifiedName({ owner, name }: Definition): string {
  return owner ? `${owner}.${name}` : name;
}

/** What stands inside more definitions than this is left out of an outline, whose size would grow with the square. */
export const MAX_DEPTH = 50;

const byName = memoized((outline: Definition[]) => groupBy(outline, qualifiedName));
const byOwner = memoized((outline: Definition[]) => groupBy(outline, ({ owner }) => owner));
const byLine = memoized((outline: Definition[]) => {
  const holders: Definition[][] = [];
  for (const one of outline)
    for (let line = one.start; line <= one.end; line++) (holders[line] ??= []).push(one);
  return holders;
});

/** The definitions that hold a line, innermost first. */
export function enclosing(outline: Definition[], line: number): Definition[] {
  return byLine(outline)[line]?.toReversed() ?? [];
}

/** The definitions of one qualified name. */
export function named(outline: Definition[], name: string): Definition[] {
  return byName(outline).get(name) ?? [];
}

export function ownedBy(outline: Definition[], owner: string): Definition[] {
  return byOwner(outline).get(owner) ?? [];
}

export function membersOf(outline: Definition[], parent: Definition): Definition[] {
  return ownedBy(outline, qualifiedName(parent));
}
