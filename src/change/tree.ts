import type { Blobs } from './blobs';
import type { Git } from './git';

export interface Match {
  path: string;
  line: number;
  text: string;
}

export interface SearchOptions {
  wholeWord?: boolean;
  ignoreCase?: boolean;
}

/** One side of a change. Ignored files, `.git` and the targets of links are not in it, so no reader can reach them. */
export interface Tree {
  paths(): Promise<string[]>;
  /** Undefined for a missing, binary or oversized file. */
  read(path: string): Promise<string | undefined>;
  /** The lines that hold any of the literal texts, by path and line. */
  search(texts: string[], options?: SearchOptions): Promise<Match[]>;
}

export class GitTree implements Tree {
  private listing?: Promise<Map<string, string>>;

  constructor(
    readonly id: string,
    private readonly git: Git,
    private readonly blobs: Blobs,
  ) {}

  async paths(): Promise<string[]> {
    return [...(await this.blobIds()).keys()];
  }

  async read(path: string): Promise<string | undefined> {
    const id = (await this.blobIds()).get(path);
    return id === undefined ? undefined : (await this.blobs.read(id)).text;
  }

  async search(texts: string[], { wholeWord, ignoreCase }: SearchOptions = {}): Promise<Match[]> {
    const input = texts.filter((text) => /^[^\n\0]+$/.test(text)).join('\n');
    const unconfigured = ['--no-color', '--no-column', '--no-textconv', '--no-recurse-submodules'];
    const flags = [...(wholeWord ? ['-w'] : []), ...(ignoreCase ? ['-i'] : [])];
    const args = ['grep', '-z', '-n', '-I', '-F', ...unconfigured, ...flags, '-f', '-', this.id];
    const output = (await this.git.bytes(args, { input, allowExit: [1] })).toString();
    return [...output.matchAll(/\w+:([^\0]+)\0(\d+)\0([^\n]*)\n/gy)].map(
      ([, path = '', line, text = '']) => ({
        path,
        line: Number(line),
        text: text.trimEnd(),
      }),
    );
  }

  /** Regular files only: links and submodules have no text to read. */
  private blobIds(): Promise<Map<string, string>> {
    return (this.listing ??= this.git
      .fields(['ls-tree', '-r', '-z', '--full-tree', this.id])
      .then((entries) => {
        const files = entries
          .map((entry) => /^100\d+ blob (\w+)\t(.*)$/s.exec(entry))
          .filter((file) => file !== null);
        return new Map(files.map(([, id = '', path = '']) => [path, id]));
      }));
  }
}
