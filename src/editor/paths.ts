import { realpathSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { isInside } from '../base/locations';

/** Of the roots that hold a path, the deepest. */
export function innermost<Root extends { fsPath: string }>(roots: Root[], path?: string): Root | undefined {
  return roots
    .filter(({ fsPath }) => path && isInside(fsPath, path))
    .sort((a, b) => b.fsPath.length - a.fsPath.length)[0];
}

/** The path of a file that a report names, if it exists and lies in the working tree even after links. */
export function pathInRepository(root: string, file: string): string | undefined {
  const path = resolve(root, file);
  if (!file || !isInside(root, path)) return undefined;
  try {
    const realRoot = realpathSync.native(root);
    const real = realpathSync.native(path);
    // An edit to git's config or hooks would run code.
    const isGits = relative(realRoot, real).toLowerCase().split(sep).includes('.git');
    return isInside(realRoot, real) && !isGits ? path : undefined;
  } catch {
    return undefined;
  }
}
