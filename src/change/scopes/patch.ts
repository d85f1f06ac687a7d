import pLimit from 'p-limit';
import { unique } from '../../base/collections';
import { reviewError } from '../../base/errors';
import type { LeftOut } from '../change';
import { ifRefused } from '../git';
import { excluded } from '../left-out';
import { MAX_CHANGED_FILES } from '../limits';
import { writeTree, type ObjectStore } from '../object-store';
import type { Comparison } from '../scope';
import { readPatch, type Patch, type PatchedFile } from './patch-text';

type Trees = Pick<Comparison, 'baseTree' | 'headTree' | 'limitations' | 'isDiffOnly'>;

/** Stands for each line that a patch does not show, so that line numbers hold. */
const UNKNOWN_LINE = '⋯';
const EXECUTABLE = '100755';
const MAX_LINE_NUMBER = 500_000;

/** Against the checkout where the patch fits it, whether or not it is applied already; else the patch alone. */
export async function patchChanges(
  { name, text }: { name: string; text: string },
  store: ObjectStore,
): Promise<Comparison> {
  const patch = readPatch(name, text);
  const { head } = store.repository;
  const [committed, { tree: working }] = await Promise.all([store.commitTree(head), store.workingTree()]);
  const trees =
    (await unapplied(patch, working, store)) ??
    (await applied(patch, working, store)) ??
    (await applied(patch, committed, store)) ??
    (await patchAlone(patch, name, store, 'The patch does not fit this checkout'));
  const intent = { text: patch.message, source: 'commits' as const };
  return {
    ...trees,
    label: `changes in ${name}`,
    baseCommit: head,
    headCommit: null,
    uncopied: binariesOf(patch),
    intent,
  };
}

export function binariesOf({ binaries }: Patch): LeftOut[] {
  return binaries.map((path) => excluded(path, 'binary'));
}

async function applied(patch: Patch, baseTree: string, store: ObjectStore): Promise<Trees | undefined> {
  const headTree = await apply(patch, baseTree, store, 'forward');
  return headTree ? { baseTree, headTree } : undefined;
}

/** For a tree that already holds the patch. */
export async function unapplied(
  patch: Patch,
  headTree: string,
  store: ObjectStore,
): Promise<Trees | undefined> {
  const baseTree = await apply(patch, headTree, store, 'reverse');
  return baseTree ? { baseTree, headTree } : undefined;
}

async function apply(
  { text, strip, files }: Patch,
  tree: string,
  store: ObjectStore,
  direction: 'forward' | 'reverse',
): Promise<string | undefined> {
  const edits = files.filter(({ path, oldPath }) => path && oldPath).flatMap(({ hunks }) => hunks);
  const marks = new Set(edits.flatMap(({ lines }) => lines.map((line) => line.charAt(0))));
  const lacksContext = edits.length > 0 && !marks.has(' ');
  // Hunks that show no line of the tree would fit any tree.
  if (lacksContext && !marks.has(direction === 'forward' ? '-' : '+')) return undefined;

  const args = ['apply', '--cached', '--ignore-whitespace', '--whitespace=nowarn', `-p${strip}`];
  if (direction === 'reverse') args.push('--reverse');
  if (lacksContext) args.push('--unidiff-zero');
  // Git does not overlook the spaces that a copy from a terminal adds to lines.
  const unpadded = text.replace(/^.+$/gm, (line) => line.trimEnd() || ' ');
  const patched = new Set(files.flatMap(({ path, oldPath }) => [path, oldPath]));
  await store.download([tree], (path) => patched.has(path));
  const git = await store.indexOf(tree);
  for (const input of unique([text, unpadded])) {
    try {
      await git.text([...args, '-'], { input });
      return await writeTree(git);
    } catch (error) {
      ifRefused(error);
    }
  }
  return undefined;
}

/** Two trees that hold only what the patch shows. */
export async function patchAlone(
  { files }: Patch,
  name: string,
  store: ObjectStore,
  why: string,
): Promise<Trees> {
  if (files.length > MAX_CHANGED_FILES)
    throw reviewError(
      'too_large',
      `${files.length} files, over the limit of ${MAX_CHANGED_FILES}`,
      'split the patch',
    );
  const paths = files.flatMap(({ path }) => path ?? []);
  const repeated = paths.find((path, index) => paths.indexOf(path) < index);
  if (repeated)
    throw reviewError(
      'bad_file',
      name,
      `it changes ${repeated} more than once and does not fit this checkout`,
      'Apply it to a branch, and review that.',
    );

  const limit = pLimit(8);
  const treeOf = async (side: 'old' | 'new'): Promise<string> => {
    const entries = await limit.map(files, async (file) => {
      const path = side === 'old' ? file.oldPath : file.path;
      const mode = file[`${side}Mode`] === EXECUTABLE ? EXECUTABLE : undefined;
      return path === undefined ? [] : [[path, await store.addFile(sideOf(file, side, name), mode)] as const];
    });
    return store.treeWith(undefined, new Map(entries.flat()));
  };
  const [baseTree, headTree] = await Promise.all([treeOf('old'), treeOf('new')]);
  return {
    baseTree,
    headTree,
    isDiffOnly: true,
    limitations: [`${why}, so it was reviewed from its diff alone, without the surrounding code.`],
  };
}

function sideOf({ hunks, path, oldPath }: PatchedFile, side: 'old' | 'new', name: string): string {
  const lines: string[] = [];
  for (const hunk of hunks) {
    const start = hunk[`${side}Start`];
    if (start > MAX_LINE_NUMBER)
      throw reviewError(
        'bad_file',
        name,
        `a hunk starts at line ${start}`,
        'Review a patch of smaller files.',
      );
    while (lines.length < start - 1) lines.push(UNKNOWN_LINE);
    for (const line of hunk.lines)
      if (line.startsWith(' ') || line.startsWith(side === 'old' ? '-' : '+')) lines.push(line.slice(1));
  }
  // With no hunks, the same text on both sides lets git see a pure rename.
  return `${hunks.length > 0 ? lines.join('\n') : `${UNKNOWN_LINE} ${oldPath ?? path}`}\n`;
}
