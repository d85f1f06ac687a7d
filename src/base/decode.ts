import { legacyEncodings } from './legacy-encoding';

/** A file's text whatever its encoding, without a byte order mark. Undefined for a binary file. */
export function decodeText(bytes: Buffer): string | undefined {
  const head = bytes.subarray(0, 8000);
  const wide = utf16Of(head);
  if (wide) return new TextDecoder(wide).decode(bytes);
  const zeros = head.includes(0) ? head.filter((byte) => byte === 0).length : 0;
  const utf8 = decodeStrictly(bytes, 'utf-8');
  // One stray NUL must not hide a source file from review.
  if (utf8 !== undefined) return zeros > 1 + head.length / 200 ? undefined : utf8;
  if (zeros > 0) return undefined;
  for (const name of legacyEncodings(bytes)) {
    const text = decodeStrictly(bytes, name);
    if (text !== undefined) return text;
  }
  return bytes.toString('latin1');
}

/** By its byte order mark, or else by reading as nearly all ASCII, as a script that Windows has written does. */
function utf16Of(head: Buffer): string | undefined {
  if (head[0] === 0xff && head[1] === 0xfe) return 'utf-16le';
  if (head[0] === 0xfe && head[1] === 0xff) return 'utf-16be';
  if (head.length < 8 || !head.includes(0)) return undefined;
  return ['utf-16le', 'utf-16be'].find((name) => {
    const text = new TextDecoder(name).decode(head);
    return !text.includes('\0') && 10 * text.replace(/[ -~\s]/g, '').length < text.length;
  });
}

function decodeStrictly(bytes: Buffer, encoding: string): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
