import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { unique } from '../../base/collections';
import { reviewError, ReviewError } from '../../base/errors';
import { isInside } from '../../base/locations';
import { listNames } from '../../base/text';
import type { ObjectStore } from '../object-store';
import type { Comparison } from '../scope';
import { SUBMODULE } from '../submodules';

/** Each named file's uncommitted change, or all of its text when it has none. */
export async function fileChanges(given: string[], store: ObjectStore): Promise<Comparison> {
  const { root, head } = store.repository;
  const names = await Promise.all(given.map((path) => fromRoot(root, path)));
  const [committedTree, { tree, uncopied }] = await Promise.all([
    store.commitTree(head),
    store.workingTree().catch((error: unknown) => {
      // Naming files is how a user narrows a working tree that has too many.
      if (error instanceof ReviewError && error.code === 'too_large')
        return store.workingTree(names.map((name) => name || '.'));
      throw error;
    }),
  ]);
  const [committed, working] = await Promise.all([store.entriesOf(committedTree), store.entriesOf(tree)]);

  const isNamed = (path: string, among = names): boolean =>
    among.some((name) => !name || path === name || path.startsWith(`${name}/`));
  const known = unique([...committed.keys(), ...working.keys()]);
  const everyPath = [...known, ...uncopied.map(({ path }) => path)];
  const missing = names.find((name) => !everyPath.some((path) => isNamed(path, [name])));
  if (missing !== undefined) {
    const submodule = known.find(
      (path) => working.get(path)?.startsWith(SUBMODULE) && isNamed(missing, [path]),
    );
    if (submodule) throw reviewError('in_submodule', missing, submodule);
    throw reviewError('no_such_file', missing, existsSync(join(root, missing)));
  }

  const before = known
    .filter((path) => isNamed(path))
    .map(
      (path) =>
        [path, committed.get(path) === working.get(path) ? null : (committed.get(path) ?? null)] as const,
    );
  return {
    label: `changes in ${listNames(
      names.map((name) => name || '.'),
      3,
    )}`,
    baseTree: await store.treeWith(tree, new Map(before)),
    headTree: tree,
    baseCommit: head,
    headCommit: null,
    uncopied: uncopied.filter(({ path }) => isNamed(path)),
  };
}

async function fromRoot(root: string, path: string): Promise<string> {
  const absolute = resolve(root, path);
  if ((await realpath(absolute).catch(() => '')) === root) return '';
  // The root is a real path, and the folder above a file may be reached through a link.
  const folder = await realpath(dirname(absolute)).catch(() => dirname(absolute));
  const file = join(folder, basename(absolute));
  if (!isInside(root, file)) throw reviewError('bad_option', 'File', path, `a path inside ${root}`);
  const name = relative(root, file).replaceAll(sep, '/');
  // On macOS git composes accents, and the file system does not.
  return process.platform === 'darwin' ? name.normalize() : name;
}
