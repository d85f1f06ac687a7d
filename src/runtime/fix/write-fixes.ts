import { lstat, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { decodeText } from '../../base/decode';
import { legacyEncodings } from '../../base/legacy-encoding';
import { isWithin } from '../../base/locations';
import { fixedText, type FileFix } from './edits';

/** Makes every fix in the working tree, or none. Returns the files that the fixes no longer fit. Nothing is staged. */
export async function writeFixes(root: string, fixes: FileFix[]): Promise<string[]> {
  const files = await Promise.all(
    fixes.map(async (fix) => ({ path: fix.path, bytes: await fixedBytes(root, fix) })),
  );
  const misfits = files.filter(({ bytes }) => !bytes).map(({ path }) => path);
  if (misfits.length === 0)
    for (const { path, bytes = '' } of files) await writeFile(join(root, path), bytes);
  return misfits;
}

async function fixedBytes(root: string, fix: FileFix): Promise<Buffer | undefined> {
  const file = join(root, fix.path);
  if (!(await isWithin([root], file)) || !(await lstat(file)).isFile()) return undefined;
  // Opened for writing too, so that a read-only file is a misfit before any other is edited.
  const bytes = await readFile(file, { flag: 'r+' }).catch(() => undefined);
  if (!bytes) return undefined;
  const present = decodeText(bytes);
  const fixed = present === undefined ? undefined : fixedText(fix, present);
  if (present === undefined || fixed === undefined) return undefined;

  // The file's encoding is whichever gives its bytes back, and the fix must be writable in it too.
  const { default: iconv } = await import('iconv-lite');
  const encodings = ['utf8', 'utf16le', 'utf16be', ...legacyEncodings(bytes), 'latin1'].filter((name) =>
    iconv.encodingExists(name),
  );
  for (const encoding of encodings) {
    for (const addBOM of [false, true]) {
      if (!iconv.encode(present, encoding, { addBOM }).equals(bytes)) continue;
      const encoded = iconv.encode(fixed, encoding, { addBOM });
      return iconv.decode(encoded, encoding) === fixed ? encoded : undefined;
    }
  }
  return undefined;
}
