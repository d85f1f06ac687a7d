import { basename } from 'node:path';
import { isSecretBearing } from '../change/file-kinds';
import type { Repository } from '../change/repository';
import type { ReviewedContent } from '../change/reviewed-content';
import type { Review } from '../report/review';
import { catchUp } from './audits';
import { branchLine } from './branch-line';
import { updateLedger } from './ledger';
import { isOfTheBranch } from './lines';
import type { Present } from './present';
import { record } from './record';
import { citedFiles, keepTexts, nameOf, type Texts } from './texts';

// What a finished review leaves in the ledger.

export interface ReviewedTexts {
  all: Texts;
  names: Record<string, string>;
  /** Earlier texts that this review still had a use for. */
  renewed: string[][];
}

/** The text to keep: of the changed and cited files, and of those that a later `since-last` starts from. */
export async function reviewedTexts(
  present: Present,
  review: Pick<Review, 'findings' | 'deferrals'>,
  content: ReviewedContent | null,
): Promise<ReviewedTexts> {
  const { change, isExcluded } = present.context;
  const paths = new Set([...citedFiles(review), ...change.files.map(({ path }) => path)]);
  // A file that an earlier `since-last` read is still part of the next one's start.
  if (present.snapshot.scope.kind === 'since-last')
    for (const path of Object.keys(content?.files ?? {})) paths.add(path);
  const isWithheld = (path: string): boolean =>
    isSecretBearing(path) || isExcluded(path) || change.withheld.some((file) => file.path === path);
  const texts = await Promise.all(
    [...paths]
      .sort()
      .filter((path) => !isWithheld(path))
      .map(async (path) => {
        const lines = (await present.textOf(path)) ?? present.sources.changeOf(path)?.oldLines;
        return lines ? [[path, lines] as const] : [];
      }),
  );
  const renewed = [...present.kept].map(async ([name, text]) => {
    const lines = await text;
    // Text that came from git needs no keeping.
    return lines && nameOf(lines) === name ? [lines] : [];
  });
  return {
    all: Object.fromEntries(texts.flat()),
    names: Object.fromEntries(texts.flat().map(([path, lines]) => [path, nameOf(lines)])),
    renewed: (await Promise.all(renewed)).flat(),
  };
}

/** Enters a review, after any that other programs wrote to its folder while it ran. */
export function keep(
  repository: Repository,
  review: Review,
  texts: ReviewedTexts,
  { folder, jsonPath }: { folder: string; jsonPath?: string },
): Promise<void> {
  return updateLedger(repository, async (ledger) => {
    await keepTexts(repository, [...texts.renewed, ...Object.values(texts.all)]);
    await catchUp(ledger, repository, folder, jsonPath && basename(jsonPath));
    if (isOfTheBranch(review.scope.mode)) await branchLine(ledger, repository);
    record(ledger, review, repository.root);
  });
}
