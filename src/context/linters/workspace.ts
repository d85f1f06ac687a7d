import { dirname, join, relative, resolve, sep } from 'node:path';
import { chunks } from '../../base/collections';
import { readText } from '../../base/files';
import type { Tree } from '../../change/tree';

const FILES_OPEN_AT_ONCE = 200;

/** The working tree, where tools and configs are, beside the reviewed text, which may differ from it. */
export class Workspace {
  constructor(
    readonly root: string,
    readonly head: Tree,
  ) {}

  fullPath(file: string): string {
    return join(this.root, file);
  }

  /** The repository's name for a path that a tool printed while in a folder. */
  fileAt(folder: string, path: string): string {
    return relative(this.root, resolve(folder, path)).split(sep).join('/');
  }

  /** A folder and those above it, up to the root. */
  upFrom(folder: string): string[] {
    return folder.length > this.root.length ? [folder, ...this.upFrom(dirname(folder))] : [this.root];
  }

  async reviewedText(file: string): Promise<string> {
    return (await this.head.read(file)) ?? '';
  }

  /** Which of these reviewed files the working tree has edited or lost. Line ends do not count. */
  async drift(files: string[]): Promise<{ edited: string[]; missing: string[] }> {
    const drift = { edited: [] as string[], missing: [] as string[] };
    for (const batch of chunks(files, FILES_OPEN_AT_ONCE)) {
      const [reviewed, onDisk] = await Promise.all([
        Promise.all(batch.map((file) => this.head.read(file))),
        Promise.all(batch.map((file) => readText(this.fullPath(file)))),
      ]);
      batch.forEach((file, i) => {
        const [wanted, found] = [reviewed[i], onDisk[i]].map((text) => text?.replaceAll('\r\n', '\n'));
        if (wanted !== undefined && wanted !== found)
          drift[found === undefined ? 'missing' : 'edited'].push(file);
      });
    }
    return drift;
  }
}
