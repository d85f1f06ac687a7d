import '../base/zod';
import { mkdir, readFile, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { writeAtomically } from '../base/files';

const MAX_AGE_MS = 14 * 24 * 3600 * 1000;
const MAX_BYTES = 50 * 1024 * 1024;

const entrySchema = z.object({
  /** What the model looked up. The reply holds only while each lookup gives the same result. */
  lookups: z.array(z.object({ name: z.string(), input: z.unknown(), resultHash: z.string() })),
  output: z.looseObject({}),
  /** What the report must say of how it was answered. */
  notes: z.array(z.string()).default([]),
});
export type CacheEntry = z.infer<typeof entrySchema>;

/** Replies on disk. The cache only saves money, so trouble with it is a miss and never an error. */
export class ReplyCache {
  private readonly folder: string;

  constructor(cacheDir: string) {
    this.folder = join(cacheDir, 'replies');
  }

  async get(key: string): Promise<CacheEntry | undefined> {
    try {
      const path = this.pathOf(key);
      if (Date.now() - (await stat(path)).mtimeMs > MAX_AGE_MS) return undefined;
      return entrySchema.parse(JSON.parse(await readFile(path, 'utf8')));
    } catch {
      return undefined;
    }
  }

  async set(key: string, entry: CacheEntry): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 })
      .then(() => writeAtomically(this.pathOf(key), JSON.stringify(entry)))
      .catch(() => undefined);
  }

  /** Removes what is too old, then the oldest of what is too much. */
  async prune(): Promise<void> {
    try {
      const paths = (await readdir(this.folder)).map((name) => join(this.folder, name));
      const files = await Promise.all(paths.map(async (path) => ({ path, ...(await stat(path)) })));
      let bytes = 0;
      for (const { path, size, mtimeMs } of files.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
        bytes += size;
        if (bytes > MAX_BYTES || Date.now() - mtimeMs > MAX_AGE_MS) await rm(path, { force: true });
      }
    } catch {
      // Another review is pruning too, or nothing is cached yet.
    }
  }

  private pathOf(key: string): string {
    return join(this.folder, `${key}.json`);
  }
}
