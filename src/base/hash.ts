import { createHash } from 'node:crypto';

/** SHA-256 of any JSON values, in hex. */
export function hashOf(...values: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(values)).digest('hex');
}
