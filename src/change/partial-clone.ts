import { unique } from '../base/collections';
import { ReviewError } from '../base/errors';
import type { Git } from './git';

const DOWNLOAD_TIMEOUT_MS = 2 * 60_000;

/** Keeps git from fetching an object that it misses. The second is for a git that does not know the first. */
export const OFFLINE = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };

/** The contents that a partial clone lacks. Left to itself, git downloads them one by one, and fails when offline. */
export class PartialClone {
  private isOffline = false;

  constructor(
    private readonly remote: string,
    /** Writes to the repository, so that nothing is downloaded twice. */
    private readonly online: Git,
    private readonly offline: Git,
  ) {}

  /** The ids of a tree's files that are not here. */
  async absentFrom(tree: string): Promise<Set<string>> {
    const listing = await this.offline.text(['rev-list', '--objects', '--missing=print', tree]);
    return new Set([...listing.matchAll(/^\?(\w+)$/gm)].map(([, id = '']) => id));
  }

  /** Those of the objects that are here. */
  async present(ids: string[]): Promise<Set<string>> {
    const listing = await this.offline.text(
      ['rev-list', '--objects', '--missing=allow-any', '--ignore-missing', '--stdin'],
      { input: asLines(ids) },
    );
    return new Set(listing.match(/^\w+/gm));
  }

  /** Downloads what is absent in one request, if it can, and returns those that are then here. */
  async obtain(ids: string[]): Promise<Set<string>> {
    const present = await this.present(ids);
    const absent = ids.filter((id) => !present.has(id));
    if (absent.length === 0 || this.isOffline || process.env.GIT_NO_LAZY_FETCH === '1') return present;
    const quietly = ['--no-tags', '--no-write-fetch-head', '--no-auto-gc', '--recurse-submodules=no'];
    await this.online
      .with({ config: { 'fetch.negotiationAlgorithm': 'noop' } })
      .text(['fetch', ...quietly, '--filter=blob:none', '--stdin', '--', this.remote], {
        input: asLines(absent),
        timeoutMs: DOWNLOAD_TIMEOUT_MS,
      })
      .catch((error: unknown) => {
        if (!(error instanceof ReviewError)) throw error;
        this.isOffline = true;
      });
    return this.present(ids);
  }
}

export function asLines(ids: string[]): string {
  return unique(ids)
    .map((id) => `${id}\n`)
    .join('');
}
