import '../base/zod';
import { lstat, mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import * as z from 'zod';
import { reviewError } from '../base/errors';
import { readText, writeAtomically } from '../base/files';
import { parseJsonc } from '../base/jsonc';
import type { Repository } from '../change/repository';
import type { Tree } from '../change/tree';
import { dismissalOf, dismissalSchema, type Dismissal } from '../findings/dismissal';
import type { Finding } from '../findings/finding';

export const TEAM_FILE = '.review/dismissed.json';
const REMEDY = 'Correct the file, or delete it to bring its findings back.';

const fileSchema = z.looseObject({
  version: z.literal(1).default(1),
  dismissals: z.array(dismissalSchema).default([]),
});
type DismissalFile = z.infer<typeof fileSchema>;

/** Two quick clicks must not overwrite each other. */
const oneAtATime = pLimit(1);

/** Inside git's own folder, so that worktrees share it and no clone can bring one along. */
function personalFile({ commonDir }: Repository): string {
  return join(commonDir, 'review-deep', 'dismissed.json');
}

export async function ownDismissals(repository: Repository): Promise<Dismissal[]> {
  return (await readFile(personalFile(repository))).dismissals;
}

export async function teamDismissals(tree: Tree): Promise<Dismissal[]> {
  return parseJsonc(TEAM_FILE, (await tree.read(TEAM_FILE)) ?? '', fileSchema, REMEDY).dismissals;
}

/** What the editor shows as dismissed: the team's file counts as it is on disk. */
export async function dismissalsOnDisk(repository: Repository): Promise<Dismissal[]> {
  const files = await Promise.all([personalFile(repository), join(repository.root, TEAM_FILE)].map(readFile));
  return files.flatMap(({ dismissals }) => dismissals);
}

export async function dismiss(
  repository: Repository,
  finding: Finding,
  { reason = '', forTeam = false } = {},
): Promise<void> {
  const dismissal = dismissalOf(finding, reason);
  for (const path of [...(forTeam ? [await teamFile(repository)] : []), personalFile(repository)]) {
    await update(path, (all) => [
      ...all.filter(({ id, title }) => id !== dismissal.id || title !== dismissal.title),
      dismissal,
    ]);
  }
}

/** True when the team's file changed too. Reviews honour the committed one until that is committed. */
export async function undismiss(repository: Repository, finding: Finding): Promise<boolean> {
  const without = (all: Dismissal[]): Dismissal[] =>
    all.filter(({ id }) => id !== finding.id && id !== finding.dismissed_by);
  await update(personalFile(repository), without);
  return update(await teamFile(repository), without);
}

async function teamFile({ root }: Repository): Promise<string> {
  const folder = await lstat(join(root, dirname(TEAM_FILE))).catch(() => undefined);
  if (folder?.isSymbolicLink())
    throw reviewError('bad_file', dirname(TEAM_FILE), 'it is a symbolic link', 'Make it a plain folder.');
  return join(root, TEAM_FILE);
}

async function readFile(path: string): Promise<DismissalFile> {
  return parseJsonc(path, (await readText(path)) ?? '', fileSchema, REMEDY);
}

function update(path: string, change: (dismissals: Dismissal[]) => Dismissal[]): Promise<boolean> {
  return oneAtATime(async () => {
    const file = await readFile(path);
    const dismissals = change(file.dismissals);
    if (JSON.stringify(dismissals) === JSON.stringify(file.dismissals)) return false;
    await mkdir(dirname(path), { recursive: true });
    await writeAtomically(path, `${JSON.stringify({ ...file, dismissals }, null, 2)}\n`);
    return true;
  });
}
