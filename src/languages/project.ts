import { posix } from 'node:path';
import { groupBy, memoized } from '../base/collections';
import { foldersAbove } from '../base/locations';
import { isTest } from '../change/file-kinds';
import type { Match, Tree } from '../change/tree';

/** The files around a change, as it leaves them. */
export class Project {
  static readonly of = memoized(async (tree: Tree) => new Project(tree, new Set(await tree.paths())));

  private byName?: Map<string, string[]>;
  private byFolder?: Map<string, string[]>;

  private constructor(
    private readonly tree: Tree,
    readonly paths: Set<string>,
  ) {}

  read(path: string | undefined): Promise<string | undefined> {
    return path ? this.tree.read(path) : Promise.resolve(undefined);
  }

  search(texts: string[]): Promise<Match[]> {
    return this.tree.search(texts);
  }

  /** The files right in a folder. */
  filesIn(folder: string): string[] {
    return (this.byFolder ??= groupBy(this.paths, (path) => posix.dirname(path))).get(folder) ?? [];
  }

  hasFolder(folder: string): boolean {
    return (
      this.filesIn(folder).length > 0 ||
      [...(this.byFolder?.keys() ?? [])].some((one) => folder === '.' || one.startsWith(`${folder}/`))
    );
  }

  /** The files whose path ends in these whole names. */
  endingIn(names: string): string[] {
    this.byName ??= groupBy(this.paths, (path) => posix.basename(path));
    return this.byName.get(posix.basename(names))?.filter((path) => `/${path}`.endsWith(`/${names}`)) ?? [];
  }

  /** The closest file with such a name, in the path's folder or above. */
  nearest(path: string, name: RegExp): string | undefined {
    return foldersAbove(path)
      .flatMap((folder) => this.filesIn(folder))
      .find((one) => name.test(posix.basename(one)));
  }

  /** Whether it has a program with such an entry point, examples and tests aside. */
  hasProgram(entry: RegExp): boolean {
    return [...this.paths].some(
      (path) => entry.test(path) && !isTest(path) && !/(^|\/)_?(examples|samples)\//.test(path),
    );
  }
}
