import { messageOf } from '../base/errors';
import { ledgerPath } from '../ledger/folder';
import { keep, type ReviewedTexts } from '../ledger/keep';
import { writeLatest } from '../ledger/latest';
import { citedFiles } from '../ledger/texts';
import { withTicks } from '../ledger/ticks';
import { auditOf, reviewOf } from '../report/audit-codec';
import { withHint, type Hints } from '../report/coverage';
import type { Review } from '../report/review';
import { makeIgnoredFolder, outputDirOf, saveReview } from '../report/store';
import type { Prepared } from './prepare';
import type { ReviewResult } from './request';

interface Job {
  prepared: Prepared;
  texts: ReviewedTexts;
  pictures?: Buffer[];
  hints?: Hints;
}

/** Writes the audit files and the ledger. A review that cannot be written is still returned, and says why. */
export async function save(
  assembled: Review,
  { prepared, texts, pictures, hints }: Job,
): Promise<ReviewResult> {
  const {
    snapshot: { repository, scope },
    outputFolder: folder,
    context,
    lint,
    memory,
  } = prepared;
  // As it will be read back: redacted, and without what only its run needed.
  let review = withTicks(reviewOf(context.redactor.redact(auditOf(assembled))), memory.ledger);
  let jsonPath: string | undefined;
  const unsaved: string[] = [];
  try {
    if (folder === outputDirOf(repository.root)) await makeIgnoredFolder(folder);
    ({ review, jsonPath } = await saveReview(review, folder, lint, pictures));
  } catch (error) {
    const message = `The audit files could not be written to ${folder}: ${messageOf(error)}. Make it writable, or choose another.`;
    unsaved.push(withHint(message, hints?.output_dir));
  }
  try {
    if (!memory.gap) await keep(repository, review, texts, { folder, jsonPath });
    await writeLatest(repository, jsonPath, scope);
  } catch (error) {
    unsaved.push(
      `The record of reviews in ${ledgerPath(repository)} could not be written, so the next review may not know this one: ${messageOf(error)}`,
    );
  }
  const cited = citedFiles(review);
  return {
    root: repository.root,
    jsonPath,
    unsaved,
    review: { ...review, limitations: [...review.limitations, ...unsaved] },
    texts: Object.fromEntries(Object.entries(texts.all).filter(([path]) => cited.includes(path))),
  };
}
