import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf } from '../base/hash';
import { isInside } from '../base/locations';
import type { Repository } from '../change/repository';
import { findCommit } from '../change/scopes/revisions';
import type { Review } from '../report/review';
import { auditNames, readReview } from '../report/store';
import type { Ledger } from './ledger';
import { isOfUncommitted } from './lines';
import { record } from './record';

// A repository's audit files, in a folder that it may share with others.

export function repositoryId({ commonDir }: Repository): string {
  return hashOf(commonDir).slice(0, 12);
}

/**
 * The id differs between clones, and 0.1.0 wrote none. Then its folder and its commits must tell.
 * Another clone's review counts only if it was of committed code, as in a CI job.
 */
async function isOwn({ scope }: Review, repository: Repository, folder: string): Promise<boolean> {
  const isAtHome = isInside(repository.root, folder);
  if (scope.repository === repositoryId(repository) || (isAtHome && !scope.repository)) return true;
  const isForeign = Boolean(scope.repository) && !isAtHome;
  if (isForeign && (isOfUncommitted(scope.mode) || !scope.head)) return false;
  // A force push drops the head. But two projects from one template share a base.
  const commits = [scope.head, isForeign ? null : scope.base].filter((commit) => commit !== null);
  const found = await Promise.all(commits.map((commit) => findCommit(repository.git, commit)));
  return commits.length > 0 ? found.some(Boolean) : isAtHome;
}

/** The readable ones, newest first. */
export async function* reviewsIn(
  folder: string,
  repository: Repository,
): AsyncGenerator<{ jsonPath: string; review: Review }> {
  for (const name of (await auditNames(folder)).reverse()) {
    const jsonPath = join(folder, name);
    const review = await readReview(jsonPath).catch(() => undefined);
    if (review && (await isOwn(review, repository, folder))) yield { jsonPath, review };
  }
}

/**
 * Takes in the audit files that the ledger has not seen: those of 0.1.0, or of a job that keeps only its output folder.
 * Returns the paths of those that cannot be read.
 */
export async function catchUp(
  ledger: Ledger,
  repository: Repository,
  folder: string,
  except?: string,
): Promise<string[]> {
  const { newest, unreadable } = ledger.folders[folder] ?? { newest: '', unreadable: [] };
  const names = (await auditNames(folder)).filter((name) => name > newest || unreadable.includes(name));
  const failed: string[] = [];
  for (const name of names.filter((one) => one !== except)) {
    const review = await readReview(join(folder, name)).catch(() => void failed.push(name));
    if (review && (await isOwn(review, repository, folder))) record(ledger, review, repository.root);
  }
  ledger.folders[folder] = { newest: [newest, ...names].sort().at(-1) ?? '', unreadable: failed };
  for (const other of Object.keys(ledger.folders)) if (!existsSync(other)) delete ledger.folders[other];
  return failed.map((name) => join(folder, name));
}
