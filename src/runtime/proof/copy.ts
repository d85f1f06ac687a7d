import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, realpath, stat, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, posix, relative, sep } from 'node:path';
import { unique } from '../../base/collections';
import { reviewError } from '../../base/errors';
import { existingAncestor, foldersAbove, isWithin } from '../../base/locations';
import type { Snapshot } from '../../change/snapshot';
import type { GitTree } from '../../change/tree';

/** Shared as they are. A test does not write to them. */
const ENVIRONMENTS = ['.venv', 'venv', 'vendor', '.yarn/cache', '.yarn/unplugged'];

/** Yarn's maps of packages, whose paths start at the file itself. */
const MAPS = ['.pnp.cjs', '.pnp.loader.mjs', '.pnp.data.json'];

/** Tools write here, which must not reach the user's folder. */
const CACHES = /^\.(cache|vite|vitest|tmp)/;

/** Writes a tree's files into a folder, with the project's installed dependencies within reach. */
export async function copyTree(
  { store, repository: { root } }: Snapshot,
  tree: GitTree,
  folder: string,
  testPath: string,
): Promise<void> {
  const git = (await store.indexOf(await store.downloadedPart(tree.id))).with({
    env: { GIT_LFS_SKIP_SMUDGE: '1' },
  });
  await mkdir(folder, { recursive: true });
  await git.text(['checkout-index', '--all', `--prefix=${folder.replaceAll(sep, '/')}/`]);

  const manifests = (await tree.paths()).filter((path) =>
    /(^|\/)(package\.json|pyproject\.toml|requirements\.txt|composer\.json)$/.test(path),
  );
  for (const project of unique([
    ...foldersAbove(testPath),
    ...manifests.map((path) => posix.dirname(path)),
  ])) {
    const isMissing = (name: string): boolean =>
      existsSync(join(root, project, name)) && !existsSync(join(folder, project, name));
    for (const name of ENVIRONMENTS.filter(isMissing))
      await link(join(root, project, name), join(folder, project, name));
    for (const name of MAPS.filter(isMissing))
      await copyInto(join(root, project, name), join(folder, project, name));
    if (isMissing('node_modules')) await linkPackages(join(project, 'node_modules'), root, folder);
  }
}

/** Links each package by itself, so that one which is a link into the project can lead into the copy instead. */
async function linkPackages(path: string, root: string, copy: string): Promise<void> {
  for (const name of (await readdir(join(root, path))).filter((one) => !CACHES.test(one))) {
    const entry = join(path, name);
    const real = await realpath(join(root, entry)).catch(() => undefined);
    if (!real) continue;
    const inProject =
      (await isWithin([root], real)) && !relative(root, real).split(sep).includes('node_modules');
    if (name.startsWith('@')) await linkPackages(entry, root, copy);
    else if (!(await stat(real)).isDirectory()) await copyInto(real, join(copy, entry));
    else await link(inProject ? join(copy, relative(root, real)) : real, join(copy, entry));
  }
}

async function copyInto(source: string, path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await copyFile(source, path);
}

async function link(target: string, path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  // On Windows a junction needs no privilege. Elsewhere the type is ignored.
  await symlink(target, path, 'junction');
}

/** Never over a file, and never through a link that leaves the folder. */
export async function writeNewFile(folder: string, path: string, content: string): Promise<void> {
  const file = join(folder, path);
  if (!(await isWithin([folder], existingAncestor(file))))
    throw reviewError('bad_file', path, 'it leads outside the project', 'Ask for another draft.');
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, content, { flag: 'wx' });
}
