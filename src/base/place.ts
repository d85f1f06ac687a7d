/** Lines of a file, counted from 1, both ends included. The path is from the repository root, or empty for no place. */
export interface Place {
  file: string;
  start: number;
  end: number;
}

export function formatPlace({ file, start, end }: Place): string {
  if (!file) return '';
  return end > start ? `${file}:${start}-${end}` : `${file}:${start}`;
}

/** Reads `path:12` or `path:12-15`. Anything else is taken as a path, at its first line. */
export function parsePlace(fileLine: string): Place {
  const [, file = fileLine, start = '1', end = start] = /^(.*):(\d+)(?:-(\d+))?$/s.exec(fileLine) ?? [];
  return { file, start: Number(start), end: Number(end) };
}

/** Lines from one place to the other: 0 when they share a line, infinite across files. */
export function distance(a: Place, b: Place): number {
  return a.file === b.file ? Math.max(0, a.start - b.end, b.start - a.end) : Infinity;
}

export function linesAt(lines: string[], { start, end }: Omit<Place, 'file'>): string[] {
  return lines.slice(start - 1, end);
}
