import { posix } from 'node:path';
import { globMatcher, globUnder } from '../base/globs';
import { foldersAbove } from '../base/locations';
import { splitLines } from '../base/text';
import type { Snapshot } from './snapshot';

/** Whether one of these files may be there when the code runs, though the change's new side does not list it. */
export async function mayBeUnseen(
  { head, isDiffOnly, uncopied = [] }: Snapshot,
  paths: string[],
): Promise<boolean> {
  if (isDiffOnly || paths.some((path) => path.startsWith('../'))) return true;
  const opaque = [...(await head.links()), ...uncopied.map(({ path }) => path)];
  if (paths.some((path) => opaque.some((one) => `${path}/`.startsWith(`${one}/`)))) return true;

  const globs: string[] = [];
  const [first = ''] = paths;
  for (const folder of foldersAbove(first).reverse())
    for (const line of splitLines((await head.read(posix.join(folder, '.gitignore'))) ?? ''))
      // A project that ignores all of its compiled `*.js` says nothing of the sources.
      if (/^[^#\s]/.test(line) && !/^(\*\*\/)?\*(\.d)?\.([cm]?js|ts)\s*$/.test(line))
        globs.push(globUnder(folder, line));
  const isIgnored = globMatcher(globs);
  // Any ignored source, such as `*.pb.go`, may be all that a folder holds.
  const mayFill = (folder: string): boolean =>
    isIgnored(`${folder}file`) ||
    globs.some(
      (glob) =>
        glob.startsWith(folder) || /\*[^/]*\.(go|py|php)$/.test(glob) || glob.startsWith(`/${folder}`),
    );
  return paths.some((path) => (path.endsWith('/') ? mayFill(path) : isIgnored(path)));
}
