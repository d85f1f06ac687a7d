import { mkdir, readdir, readFile, rm, stat, utimes } from 'node:fs/promises';
import pLimit from 'p-limit';
import { unique } from '../base/collections';
import { decodeText } from '../base/decode';
import { writeAtomically } from '../base/files';
import { hashOf } from '../base/hash';
import { parsePlace } from '../base/place';
import { splitLines } from '../base/text';
import { isSecretBearing } from '../change/file-kinds';
import type { Repository } from '../change/repository';
import { Redactor } from '../context/redaction';
import { evidenceFor } from '../findings/finding';
import type { Review } from '../report/review';
import { ledgerPath } from './folder';

// The reviewed text of files, redacted. Each is stored once, under a name that comes from its content.

const MAX_AGE_MS = 30 * 24 * 60 * 60 * 1000;
const MAX_BYTES = 64 * 1024 * 1024;
const FILES_AT_ONCE = 16;

const OWN_NAME = /^[0-9a-f]{24}$/;
export const isGitName = (name: string): boolean => /^[0-9a-f]{40,64}(:|$)/.test(name);

/** By path, a file's lines. */
export type Texts = Record<string, string[]>;

export function nameOf(lines: string[]): string {
  return hashOf(lines).slice(0, 24);
}

/** Where a review's text of a file is. 0.1.0 kept none, but git may have it. */
export function textNameIn({ scope: { texts, content, head } }: Review, path: string): string | undefined {
  if (texts || isSecretBearing(path)) return texts && Object.hasOwn(texts, path) ? texts[path] : undefined;
  if (content && Object.hasOwn(content.files, path)) return content.files[path]?.split(' ')[1];
  const commit = content?.commit ?? head;
  return commit ? `${commit}:${path}` : undefined;
}

export function citedFiles({
  findings,
  deferrals,
  plan_conformance: plan,
}: Pick<Review, 'findings' | 'deferrals'> & Partial<Review>): string[] {
  const clauses = plan?.done_when.map(({ file_line }) => ({ place: parsePlace(file_line ?? '') })) ?? [];
  const cited = [...findings, ...findings.flatMap(evidenceFor), ...deferrals, ...clauses];
  return unique(cited.flatMap(({ place }) => place?.file || []));
}

/** Undefined for a text that was never kept, or is kept no longer. One that comes from git is redacted like the rest. */
export async function readKept(
  repository: Repository,
  name = '',
  path: string,
): Promise<string[] | undefined> {
  if (isGitName(name)) {
    const text = await repository.git.bytes(['cat-file', 'blob', name]).then(decodeText, () => undefined);
    return text === undefined ? undefined : splitLines(await new Redactor().redactFile(path, text));
  }
  if (!OWN_NAME.test(name)) return undefined;
  const text = await readFile(ledgerPath(repository, 'texts', name), 'utf8').catch(() => undefined);
  const lines = text?.split('\n').slice(0, -1);
  return lines && nameOf(lines) === name ? lines : undefined;
}

export async function readAllKept(
  repository: Repository,
  paths: string[],
  nameFor: (path: string) => string | undefined,
): Promise<Texts> {
  const texts = await pLimit(FILES_AT_ONCE).map(
    paths,
    async (path) => [path, await readKept(repository, nameFor(path), path)] as const,
  );
  return Object.fromEntries(texts.flatMap(([path, lines]) => (lines ? [[path, lines]] : [])));
}

/** Stores texts, or renews them. Then the least recently used go, until the rest are within bounds. */
export async function keepTexts(repository: Repository, texts: string[][]): Promise<void> {
  const pathOf = (name: string): string => ledgerPath(repository, 'texts', name);
  await mkdir(pathOf(''), { recursive: true, mode: 0o700 });
  const limit = pLimit(FILES_AT_ONCE);
  const now = new Date();
  await limit.map(new Map(texts.map((lines) => [nameOf(lines), lines])), ([name, lines]) =>
    utimes(pathOf(name), now, now).catch(() =>
      writeAtomically(pathOf(name), lines.map((line) => `${line}\n`).join('')),
    ),
  );
  const files = await limit.map(await readdir(pathOf('')), (name) =>
    stat(pathOf(name)).then(
      ({ size, mtimeMs }) => [{ name, size, mtimeMs }],
      () => [],
    ),
  );
  let bytes = 0;
  for (const { name, size, mtimeMs } of files.flat().sort((a, b) => b.mtimeMs - a.mtimeMs))
    if ((bytes += size) > MAX_BYTES || now.getTime() - mtimeMs > MAX_AGE_MS)
      await rm(pathOf(name), { force: true });
}
