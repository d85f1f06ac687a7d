import { realpathSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== '..' && !isAbsolute(route);
}

/** The path of a file that a report names, if it exists and lies in the repository even after links. */
export function pathInRepository(root: string, file: string): string | undefined {
  const path = resolve(root, file);
  if (!file || !isInside(root, path)) return undefined;
  try {
    return isInside(realpathSync(root), realpathSync(path)) ? path : undefined;
  } catch {
    return undefined;
  }
}
