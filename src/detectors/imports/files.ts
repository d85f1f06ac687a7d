import { posix } from 'node:path';
import { minBy, unique } from '../../base/collections';
import type { Destination } from '../../languages/language';
import type { Project } from '../../languages/project';

/** Those of an import's files and folders that exist. */
export function present({ paths }: Destination, project: Project): string[] {
  return unique(paths).filter((path) =>
    path.endsWith('/') ? project.hasFolder(path.slice(0, -1)) : project.paths.has(path),
  );
}

/** A file beside the wanted one whose name differs by a slip: in case, or by a letter or two at one place. */
export function similarTo(wanted: string, project: Project): string | undefined {
  const stemOf = (path: string): string => posix.parse(path).name;
  const slip = (path: string): number => {
    const a = stemOf(wanted).toLowerCase();
    const b = stemOf(path).toLowerCase();
    let front = 0;
    let back = 0;
    while (front < Math.min(a.length, b.length) && a[front] === b[front]) front++;
    while (front + back < Math.min(a.length, b.length) && a.at(-1 - back) === b.at(-1 - back)) back++;
    return front + back < 3 ? Infinity : Math.max(a.length, b.length) - front - back;
  };
  const peers = project.filesIn(posix.dirname(wanted)).filter((path) => stemOf(path) !== stemOf(wanted));
  const nearest = minBy(peers, slip);
  return nearest && slip(nearest) <= 2 ? nearest : undefined;
}
