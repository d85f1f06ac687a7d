import { isMoreSevere } from '../base/severity';
import { changedPaths } from '../change/change';
import { isContinuation } from '../change/scope';
import type { Snapshot } from '../change/snapshot';
import type { Context } from '../context/gather';
import type { Deferral } from '../findings/deferrals';
import { isOpen } from '../findings/finding';
import { loadDeferral, loadFinding } from '../report/audit-finding';
import type { Conversations } from './conversations';
import { isOf, undismissed, type Dismissal } from './dismissals';
import type { Earlier } from './earlier';
import { followOpen, isAtWork, type Known } from './follow';
import { followDismissal } from './follow-dismissal';
import type { Entry, Ledger } from './ledger';
import { baselineOf, lineKey } from './lines';
import { Present } from './present';
import type { Cited } from './renames';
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

/** What a review starts from. */
interface Setting {
  snapshot: Snapshot;
  context: Context;
  dismissals: Dismissal[];
  conversations: Conversations;
}

/** With `detected`, the local checks ran. */
export async function recall(
  ledger: Ledger,
  setting: Setting,
  { detected, isByAgent }: { detected: boolean; isByAgent?: boolean },
): Promise<Recalled> {
  const { snapshot, context, dismissals } = setting;
  const { scope, label, repository } = snapshot;
  const changed_files = changedPaths(context.change);
  const line =
    ledger.lines[
      lineKey({ mode: scope.kind, label, branch: repository.branch, changed_files }, repository.root)
    ];
  const own = line?.entries ?? [];
  const lastSeen = baselineOf(line, isByAgent)?.seen ?? 0;
  // The same code may be under review on another line, such as a branch and its pull request. The latest word counts.
  const all = Object.values(ledger.lines)
    .flatMap(({ entries }) => entries)
    .sort((a, b) => a.seen - b.seen);
  const followed = all.filter(
    (one) => own.includes(one) || (one.finding.severity === 'Block' && !one.resolved),
  );
  const present = await Present.of(snapshot, context, citedBy(followed, ledger, setting));
  const known = [...new Map([...own, ...all, ...own].map((entry) => [entry.finding.id, entry])).values()].map(
    (entry): Known => ({
      entry,
      finding: loadFinding(entry.finding),
      isOwn: own.includes(entry),
      isRecent: own.includes(entry) && entry.seen >= lastSeen,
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
      (one !== undefined && (isAtWork(one.finding, present) || (one.isOwn && isContinuation(scope))));
    return { dismissal, one, isNear };
  });
  const earlier = (await Promise.all(open)).filter((found) => found !== undefined);
  const withDismissed = async (cited: string[]): Promise<Earlier[]> => {
    const dismissed = covered
      .filter(({ dismissal, isNear }) => isNear || cited.includes(present.pathNow(dismissal.file)))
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

/** The files that the findings, and all that people attached to them, were seen in. The latest come first. */
function citedBy(entries: Entry[], { ticks }: Ledger, { dismissals, conversations }: Setting): Cited[] {
  const answers = conversations.conversations.flatMap(({ turns }) =>
    turns.flatMap(({ answer }) => answer ?? []),
  );
  return [
    entries.flatMap(({ texts, base }) =>
      Object.entries(texts).map(([path, text]) => ({ path, text, since: base })),
    ),
    dismissals.map(({ file, at }) => ({ path: file, text: at?.text })),
    ticks.map(({ item, text }) => ({ path: loadDeferral(item).place?.file ?? '', text })),
    answers.flatMap(({ knew, texts }) => knew.map((path) => ({ path, text: texts?.[path] }))),
  ]
    .flatMap((cited) => cited.toReversed())
    .filter(({ path }) => path);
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
