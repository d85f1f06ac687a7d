import { copyFile, lstat, mkdir, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { chunks, remember, unique } from '../base/collections';
import { reviewError } from '../base/errors';
import { errorCode } from '../base/files';
import type { LeftOut } from './change';
import type { Git } from './git';
import { excluded, oversized } from './left-out';
import { MAX_CHANGED_FILES, MAX_FILE_BYTES } from './limits';
import { OFFLINE, PartialClone } from './partial-clone';
import type { Repository } from './repository';
import { editedSubmodules, SUBMODULE } from './submodules';

/**
 * A temporary git object folder that borrows the repository's objects. The index and the working tree are
 * frozen into trees here, so later edits do not reach a review and nothing is written to the repository.
 */
export class ObjectStore {
  readonly git: Git;
  readonly partialClone?: PartialClone;
  private readonly commitTrees = new Map<string | null, Promise<string>>();
  private readonly downloadedParts = new Map<string, Promise<string>>();
  private readonly comparisons = new Map<string, Promise<string[]>>();
  private files = 0;

  private constructor(
    readonly repository: Repository,
    private readonly folder: string,
  ) {
    const { git, promisor, head, headTree } = repository;
    if (headTree) this.commitTrees.set(head, Promise.resolve(headTree));
    this.git = git.with({
      env: { GIT_OBJECT_DIRECTORY: join(folder, 'objects'), ...(promisor && OFFLINE) },
      config: {
        'core.hooksPath': join(folder, 'no-hooks'),
        'core.splitIndex': 'false',
        // To make an index sparse, git wants the content of every file.
        'index.sparse': 'false',
        'core.safecrlf': 'false',
        'core.looseCompression': '0',
      },
    });
    if (promisor) this.partialClone = new PartialClone(promisor, git, this.git);
  }

  /** In an empty folder, which the caller removes. */
  static async open(repository: Repository, folder: string): Promise<ObjectStore> {
    await mkdir(join(folder, 'objects', 'info'), { recursive: true });
    await writeFile(join(folder, 'objects', 'info', 'alternates'), `${repository.objectsDir}\n`);
    return new ObjectStore(repository, folder);
  }

  /** Git with an index of its own, holding the given tree or nothing. */
  async indexOf(tree?: string): Promise<Git> {
    const { git } = this.newIndex();
    if (tree && this.partialClone) {
      // Some versions of read-tree ask for the content of every file.
      const input = await git.bytes(['ls-tree', '-r', '-z', '--full-tree', tree]);
      await git.text(['update-index', '-z', '--index-info'], { input });
    } else if (tree) await git.text(['read-tree', tree]);
    return git;
  }

  async commitTree(commit: string | null): Promise<string> {
    return remember(this.commitTrees, commit, async () =>
      // The repository's git, since a treeless clone may have to download it.
      commit ? this.repository.git.text(['rev-parse', `${commit}^{tree}`]) : writeTree(await this.indexOf()),
    );
  }

  async indexTree(): Promise<string> {
    return writeTree(await this.copyOfIndex());
  }

  /** Untracked files included, ignored ones not. With `only`, other paths are as in the index. */
  async workingTree(only: string[] = []): Promise<{ tree: string; uncopied: LeftOut[] }> {
    const git = await this.copyOfIndex();
    const [listing, submodules] = await Promise.all([
      git.bytes(['ls-files', '-z', '--modified', '--others', '--exclude-standard', '--', ...only]),
      editedSubmodules(git, only),
      refuseConflicts(git),
    ]);
    // latin1 keeps each byte of a name, valid UTF-8 or not. Sorted, a file goes before the folder that replaced it.
    const names = unique(listing.toString('latin1').split('\0').slice(0, -1)).sort();
    if (names.length > MAX_CHANGED_FILES) {
      throw reviewError(
        'too_large',
        `${names.length} changed or untracked files, over the limit of ${MAX_CHANGED_FILES}`,
        'add build output to .gitignore',
      );
    }
    const listed = await Promise.all(names.map((name) => this.inspect(Buffer.from(name, 'latin1'))));
    // Git refuses a path behind a link. Adding the link removes the folder that it replaced.
    const links = listed.filter(({ isLink }) => isLink).map(({ name }) => `${name.toString()}/`);
    const dirty = listed.filter(({ name }) => !links.some((link) => name.toString().startsWith(link)));
    const input = Buffer.concat(dirty.flatMap(({ name, leftOut }) => (leftOut ? [] : [name, Buffer.of(0)])));
    await git.bytes(['update-index', '--verbose', '--add', '--remove', '--replace', '-z', '--stdin'], {
      input,
    });
    const uncopied = [...dirty.flatMap(({ leftOut }) => leftOut ?? []), ...submodules];
    return { tree: await writeTree(git), uncopied };
  }

  async editedSubmodules(): Promise<LeftOut[]> {
    return editedSubmodules(await this.copyOfIndex());
  }

  /** The tree without the files whose content a partial clone lacks. */
  async downloadedPart(tree: string): Promise<string> {
    return remember(this.downloadedParts, tree, async () => {
      const absent = await this.partialClone?.absentFrom(tree);
      if (!absent?.size) return tree;
      const here = [...(await this.entriesOf(tree))].filter(([, entry]) => !absent.has(idOf(entry)));
      return this.treeWith(undefined, new Map(here));
    });
  }

  /** Has a partial clone download these files of each tree. Returns the paths that it still lacks. */
  async download(trees: string[], isWanted: (path: string) => boolean): Promise<string[]> {
    if (!this.partialClone) return [];
    const listings = await Promise.all(trees.map((tree) => this.entriesOf(tree)));
    const wanted = listings
      .flatMap((listing) => [...listing])
      .filter(([path, entry]) => isWanted(path) && !entry.startsWith(SUBMODULE));
    const present = await this.partialClone.obtain(wanted.map(([, entry]) => idOf(entry)));
    return unique(wanted.filter(([, entry]) => !present.has(idOf(entry))).map(([path]) => path));
  }

  /** A tree's files, each as `<mode> <id>`. */
  async entriesOf(tree: string): Promise<Map<string, string>> {
    const rows = await this.git.fields(['ls-tree', '-r', '-z', '--full-tree', tree]);
    const entries = rows.map((row) => /^(\d+) \w+ (\w+)\t(.*)$/s.exec(row) ?? []);
    return new Map(entries.map(([, mode, id, path = '']) => [path, `${mode} ${id}`]));
  }

  /** The entries of the second tree that differ from the first. Null is a deletion. */
  async differences(from: string, to: string): Promise<Map<string, string | null>> {
    // Several stages compare the same two trees.
    const fields = await remember(this.comparisons, `${from} ${to}`, () =>
      this.git.fields(['diff-tree', '-r', '-z', '--no-renames', '--no-abbrev', from, to]),
    );
    return new Map(
      chunks(fields, 2).map(([header = '', path = '']) => {
        const [, mode, , id, status] = header.split(' ');
        return [path, status === 'D' ? null : `${mode} ${id}`];
      }),
    );
  }

  /** A tree with some entries replaced. Null deletes. */
  async treeWith(tree: string | undefined, entries: Map<string, string | null>): Promise<string> {
    const git = await this.indexOf(tree);
    const deletion = `0 ${'0'.repeat(tree?.length ?? 0)}`;
    const input = [...entries].map(([path, entry]) => `${entry ?? deletion}\t${path}\0`).join('');
    await git.text(['update-index', '-z', '--index-info'], { input });
    return writeTree(git);
  }

  /** Stores a text, and returns its entry. */
  async addFile(text: string | Buffer, mode = '100644'): Promise<string> {
    // Git cannot be given an empty input, so it reads an empty file.
    const [source, input] = text.length > 0 ? ['--stdin', text] : [await this.scratchFile('')];
    return `${mode} ${await this.git.text(['hash-object', '-w', '--no-filters', source], { input })}`;
  }

  /** The path of a new file with this content, which lasts as long as the store. */
  async scratchFile(content: string | Buffer): Promise<string> {
    const file = join(this.folder, `file-${++this.files}`);
    await writeFile(file, content);
    return file;
  }

  private async inspect(name: Buffer): Promise<{ name: Buffer; isLink?: boolean; leftOut?: LeftOut }> {
    if (name.toString().endsWith('/'))
      return { name, leftOut: excluded(name.toString().slice(0, -1), 'a nested repository') };
    const file = await lstat(Buffer.concat([Buffer.from(`${this.repository.root}/`), name])).catch(
      () => undefined,
    );
    return {
      name,
      isLink: file?.isSymbolicLink(),
      leftOut: file && file.size > MAX_FILE_BYTES ? oversized(name.toString()) : undefined,
    };
  }

  private newIndex(): { git: Git; file: string } {
    const file = join(this.folder, `index-${++this.files}`);
    return { git: this.git.with({ env: { GIT_INDEX_FILE: file } }), file };
  }

  private async copyOfIndex(): Promise<Git> {
    const { git, file } = this.newIndex();
    try {
      const { atime, mtimeMs } = await stat(this.repository.indexFile);
      await copyFile(this.repository.indexFile, file);
      // Git rereads only files as new as the index, so a fresh timestamp would hide a recent edit.
      await utimes(file, atime, Math.floor(mtimeMs / 1000));
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw error;
    }
    return git;
  }
}

/** The object id in an entry. */
export function idOf(entry: string): string {
  return entry.slice(entry.indexOf(' ') + 1);
}

export async function writeTree(git: Git): Promise<string> {
  try {
    return await git.text(['write-tree', '--missing-ok']);
  } catch (error) {
    await refuseConflicts(git);
    throw error;
  }
}

async function refuseConflicts(git: Git): Promise<void> {
  const entries = await git.fields(['ls-files', '-z', '--unmerged']);
  const paths = unique(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)));
  if (paths.length > 0) throw reviewError('merge_conflicts', paths);
}
