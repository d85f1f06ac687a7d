import { existsSync } from 'node:fs';
import { reviewError } from '../base/errors';
import { findRepository, type Repository } from '../change/repository';
import type { Scope } from '../change/scope';
import type { Deferral, Tick } from '../findings/deferrals';
import type { Finding } from '../findings/finding';
import { reviewsIn } from '../ledger/audits';
import { readConversations, underConversation } from '../ledger/conversations';
import { addDismissal, dismissalsOnDisk, isOf, removeDismissal, underDismissals } from '../ledger/dismissals';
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

/** Gives a function that shows any of the repository's reviews under today's answers, dismissals and ticks. */
export async function asTheyStand(site: Site): Promise<(review: Review) => Review> {
  const repository = await repositoryAt(site);
  // A review names a damaged store. Here it only means that no tick or answer is known.
  const [dismissals, ledger, conversations] = await Promise.all([
    dismissalsOnDisk(repository),
    readLedger(repository).catch(() => undefined),
    readConversations(repository).catch(() => undefined),
  ]);
  return (review) => {
    const answered = review.findings.map((one) =>
      conversations ? underConversation(one, review.review_id, conversations) : one,
    );
    return withTicks(
      withFindings(
        review,
        answered.map((one) => underDismissals(one, dismissals)),
      ),
      ledger,
    );
  };
}

function withFindings(review: Review, findings: Finding[]): Review {
  const isSame = findings.every(
    ({ status, severity }, i) =>
      status.is === review.findings[i]?.status.is && severity === review.findings[i].severity,
  );
  return isSame ? { ...review, findings } : withVerdict({ ...review, findings });
}

/** Records that a person passed or failed a UAT item. No result clears it. */
export async function tick(site: Site, review: Review, deferral: Deferral, result?: Tick): Promise<void> {
  await setTick(await repositoryAt(site), review, deferral, result);
}

/** A whole id has 12 characters or more. */
const SHORTENED = /^[\da-f]{4,11}$/;

/** The latest review that has a finding with this id, or its start. A duplicate's id stands for the finding that it repeats. */
export async function reviewWith(
  site: Site,
  id: string,
): Promise<{ review: Review; finding: Finding; jsonPath: string } | undefined> {
  for await (const { review, jsonPath } of pastReviews(site)) {
    const [only, rival] = review.findings.filter(
      (one) => !one.duplicateOf && SHORTENED.test(id) && one.id.startsWith(id),
    );
    const named = review.findings.find((finding) => finding.id === id) ?? only;
    if (rival) throw reviewError('bad_option', 'The id', id, 'more of it, since several findings start so');
    if (named) return { review, jsonPath, finding: survivorOf(named, review) };
  }
  return undefined;
}

/** The finding with this id as its latest review had it, or else as the ledger has it. */
export async function findingById(site: Site, id: string): Promise<Reviewed> {
  const [repository, latest] = await Promise.all([repositoryAt(site), reviewWith(site, id)]);
  if (latest) {
    const { review, finding, jsonPath } = latest;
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
