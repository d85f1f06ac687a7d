import type { Blobs } from './blobs';
import { ifRefused, type Git } from './git';

export interface Match {
  path: string;
  line: number;
  text: string;
}

export interface SearchOptions {
  /** For texts that start and end with a letter, digit or underscore. */
  wholeWord?: boolean;
}

/** One side of a change. Ignored files, `.git` and the targets of links are not in it, so no reader can reach them. */
export interface Tree {
  paths(): Promise<string[]>;
  /** Undefined for a missing, binary or oversized file. */
  read(path: string): Promise<string | undefined>;
  /** The lines that hold any of the literal texts, by path and line. */
  search(texts: string[], options?: SearchOptions): Promise<Match[]>;
}

/** Git must unpack a file to learn that it is binary, and these can be most of a repository's bytes. */
const NEVER_SEARCHED =
  '*.png *.jpg *.jpeg *.gif *.webp *.ico *.svg *.pdf *.woff *.woff2 *.ttf *.otf *.mp4 *.zip *.jar *.wasm *.map *.min.js *.lock *-lock.json *-lock.yaml'.split(
    ' ',
  );

export class GitTree implements Tree {
  private rows?: Promise<string[]>;
  private listing?: Promise<Map<string, string>>;

  constructor(
    readonly id: string,
    private readonly git: Git,
    private readonly blobs: Blobs,
    /** The part of the tree that can be searched without a download. */
    private readonly searchable = (): Promise<string> => Promise.resolve(id),
  ) {}

  async paths(): Promise<string[]> {
    return [...(await this.blobIds()).keys()];
  }

  async read(path: string): Promise<string | undefined> {
    const id = (await this.blobIds()).get(path);
    return id === undefined ? undefined : (await this.blobs.read(id)).text;
  }

  async search(texts: string[], { wholeWord }: SearchOptions = {}): Promise<Match[]> {
    const literals = texts.filter((text) => /^[^\n\0]+$/.test(text));
    const git = this.git.with({ env: { GIT_LITERAL_PATHSPECS: '0' } });
    const unsearched = NEVER_SEARCHED.map((glob) => `:(exclude)${glob}`);
    const grep = async (syntax: string[], input: string): Promise<string> => {
      const unconfigured = ['--no-color', '--no-column', '--no-textconv', '--no-recurse-submodules'];
      const args = [
        'grep',
        '-z',
        '-n',
        '-I',
        ...unconfigured,
        ...syntax,
        '-f',
        '-',
        await this.searchable(),
        '--',
        ...unsearched,
      ];
      return (await git.bytes(args, { input, allowExit: [1] })).toString();
    };
    // Git tries a list of fixed strings one by one, ten times slower than one pattern. Not every git has -P.
    const anyOf = literals.map((text) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')).join('|');
    const output =
      (await grep(['-P'], wholeWord && anyOf ? `\\b(?:${anyOf})\\b` : anyOf).catch(ifRefused)) ??
      (await grep(wholeWord ? ['-E', '-w'] : ['-E'], anyOf));
    return [...output.matchAll(/\w+:([^\0]+)\0(\d+)\0([^\n]*)\n/gy)].map(
      ([, path = '', line, text = '']) => ({
        path,
        line: Number(line),
        text: text.trimEnd(),
      }),
    );
  }

  /** Symbolic links and submodules, which have no text to read. */
  async links(): Promise<string[]> {
    return (await this.entries()).flatMap((entry) => /^1[26]0000 \w+ \w+\t(.*)$/s.exec(entry)?.[1] ?? []);
  }

  private entries(): Promise<string[]> {
    return (this.rows ??= this.git.fields(['ls-tree', '-r', '-z', '--full-tree', this.id]));
  }

  private blobIds(): Promise<Map<string, string>> {
    return (this.listing ??= this.entries().then((entries) => {
      const files = entries
        .map((entry) => /^100\d+ blob (\w+)\t(.*)$/s.exec(entry))
        .filter((file) => file !== null);
      return new Map(files.map(([, id = '', path = '']) => [path, id]));
    }));
  }
}
