import { legacyEncodings } from './legacy-encoding';

/** A file's text whatever its encoding, without a byte order mark. Undefined for a binary file. */
export function decodeText(bytes: Buffer): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder('utf-16le').decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder('utf-16be').decode(bytes);
  const head = bytes.subarray(0, 8000);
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

function decodeStrictly(bytes: Buffer, encoding: string): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
