import { copyFile, lstat, mkdir, mkdtemp, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { unique } from '../base/collections';
import { reviewError } from '../base/errors';
import { errorCode } from '../base/files';
import type { Git } from './git';
import { MAX_CHANGED_FILES, MAX_FILE_BYTES } from './limits';
import type { Repository } from './repository';

/** A changed path of the working tree that was not copied into the snapshot. */
export interface Uncopied {
  path: string;
  why: 'oversized' | 'nested_repository';
}

/**
 * A temporary git object folder that borrows the repository's objects. The index and the working tree are
 * frozen into trees here, so later edits do not reach a review and nothing is written to the repository.
 */
export class ObjectStore {
  readonly git: Git;
  private indexes = 0;

  private constructor(
    private readonly repository: Repository,
    private readonly folder: string,
  ) {
    this.git = repository.git.with({
      env: { GIT_OBJECT_DIRECTORY: join(folder, 'objects') },
      config: {
        'core.hooksPath': join(folder, 'no-hooks'),
        'core.splitIndex': 'false',
        'core.safecrlf': 'false',
        'core.looseCompression': '0',
      },
    });
  }

  static async open(repository: Repository): Promise<ObjectStore> {
    const folder = await mkdtemp(join(tmpdir(), 'review-deep-'));
    await mkdir(join(folder, 'objects', 'info'), { recursive: true });
    await writeFile(join(folder, 'objects', 'info', 'alternates'), `${repository.objectsDir}\n`);
    return new ObjectStore(repository, folder);
  }

  /** Git with an index of its own, holding the given tree or nothing. */
  async indexOf(tree?: string): Promise<Git> {
    const { git } = this.newIndex();
    if (tree) await git.text(['read-tree', tree]);
    return git;
  }

  async commitTree(commit: string | null): Promise<string> {
    return commit ? this.git.text(['rev-parse', `${commit}^{tree}`]) : writeTree(await this.indexOf());
  }

  async indexTree(): Promise<string> {
    return writeTree(await this.copyOfIndex());
  }

  /** Untracked files included, ignored ones not. */
  async workingTree(): Promise<{ tree: string; uncopied: Uncopied[] }> {
    const git = await this.copyOfIndex();
    const [listing] = await Promise.all([
      git.bytes(['ls-files', '-z', '--modified', '--others', '--exclude-standard']),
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
    const input = Buffer.concat(dirty.flatMap(({ name, why }) => (why ? [] : [name, Buffer.of(0)])));
    await git.bytes(['update-index', '--verbose', '--add', '--remove', '--replace', '-z', '--stdin'], {
      input,
    });
    const uncopied = dirty.flatMap(({ name, why }) =>
      why ? [{ path: name.toString().replace(/\/$/, ''), why }] : [],
    );
    return { tree: await writeTree(git), uncopied };
  }

  async dispose(): Promise<void> {
    await rm(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  private async inspect(name: Buffer): Promise<{ name: Buffer; isLink?: boolean; why?: Uncopied['why'] }> {
    if (name.toString().endsWith('/')) return { name, why: 'nested_repository' };
    const file = await lstat(Buffer.concat([Buffer.from(`${this.repository.root}/`), name])).catch(
      () => undefined,
    );
    return {
      name,
      isLink: file?.isSymbolicLink(),
      why: file && file.size > MAX_FILE_BYTES ? 'oversized' : undefined,
    };
  }

  private newIndex(): { git: Git; file: string } {
    const file = join(this.folder, `index-${++this.indexes}`);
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
