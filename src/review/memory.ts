import { ReviewError } from '../base/errors';
import { listNames } from '../base/text';
import { changedPaths } from '../change/change';
import { isSecretBearing } from '../change/file-kinds';
import type { Repository } from '../change/repository';
import type { ReviewedContent, Scope } from '../change/scope';
import type { Gap } from '../findings/verdict';
import { catchUp } from '../ledger/audits';
import { emptyLedger, readLedger, type Ledger, type Line } from '../ledger/ledger';
import { branchLine, isOfTheBranch, lineKey } from '../ledger/lines';
import { Present } from '../ledger/present';
import { recall, type Recalled } from '../ledger/recall';
import { citedFiles, nameOf, readAllKept, type Texts } from '../ledger/texts';
import type { Review } from '../report/review';
import type { Prepared } from './prepare';

// A review's dealings with the ledger.

export interface OpenLedger {
  ledger: Ledger;
  /** The checked-out branch's. */
  line?: Line;
  /** Set when the ledger cannot be read. What is known then comes from the audit files alone. */
  gap?: Gap;
  warning?: string;
}

export async function openLedger(
  repository: Repository,
  outputFolder: string,
  scope: Scope,
): Promise<OpenLedger> {
  let gap: Gap | undefined;
  const ledger = await readLedger(repository).catch((error: unknown) => {
    if (!(error instanceof ReviewError)) throw error;
    gap = { kind: 'ledger', message: `Blocks of earlier reviews may be missing. ${error.message}` };
    return emptyLedger();
  });
  const unreadable = await catchUp(ledger, repository, outputFolder);
  return {
    ...{ ledger, gap },
    line: isOfTheBranch(scope.kind) ? await branchLine(ledger, repository) : undefined,
    warning:
      unreadable.length > 0
        ? `Any Block in ${listNames(unreadable)} is not known to this review, because it cannot be read. Update Review Deep if a later release wrote it; else restore or delete it.`
        : undefined,
  };
}

/** A `since-last` scope with its starting point filled in. Any other is whole already. */
export async function withBaseline(
  scope: Scope,
  { line }: OpenLedger,
  repository: Repository,
): Promise<Scope> {
  if (scope.kind !== 'since-last' || !line?.baseline) return scope;
  const { content, texts } = line.baseline;
  return {
    kind: 'since-last',
    last: { ...content, texts: await readAllKept(repository, Object.keys(texts), (path) => texts[path]) },
  };
}

export interface Remembered extends Recalled {
  present: Present;
  /** The timestamp of the review before. */
  previous?: string;
  gap?: Gap;
}

export async function remember({
  snapshot,
  context,
  routing,
  memory,
  dismissals,
}: Prepared): Promise<Remembered> {
  const {
    scope,
    label,
    repository: { branch, root },
  } = snapshot;
  const { ledger, gap } = memory;
  const line =
    ledger.lines[
      lineKey({ mode: scope.kind, label, branch, changed_files: changedPaths(context.change) }, root)
    ];
  const present = await Present.of(snapshot, context);
  return {
    ...(await recall({ ledger, line, dismissals }, present, !routing.runtimeOnly)),
    present,
    gap,
    previous: line?.timestamp,
  };
}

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
    // Text that came from git is not redacted.
    return lines && nameOf(lines) === name ? [lines] : [];
  });
  return {
    all: Object.fromEntries(texts.flat()),
    names: Object.fromEntries(texts.flat().map(([path, lines]) => [path, nameOf(lines)])),
    renewed: (await Promise.all(renewed)).flat(),
  };
}
