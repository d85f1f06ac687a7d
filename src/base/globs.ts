import picomatch from 'picomatch';

/** Tests paths as .gitignore does: a glob with no slash matches at any depth, and a folder matches all in it. */
export function globMatcher(globs: string[], { ignoreCase = false } = {}): (path: string) => boolean {
  const patterns = globs.flatMap((glob) => {
    const trimmed = glob.trim().replace(/\/$/, '');
    const rooted = trimmed.includes('/') ? trimmed.replace(/^\.?\//, '') : `**/${trimmed}`;
    return trimmed && rooted ? [rooted, `${rooted}/**`] : [];
  });
  const matches = picomatch(patterns, { dot: true, nocase: ignoreCase, nonegate: true });
  return (path) => matches(path);
}
