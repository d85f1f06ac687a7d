import { parsePatch, type StructuredPatch } from 'diff';
import { messageOf, reviewError } from '../../base/errors';
import { MAX_DIFF_BYTES, MEGABYTE } from '../limits';

export interface PatchedFile {
  /** Absent for an added file, and the other for a deleted one. */
  oldPath?: string;
  path?: string;
  hunks: StructuredPatch['hunks'];
}

export interface Patch {
  /** Tidied for `git apply`, without its binary files. */
  text: string;
  /** How many folders to strip from its paths, as in `patch -p`. */
  strip: number;
  files: PatchedFile[];
  binaries: string[];
  /** The subjects and bodies of a mailed patch. */
  message: string;
}

const HEADER =
  /^(diff |index |(new|deleted) file mode |(old|new) mode |rename (from|to) |similarity |--- |\+\+\+ |\\ No newline)/;
const REMEDY = 'Give a unified diff, such as the output of `git diff` or `git format-patch`.';

/** Reads a patch as people save or mail it. */
export function readPatch(name: string, given: string): Patch {
  if (given.length > MAX_DIFF_BYTES)
    throw reviewError(
      'too_large',
      `${name} is over the limit of ${MAX_DIFF_BYTES / MEGABYTE} MB`,
      'split the patch',
    );
  const { diff, prose } = separate(given.split(/\r*\n/), name);
  const sections = diff.split(/^(?=diff )/m);
  const isBinary = (section: string): boolean => /^(Binary files .* differ|GIT binary patch)$/m.test(section);
  const text = sections.filter((section) => !isBinary(section)).join('');

  let parsed: StructuredPatch[];
  try {
    parsed = text ? parsePatch(text) : [];
  } catch (error) {
    throw reviewError('bad_file', name, messageOf(error), REMEDY);
  }
  const named = parsed.filter(({ oldFileName, newFileName }) => oldFileName ?? newFileName);
  const binaries = sections
    .filter(isBinary)
    .map((section) => / "?b\/(.*?)"?$/m.exec(section)?.[1] ?? 'a binary file');
  if (named.length + binaries.length === 0 && given.trim())
    throw reviewError('bad_file', name, 'it holds no diff', REMEDY);

  const real = (path?: string): string | undefined => (path === '/dev/null' ? undefined : path);
  const strip = named.every(({ oldFileName, newFileName }) =>
    hasPrefixes(real(oldFileName), real(newFileName)),
  )
    ? 1
    : 0;
  const inRepository = (path?: string): string | undefined => {
    const parts = real(path)
      ?.split('/')
      .slice(strip)
      .filter((part) => part !== '.');
    if (parts?.some((part) => /^(|\.\.|\.git)$/i.test(part)))
      throw reviewError(
        'bad_file',
        name,
        `the path ${path} is not inside a repository`,
        'Make the patch at the root of one.',
      );
    return parts?.join('/');
  };
  const files = named.map(({ oldFileName, newFileName, hunks, isCreate, isDelete }) => ({
    oldPath: isCreate ? undefined : inRepository(oldFileName),
    path: isDelete ? undefined : inRepository(newFileName),
    hunks,
  }));
  return { text, strip, files, binaries, message: messageIn(prose) };
}

function hasPrefixes(oldPath: string | undefined, path: string | undefined): boolean {
  const [first, second] = [oldPath, path].map((one) => /^([^/]+)\/(.+)/s.exec(one ?? ''));
  if (oldPath === undefined || path === undefined) return /^[abciwo12]$/.test((first ?? second)?.[1] ?? '');
  return Boolean(
    first && second && first[1] !== second[1] && (first[2] === second[2] || first[1]?.length === 1),
  );
}

/** Hunks are followed by their line counts, so that a mail's text and signature are never taken for code. */
function separate(lines: string[], name: string): { diff: string; prose: string } {
  const [diff, prose]: [string[], string[]] = [[], []];
  let [oldLeft, newLeft, hunkLine] = [0, 0, 0];
  const damaged = (line: number): Error =>
    reviewError(
      'bad_file',
      `${name}:${line}`,
      `the hunk from line ${hunkLine} has fewer lines than its header says`,
      'Save the patch again, whole and unwrapped.',
    );
  lines.forEach((line, index) => {
    if (oldLeft > 0 || newLeft > 0) {
      // Editors strip the one space of an empty context line.
      const mark = line.charAt(0) || ' ';
      if (!' +-\\'.includes(mark)) throw damaged(index + 1);
      if (mark === ' ' || mark === '-') oldLeft--;
      if (mark === ' ' || mark === '+') newLeft--;
      return void diff.push(line || ' ');
    }
    const [header, oldCount = '1', newCount = '1'] =
      /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/.exec(line) ?? [];
    if (header) [oldLeft, newLeft, hunkLine] = [Number(oldCount), Number(newCount), index + 1];
    const isHeader = HEADER.test(line) && (!line.startsWith('--- ') || lines[index + 1]?.startsWith('+++ '));
    if (header ?? (isHeader || /^(Binary files |GIT binary patch)/.test(line))) diff.push(line.trimEnd());
    else prose.push(line.trimEnd());
  });
  if (oldLeft > 0 || newLeft > 0) throw damaged(lines.length);
  return { diff: diff.map((line) => `${line}\n`).join(''), prose: prose.join('\n') };
}

function messageIn(prose: string): string {
  const mails = prose.split(/^Subject: (?:\[[^\]\n]*\] *)?/m).slice(1);
  return mails
    .map((mail) =>
      (mail.split(/^-{2,3}$/m)[0] ?? '').replace(/^(MIME-Version|Content-[\w-]+): .*\n/gm, '').trim(),
    )
    .join('\n\n');
}
