import { parsePatch, type StructuredPatch } from 'diff';
import { messageOf, reviewError } from '../../base/errors';
import { MAX_DIFF_BYTES, MEGABYTE } from '../limits';
import { separate } from './patch-lines';

export interface PatchedFile {
  /** Absent for an added file, and the other for a deleted one. */
  oldPath?: string;
  path?: string;
  oldMode?: string;
  newMode?: string;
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

const MAIL_HEADER = /^(MIME-Version|Content-[\w-]+|Message-Id|From|To|Cc|Date): .*\n/gim;
const REMEDY = 'Give a unified diff, such as the output of `git diff` or `git format-patch`.';

/** Reads a patch as people save or mail it. */
export function readPatch(name: string, given: string): Patch {
  if (given.length > MAX_DIFF_BYTES)
    throw reviewError(
      'too_large',
      `${name} is over the limit of ${MAX_DIFF_BYTES / MEGABYTE} MB`,
      'split the patch',
    );
  const { diff: text, prose, binaries } = separate(name, given);

  let parsed: StructuredPatch[];
  try {
    parsed = text ? parsePatch(text) : [];
  } catch (error) {
    throw reviewError('bad_file', name, messageOf(error), REMEDY);
  }
  const named = parsed.filter(({ oldFileName, newFileName }) => oldFileName ?? newFileName);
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
  const files = named.map(({ oldFileName, newFileName, hunks, oldMode, newMode, isCreate, isDelete }) => ({
    oldPath: isCreate ? undefined : inRepository(oldFileName),
    path: isDelete ? undefined : inRepository(newFileName),
    oldMode,
    newMode,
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

/** From a mail, or else from the indented text of `git show` and `git log -p`. */
function messageIn(prose: string): string {
  const mails = prose.split(/^Subject: (?:\[[^\]\n]*\] *)?/im).slice(1);
  if (mails.length === 0 && /^commit [0-9a-f]{7}/m.test(prose))
    return [...prose.matchAll(/^ {4}(.*)$/gm)].map(([, line]) => line).join('\n');
  return mails.map((mail) => (mail.split(/^-{2,3}$/m)[0] ?? '').replace(MAIL_HEADER, '').trim()).join('\n\n');
}
