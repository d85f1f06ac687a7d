import { posix } from 'node:path';
import { memoized, remember } from '../base/collections';
import { globMatcher, globUnder } from '../base/globs';
import { foldersAbove } from '../base/locations';
import { splitLines } from '../base/text';
import type { Snapshot } from './snapshot';
import type { Tree } from './tree';

/** A project that ignores all of its compiled `*.js` says nothing of the sources. */
const ALL_COMPILED = /^(\*\*\/)?\*(\.d)?\.([cm]?js|ts)\s*$/;
/** Any ignored source, such as `*.pb.go`, may be all that an imported folder holds. */
const GENERATED_SOURCES = /\*[^/]*\.(go|py|php)$/;

/** A path that ends in `/` is a folder. */
type MayBeIgnored = (path: string) => boolean;

const knownRules = memoized<Tree, Map<string, Promise<MayBeIgnored>>>(() => new Map());

/** Whether one of these files may be there when the code runs, though the change's new side does not list it. */
export async function mayBeUnseen(
  { head, isDiffOnly, uncopied = [] }: Snapshot,
  paths: string[],
): Promise<boolean> {
  if (isDiffOnly || paths.some((path) => path.startsWith('../'))) return true;
  const opaque = [...(await head.links()), ...uncopied.map(({ path }) => path)];
  if (paths.some((path) => opaque.some((one) => `${path}/`.startsWith(`${one}/`)))) return true;

  const [first = ''] = paths;
  return paths.some(await remember(knownRules(head), posix.dirname(first), () => rulesAbove(first, head)));
}

async function rulesAbove(file: string, head: Tree): Promise<MayBeIgnored> {
  const globs: string[] = [];
  for (const folder of foldersAbove(file).reverse())
    for (const line of splitLines((await head.read(posix.join(folder, '.gitignore'))) ?? ''))
      if (/^[^#\s]/.test(line) && !ALL_COMPILED.test(line)) globs.push(globUnder(folder, line));
  const isIgnored = globMatcher(globs);
  const mayFill = (folder: string): boolean =>
    isIgnored(`${folder}file`) ||
    globs.some(
      (glob) => glob.startsWith(folder) || glob.startsWith(`/${folder}`) || GENERATED_SOURCES.test(glob),
    );
  return (path) => (path.endsWith('/') ? mayFill(path) : isIgnored(path));
}
