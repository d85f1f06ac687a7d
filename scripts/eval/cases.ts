import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { firstIssue } from '../../src/base/jsonc';
import { Repository } from '../../test/support/repository';

const span = { file: z.string(), start: z.number(), end: z.number() };

export const changeSchema = z.object({
  id: z.string(),
  repo: z.string(),
  base: z.string().regex(/^[0-9a-f]{7,64}$/),
  head: z.string().regex(/^[0-9a-f]{7,64}$/),
  intent: z.string(),
});
export type PublicChange = z.infer<typeof changeSchema>;

export const caseSchema = changeSchema.extend({
  label_source: z.string().default(''),
  defects: z.array(
    z.object({
      ...span,
      what: z.string(),
      evidence: z.object(span).optional(),
      doubt: z.unknown().optional(),
    }),
  ),
});
export type Case = z.infer<typeof caseSchema>;

export function readRows<Row>(path: string, schema: z.ZodType<Row>): Row[] {
  const rows = readFileSync(path, 'utf8')
    .replace(/^\uFEFF/, '')
    .split('\n');
  return rows.flatMap((row, index) => {
    if (!row.trim()) return [];
    try {
      return [schema.parse(JSON.parse(row))];
    } catch (error) {
      const cause = error instanceof z.ZodError ? firstIssue(error).cause : 'not valid JSON';
      throw new Error(`${path}:${index + 1}: ${cause}. Give one case per line; see docs/measurements.md.`, {
        cause: error,
      });
    }
  });
}

/** A clone of `owner/name` may be at `owner/name`, `owner+name` or `name`. */
export function cloneOf(repo: string, clones: string): string {
  const names = [repo, repo.replace('/', '+'), repo.split('/').at(-1) ?? repo];
  const clone = names.map((name) => join(clones, name)).find((folder) => existsSync(folder));
  if (!clone)
    throw new Error(`There is no clone of ${repo} in ${clones}. Clone it there as ${names.join(' or ')}.`);
  return clone;
}

/** No reviewer is cut short by its limits, so a slow endpoint and a large change measure the same as any other. */
const NO_LIMITS = JSON.stringify({ budgets: { requestsInFlight: 100, costUsd: 1000 } });

/** A fresh repository with `base` as its only commit and `head` staged, so that no later fix is within reach. */
export function replay(clone: string, base: string, head: string): Repository {
  const repository = new Repository();
  const git = (args: string[], input = '', cwd = repository.root): string =>
    execFileSync('git', args, { cwd, input, encoding: 'utf8', maxBuffer: Infinity, stdio: 'pipe' }).trim();
  const objects = git(['rev-parse', '--path-format=absolute', '--git-path', 'objects'], '', clone);
  writeFileSync(repository.path('.git/objects/info/alternates'), `${objects}\n`);

  const stage = (commit: string): void => {
    git(['read-tree', commit]);
    // A clone may lack a few large files.
    const entries = git(['ls-files', '--stage', '-z'])
      .split('\0')
      .filter((entry) => entry.startsWith('100'));
    const answers = git(
      ['cat-file', '--batch-check'],
      entries.map((entry) => `${entry.split(' ')[1]}\n`).join(''),
    ).split('\n');
    const missing = entries
      .filter((_, i) => answers[i]?.endsWith('missing'))
      .map((entry) => `${entry.split('\t')[1]}\0`);
    git(['update-index', '--force-remove', '-z', '--stdin'], missing.join(''));
    const config = git(['hash-object', '-w', '--stdin'], NO_LIMITS);
    git(['update-index', '--add', '--cacheinfo', `100644,${config},.review/config.json`]);
  };
  stage(base);
  repository.git('update-ref', 'HEAD', repository.git('commit-tree', '-m', 'Base', git(['write-tree'])));
  stage(head);
  return repository;
}

/** Whether a request shows the lines, whole or in part. */
export function linesShown(
  material: string,
  { file, start, end }: { file: string; start: number; end: number },
): number {
  const shown = new Set<number>();
  let inFile = false;
  for (const row of material.split('\n')) {
    if (row.startsWith('=== ')) inFile = row.startsWith(`=== ${file}:`) || row.startsWith(`=== ${file} (`);
    const line = Number(/^ *(\d+) [ +]/.exec(row)?.[1]);
    if (inFile && start <= line && line <= end) shown.add(line);
  }
  return shown.size;
}
