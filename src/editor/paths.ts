import { realpathSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== '..' && !isAbsolute(route);
}

/** The path of a file that a report names, if it exists and lies in the working tree even after links. */
export function pathInRepository(root: string, file: string): string | undefined {
  const path = resolve(root, file);
  if (!file || !isInside(root, path)) return undefined;
  try {
    const [realRoot, real] = [realpathSync.native(root), realpathSync.native(path)];
    // An edit to git's config or hooks would run code.
    const isGits = relative(realRoot, real).toLowerCase().split(sep).includes('.git');
    return isInside(realRoot, real) && !isGits ? path : undefined;
  } catch {
    return undefined;
  }
}
