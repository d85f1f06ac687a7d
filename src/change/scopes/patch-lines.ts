import { stripVTControlCharacters } from 'node:util';
import { reviewError } from '../../base/errors';

const GIT_HEADER =
  /^(index |(new|deleted) file mode |(old|new) mode |(rename|copy) (from|to) |(dis)?similarity index )/;
const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const BINARY = /^(Binary files .* differ|GIT binary patch)$/;
const SAVE_AGAIN = 'Save the patch again, whole and unwrapped.';

/** Parts a patch's diff from the text around it. Hunks are followed by their line counts, so a mail's text is never taken for code. */
export function separate(name: string, given: string): { diff: string; prose: string; binaries: string[] } {
  const isColoured = given.includes('\x1b[1mdiff ');
  const lineEnd = given.includes('\n') ? /\r{0,2}\n/ : '\r';
  const lines = (isColoured ? stripVTControlCharacters(given) : given).split(lineEnd);
  const [diff, prose, binaries]: [string[], string[], string[]] = [[], [], []];
  const damaged = (index: number, cause: string, remedy = SAVE_AGAIN): Error =>
    reviewError('bad_file', `${name}:${index + 1}`, cause, remedy);

  /** Copies the lines that pass a test, and returns the index after them. */
  const takeWhile = (start: number, test: RegExp, into: string[]): number => {
    let at = start;
    for (; test.test(lines[at] ?? ''); at++) into.push(lines[at]?.trimEnd() ?? '');
    return at;
  };
  const startsFile = (at: number): boolean =>
    Boolean(lines[at]?.startsWith('--- ') && lines[at + 1]?.startsWith('+++ '));

  function takeHunk(start: number): number {
    const [header = '', ...counts] = HUNK_HEADER.exec(lines[start] ?? '') ?? [];
    if (!header) throw damaged(start, 'this hunk header cannot be read');
    let [oldLeft = 0, newLeft = 0] = counts.map((count: string | undefined) => Number(count ?? 1));
    const miscounted = (at: number, how: string): Error =>
      damaged(at, `the hunk from line ${start + 1} has ${how} lines than its header says`);
    diff.push(header);
    let at = start + 1;
    for (; oldLeft > 0 || newLeft > 0; at++) {
      // Editors strip the one space of an empty context line.
      const line = lines[at] === '' ? ' ' : (lines[at] ?? '');
      if (!/^[ +\\-]/.test(line)) throw miscounted(Math.min(at, lines.length - 1), 'fewer');
      if (/^[ -]/.test(line)) oldLeft--;
      if (/^[ +]/.test(line)) newLeft--;
      if (oldLeft < 0 || newLeft < 0) throw miscounted(at, 'other');
      diff.push(line);
    }
    const end = takeWhile(at, /^\\ /, diff);
    // Changed lines past the count would otherwise pass for prose, and go unreviewed. Dashes alone start a signature.
    const next = takeWhile(end, /^ /, []);
    if (/^(\+|-(?!-+\s*$))/.test(lines[next] ?? '') && !startsFile(next)) throw miscounted(next, 'more');
    return end;
  }

  function takeFile(start: number): number {
    const isGit = lines[start]?.startsWith('diff --git ');
    const header = isGit ? [lines[start]?.trimEnd() ?? ''] : [];
    let at = isGit ? takeWhile(start + 1, GIT_HEADER, header) : start;
    if (BINARY.test(lines[at]?.trimEnd() ?? '')) {
      binaries.push(binaryName(lines[start]?.trimEnd() ?? ''));
      return at + 1;
    }
    diff.push(...header);
    if (!startsFile(at)) return at;
    diff.push(...lines.slice(at, at + 2).map((line) => line.trimEnd()));
    at += 2;
    do {
      at = takeHunk(skipBlank(at));
    } while (lines[skipBlank(at)]?.startsWith('@@'));
    return at;
  }

  function skipBlank(start: number): number {
    let at = start;
    while (at < lines.length - 1 && !lines[at]?.trim()) at++;
    return at;
  }

  for (let at = 0; at < lines.length;) {
    const line = lines[at]?.trimEnd() ?? '';
    if (/^diff --(cc|combined) /.test(line))
      throw damaged(at, 'this is the combined diff of a merge', 'Review the merge as a commit.');
    if (HUNK_HEADER.test(line)) throw damaged(at, 'this hunk has no file header above it');
    if (line.startsWith('diff --git ') || startsFile(at) || BINARY.test(line)) at = takeFile(at);
    else prose.push(lines[at++]?.trimEnd() ?? '');
  }
  return { diff: diff.map((line) => `${line}\n`).join(''), prose: prose.join('\n'), binaries };
}

/** From `diff --git a/x b/x`, or from plain diff's `Binary files old/x and new/x differ`. */
function binaryName(line: string): string {
  const [, quoted, plain] =
    /^diff --git .* (?:"\w\/(.*)"|\w\/(.*))$/.exec(line) ??
    / and ()(?:[^/]*\/)?(.*) differ$/.exec(line) ??
    [];
  if (!quoted) return plain ?? 'a binary file';
  // Git writes each byte outside ASCII in octal.
  const bytes = Buffer.from(quoted)
    .toString('latin1')
    .replace(
      /\\([0-7]{3})|\\(["\\])/g,
      (_, octal?: string, mark?: string) => mark ?? String.fromCharCode(parseInt(octal ?? '', 8)),
    );
  return Buffer.from(bytes, 'latin1').toString();
}
