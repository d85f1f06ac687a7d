import type { LeftOut } from './change';
import { isMinified, isSource } from './file-kinds';
import { MAX_FILE_BYTES, MEGABYTE } from './limits';

export function excluded(path: string, reason: string): LeftOut {
  return { path, status: 'excluded', reason };
}

/** Too large to read. For source, that is a gap. */
export function oversized(path: string): LeftOut {
  const reason = `larger than ${MAX_FILE_BYTES / MEGABYTE} MB`;
  return isSource(path) && !isMinified(path)
    ? { path, status: 'unreviewed', reason }
    : excluded(path, `binary or data, ${reason}`);
}
