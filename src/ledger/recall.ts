import { isMoreSevere } from '../base/severity';
import { changedPaths } from '../change/change';
import { isContinuation } from '../change/scope';
import type { Snapshot } from '../change/snapshot';
import type { Context } from '../context/gather';
import type { Deferral } from '../findings/deferrals';
import { isOpen } from '../findings/finding';
import { loadFinding } from '../report/audit-finding';
import { isOf, undismissed, type Dismissal } from './dismissals';
import type { Earlier } from './earlier';
import { followOpen, isAtWork, type Known } from './follow';
import { followDismissal } from './follow-dismissal';
import type { Ledger } from './ledger';
import { lineKey } from './lines';
import { Present } from './present';
import { tickedDeferrals } from './ticks';

/** What the ledger holds, as one review must see it. */
export interface Recalled {
  earlier: Earlier[];
  /** Those, and the dismissed ones in the change or in the files that claims cite. Any others are not even read. */
  withDismissed: (cited: string[]) => Promise<Earlier[]>;
  /** The ids that a new problem may not take. */
  ids: Set<string>;
  ticked: Deferral[];
  present: Present;
  /** The timestamp of the review before. */
  previous?: string;
}

/** With `detected`, the local checks ran. */
export async function recall(
  ledger: Ledger,
  { snapshot, context, dismissals }: { snapshot: Snapshot; context: Context; dismissals: Dismissal[] },
  detected: boolean,
): Promise<Recalled> {
  const { scope, label, repository } = snapshot;
  const changed_files = changedPaths(context.change);
  const line =
    ledger.lines[
      lineKey({ mode: scope.kind, label, branch: repository.branch, changed_files }, repository.root)
    ];
  const present = await Present.of(snapshot, context);
  const own = line?.entries ?? [];
  // The same code may be under review on another line, such as a branch and its pull request. The latest word counts.
  const all = Object.values(ledger.lines)
    .flatMap(({ entries }) => entries)
    .sort((a, b) => a.seen - b.seen);
  const known = [...new Map([...own, ...all, ...own].map((entry) => [entry.finding.id, entry])).values()].map(
    (entry): Known => ({
      entry,
      finding: loadFinding(entry.finding),
      line: own.includes(entry) ? line : undefined,
    }),
  );
  const isFixRound = scope.kind === 'edits';
  const open = known.flatMap(({ finding, ...rest }) => {
    const isCovered = dismissals.some(
      (one) => isOf(one, finding) && !isMoreSevere(finding.severity, one.severity),
    );
    const restored = { ...finding, status: undismissed(finding.status) };
    return isCovered || isFixRound || !isOpen(restored)
      ? []
      : followOpen({ ...rest, finding: restored }, present, detected);
  });
  const covered = dismissals.map((dismissal) => {
    const one = known.find(({ finding }) => isOf(dismissal, finding));
    const isNear =
      present.isAtWork(dismissal.file) ||
      (one !== undefined &&
        (isAtWork(one.finding, present) || (one.line !== undefined && isContinuation(scope))));
    return { dismissal, one, isNear };
  });
  const earlier = (await Promise.all(open)).filter((found) => found !== undefined);
  const withDismissed = async (cited: string[]): Promise<Earlier[]> => {
    const dismissed = covered
      .filter(({ dismissal, isNear }) => isNear || cited.includes(dismissal.file))
      .map(({ dismissal, one }) => followDismissal(dismissal, one, present));
    return distinct([...earlier, ...(await Promise.all(dismissed)).filter((found) => found !== undefined)]);
  };
  const standing = known.filter(({ entry, finding }) => !entry.resolved && finding.severity !== 'FYI');
  return {
    earlier,
    withDismissed,
    ids: new Set([
      ...earlier.map(({ finding }) => finding.id),
      ...dismissals.map(({ id }) => id),
      ...standing.map(({ finding }) => finding.id),
    ]),
    ticked: isFixRound ? [] : await tickedDeferrals(ledger, present),
    present,
    previous: line?.timestamp,
  };
}

/** A teammate's dismissal may have the id of another problem on that line. */
function distinct(all: Earlier[]): Earlier[] {
  const byId = new Map<string, Earlier>();
  for (const one of all) {
    const { id: given, title } = one.finding;
    const id = (byId.get(given)?.finding.title ?? title) === title ? given : `${given}-dismissed`;
    if (!byId.has(id)) byId.set(id, { ...one, finding: { ...one.finding, id } });
  }
  return [...byId.values()];
}
