import { ReviewError } from '../base/errors';
import { listNames } from '../base/text';
import type { Repository } from '../change/repository';
import type { Scope } from '../change/scope';
import type { Gap } from '../findings/verdict';
import { catchUp } from './audits';
import { branchLine } from './branch-line';
import { emptyLedger, readLedger, type Ledger, type Line } from './ledger';
import { baselineOf, isOfTheBranch } from './lines';
import { readAllKept } from './texts';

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
    ledger,
    gap,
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
  isByAgent = false,
): Promise<Scope> {
  const baseline = baselineOf(line, isByAgent);
  if (scope.kind !== 'since-last' || !baseline) return scope;
  const { content, texts } = baseline;
  return {
    kind: 'since-last',
    last: { ...content, texts: await readAllKept(repository, Object.keys(texts), (path) => texts[path]) },
  };
}
