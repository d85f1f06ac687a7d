import { existsSync } from 'node:fs';
import { reviewError } from '../base/errors';
import { findRepository, type Repository } from '../change/repository';
import type { Scope } from '../change/scope';
import type { Deferral, Tick } from '../findings/deferrals';
import type { Finding } from '../findings/finding';
import { reviewsIn } from '../ledger/audits';
import {
  addDismissal,
  dismissalsOnDisk,
  isOf,
  removeDismissal,
  underDismissals,
  type DismissalsOnDisk,
} from '../ledger/dismissals';
import { ledgerPath } from '../ledger/folder';
import { readLatest } from '../ledger/latest';
import { readLedger } from '../ledger/ledger';
import { citedFiles, readAllKept, readKept, textNameIn, type Texts } from '../ledger/texts';
import { setTick, withTicks } from '../ledger/ticks';
import { loadFinding } from '../report/audit-finding';
import { survivorOf, withVerdict, type Review } from '../report/review';
import { outputDirOf, readReview } from '../report/store';

// Reviews after they have run: reading them, and what people do with their findings.

/** Any folder inside a repository, and where its audit files are. */
export interface Site {
  folder: string;
  outputDir?: string;
  gitPath?: string;
}

export interface Report {
  review: Review;
  /** The reviewed text of the files that it cites, as far as that is kept. */
  texts: Texts;
  /** Absent when the audit file could not be written. */
  jsonPath?: string;
}

/** A finding, and its file as it was reviewed. */
export interface Reviewed {
  finding: Finding;
  text?: string[];
  jsonPath?: string;
}

const repositoryAt = ({ folder, gitPath }: Site): Promise<Repository> => findRepository(folder, gitPath);

/** An audit file as it was written. Without its repository, it has no reviewed text. */
export async function openReport(jsonPath: string, site?: Site): Promise<Report> {
  const review = await readReview(jsonPath);
  const texts =
    site &&
    (await readAllKept(await repositoryAt(site), citedFiles(review), (path) => textNameIn(review, path)));
  return { review, jsonPath, texts: texts ?? {} };
}

/** The worktree's latest review as it was written, whichever program ran it, and what it was of. */
export async function latestReport(site: Site): Promise<{ report: Report; scope: Scope } | undefined> {
  const latest = await readLatest(await repositoryAt(site));
  return latest && existsSync(latest.jsonPath)
    ? { report: await openReport(latest.jsonPath, site), scope: latest.scope }
    : undefined;
}

/** A repository's reviews as they were written, the latest first. */
export async function* pastReviews(site: Site): AsyncGenerator<{ jsonPath: string; review: Review }> {
  const repository = await repositoryAt(site);
  yield* reviewsIn(outputDirOf(repository.root, site.outputDir), repository);
}

/** Gives a function that shows any of the repository's reviews under today's dismissals and ticks. */
export async function asTheyStand(site: Site): Promise<(review: Review) => Review> {
  const repository = await repositoryAt(site);
  // A review names a damaged ledger. Here it only means that no tick is known.
  const [dismissals, ledger] = await Promise.all([
    dismissalsOnDisk(repository),
    readLedger(repository).catch(() => undefined),
  ]);
  return (review) => withTicks(withDismissals(review, dismissals), ledger);
}

function withDismissals(review: Review, dismissals: DismissalsOnDisk): Review {
  const findings = review.findings.map((finding) => underDismissals(finding, dismissals));
  const isSame = findings.every(({ status }, i) => status.is === review.findings[i]?.status.is);
  return isSame ? { ...review, findings } : withVerdict({ ...review, findings });
}

/** Records that a person passed or failed a UAT item. No result clears it. */
export async function tick(site: Site, review: Review, deferral: Deferral, result?: Tick): Promise<void> {
  await setTick(await repositoryAt(site), review, deferral, result);
}

/** The finding with this id as its latest review had it. A duplicate's id stands for the finding that it repeats. */
export async function findingById(site: Site, id: string): Promise<Reviewed> {
  const repository = await repositoryAt(site);
  for await (const { review, jsonPath } of pastReviews(site)) {
    const named = review.findings.find((finding) => finding.id === id);
    const finding = named && survivorOf(named, review);
    if (finding)
      return {
        finding,
        jsonPath,
        text: await readKept(repository, textNameIn(review, finding.place.file), finding.place.file),
      };
  }
  const entries = Object.values((await readLedger(repository)).lines).flatMap((line) => line.entries);
  const [entry] = entries.filter(({ finding }) => finding.id === id).sort((a, b) => b.seen - a.seen);
  if (!entry) throw reviewError('no_such_finding', id, 'finding');
  const finding = loadFinding(entry.finding);
  return { finding, text: await readKept(repository, entry.texts[finding.place.file], finding.place.file) };
}

export async function dismiss(
  site: Site,
  { finding, text }: Reviewed,
  options: { reason?: string; forTeam?: boolean } = {},
): Promise<void> {
  await addDismissal(await repositoryAt(site), finding, text, options);
}

/** A finding's dismissal, or the one with this id. Says whether it was one's own, the team's, or both. */
export async function undoDismissal(
  site: Site,
  which: Finding | string,
): Promise<{ own: boolean; team: boolean }> {
  return removeDismissal(await repositoryAt(site), (one) =>
    typeof which === 'string' ? one.id === which : isOf(one, which),
  );
}

/** Where dismissals and ticks are stored, for a shell that watches for other writers. */
export async function ledgerFolder(site: Site): Promise<string> {
  return ledgerPath(await repositoryAt(site));
}
