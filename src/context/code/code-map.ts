import type { FileChange } from '../../change/change';
import type { Match } from '../../change/tree';
import type { Definition } from './definition';
import type { SymbolChange } from './delta';

/** What a program can tell of a change and the code around it. The related code and the detectors both draw on it. */
export interface CodeMap {
  /** What the change adds, removes, renames, reshapes and edits, in file order. */
  symbols: SymbolChange[];
  /** The definitions of a changed file. */
  outlinesOf(file: FileChange): { before: Definition[]; after: Definition[] };
  /** The definitions of any file, after the change. */
  outlineAt(path: string): Promise<Definition[]>;
  /**
   * Every line after the change that holds the name as a whole word, from one search made beforehand. Undefined for
   * a name that was not searched: it is too short or too common, or the change has too many.
   */
  mentionsOf(name: string): Match[] | undefined;
}
