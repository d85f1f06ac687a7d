import { isMoreSevere } from '../base/severity';
import type { Deferral } from '../findings/deferrals';
import type { Earlier } from '../findings/earlier';
import { isOpen } from '../findings/finding';
import { loadDeferral, loadFinding } from '../report/audit-finding';
import { isOf, undismissed, type Dismissal } from './dismissals';
import { followDismissal, followOpen, type Known } from './follow';
import type { Ledger, Line } from './ledger';
import type { Present } from './present';

/** What the ledger holds, as one review must see it. */
export interface Recalled {
  earlier: Earlier[];
  /** The ids that a new problem may not take. */
  ids: Set<string>;
  /** The UAT items that a person has ticked, and whose code is in this change as it was. */
  ticked: Deferral[];
}

export interface Memory {
  ledger: Ledger;
  /** This review's own. */
  line?: Line;
  dismissals: Dismissal[];
}

export async function recall(
  { ledger, line, dismissals }: Memory,
  present: Present,
  detected: boolean,
): Promise<Recalled> {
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
  const isFixRound = present.snapshot.scope.kind === 'edits';
  const open = known.flatMap(({ finding, ...rest }) => {
    const isCovered = dismissals.some(
      (one) => isOf(one, finding) && !isMoreSevere(finding.severity, one.severity),
    );
    const restored = { ...finding, status: undismissed(finding.status) };
    return isCovered || isFixRound || !isOpen(restored)
      ? []
      : followOpen({ ...rest, finding: restored }, present, detected);
  });
  const dismissed = dismissals.map((one) =>
    followDismissal(
      one,
      known.find(({ finding }) => isOf(one, finding)),
      present,
    ),
  );

  const earlier = new Map<string, Earlier>();
  for (const one of (await Promise.all([...open, ...dismissed])).filter((found) => found !== undefined)) {
    const { id: given, title } = one.finding;
    // A teammate's dismissal may have the id of another problem on that line.
    const id = (earlier.get(given)?.finding.title ?? title) === title ? given : `${given}-dismissed`;
    if (!earlier.has(id)) earlier.set(id, { ...one, finding: { ...one.finding, id } });
  }
  const standing = known.filter(({ entry, finding }) => !entry.resolved && finding.severity !== 'FYI');
  return {
    earlier: [...earlier.values()],
    ids: new Set([
      ...earlier.keys(),
      ...dismissals.map(({ id }) => id),
      ...standing.map(({ finding }) => finding.id),
    ]),
    ticked: isFixRound ? [] : await tickedDeferrals(ledger, present),
  };
}

async function tickedDeferrals({ ticks }: Ledger, present: Present): Promise<Deferral[]> {
  const each = ticks.map(async ({ key, result, item, text, fingerprint }): Promise<Deferral[]> => {
    const deferral = { ...loadDeferral(item), tickedAs: key, tick: result };
    if (fingerprint === present.snapshot.fingerprint) return [deferral];
    const { place } = deferral;
    if (!place || !present.sources.changeOf(present.pathNow(place.file))) return [];
    const found = await present.find({ place }, text);
    return found?.lines === 'same' && present.isInChange(found) ? [{ ...deferral, place: found.place }] : [];
  });
  return (await Promise.all(each)).flat();
}
