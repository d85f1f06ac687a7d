import picomatch from 'picomatch';
import { remember } from './collections';

/** A glob of a folder's own file, as it reads from the repository's root. */
export function globUnder(folder: string, glob: string): string {
  if (folder === '.') return glob;
  const [, negated = '', body = ''] = /^(!(?!\())?(.*)$/s.exec(glob.trim()) ?? [];
  const rooted = /\/./.test(body) ? body.replace(/^\.?\//, '') : `**/${body}`;
  return `${negated}${folder.replace(/[*?[\]{}()!+@|]/g, '\\$&')}/${rooted}`;
}

/**
 * Tests files as .gitignore does: a glob with no slash matches at any depth, `!` takes a match back, the last match
 * wins, and a folder takes all in it along. Braces, extglobs and `./` work too.
 */
export function globMatcher(globs: string[], { ignoreCase = false } = {}): (path: string) => boolean {
  const rules = globs.flatMap((glob) => {
    // `!(` opens an extglob.
    const [, negated, body = '', foldersOnly] = /^(!(?!\())?(.*?)(\/)?$/s.exec(glob.trim()) ?? [];
    const rooted = body.includes('/') ? body.replace(/^\.?\//, '') : `**/${body}`;
    if (!body || !rooted) return [];
    // To picomatch, `a/**` is also `a` itself, and then no `!` could reach into it.
    const pattern = rooted.replace(/\/\*\*(?=$|[,}])/g, '/**/*');
    const matches = picomatch(pattern, { dot: true, nocase: ignoreCase, nonegate: true, posix: true });
    return [{ negated, foldersOnly, matches }];
  });
  const folders = new Map<string, boolean>();
  const isMatched = (path: string, isFolder: boolean): boolean => {
    const parent = path.slice(0, Math.max(0, path.lastIndexOf('/')));
    if (parent && remember(folders, parent, () => isMatched(parent, true))) return true;
    const last = rules.findLast(({ foldersOnly, matches }) => (isFolder || !foldersOnly) && matches(path));
    return last !== undefined && !last.negated;
  };
  return (path) => isMatched(path, false);
}
