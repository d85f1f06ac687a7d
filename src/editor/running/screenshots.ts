import { readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Review } from '../../report/review';
import { pathInRepository } from '../paths';

const MAX_BYTES = 8 * 1024 * 1024;
const PNG_SIGNATURE = '89504e470d0a1a0a';

/** An audit file may come from anyone, so it can name only a PNG inside its own folder. */
export function screenshotPath(file: string | undefined, jsonPath: string | undefined): string | undefined {
  return jsonPath && file?.endsWith('.png') ? pathInRepository(dirname(jsonPath), file) : undefined;
}

export function readScreenshots({ runtime }: Review, jsonPath?: string): Promise<(string | null)[]> {
  const files = runtime?.screenshots.map(({ file }) => screenshotPath(file, jsonPath)) ?? [];
  return Promise.all(files.map((path) => dataUrlOf(path).catch(() => null)));
}

async function dataUrlOf(path: string | undefined): Promise<string | null> {
  if (!path || (await stat(path)).size > MAX_BYTES) return null;
  const bytes = await readFile(path);
  return bytes.toString('hex', 0, 8) === PNG_SIGNATURE
    ? `data:image/png;base64,${bytes.toString('base64')}`
    : null;
}
