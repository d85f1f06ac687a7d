import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, posix, relative, sep } from 'node:path';

/** A file that ships with the package, whether this code runs bundled or from source. */
export function packagePath(...parts: string[]): string {
  let folder = __dirname;
  while (!existsSync(join(folder, 'package.json')) && dirname(folder) !== folder) folder = dirname(folder);
  return join(folder, ...parts);
}

export function defaultCacheDir(): string {
  return join(process.env.XDG_CACHE_HOME || platformCacheHome(), 'review-deep');
}

function platformCacheHome(): string {
  if (process.platform === 'win32') return process.env.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local');
  return process.platform === 'darwin' ? join(homedir(), 'Library', 'Caches') : join(homedir(), '.cache');
}

/** By the paths alone. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== '..' && !isAbsolute(route);
}

/** Whether a file exists inside one of the folders once every link is followed. */
export async function isWithin(folders: string[], path: string): Promise<boolean> {
  try {
    const [real = '', ...realFolders] = await Promise.all([path, ...folders].map((place) => realpath(place)));
    return realFolders.some((folder) => isInside(folder, real));
  } catch {
    return false;
  }
}

/** The path itself, or the nearest folder above it that exists. */
export function existingAncestor(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : existingAncestor(dirname(path));
}

/** Of a path in a repository: nearest first, down to `.`. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' ? [folder] : [folder, ...foldersAbove(folder)];
}
