import { isMoreSevere } from '../base/severity';
import { isContinuation } from '../change/scope';
import { claimOf } from '../findings/claim';
import { findingOf } from '../findings/finding';
import { NEVER_VERIFIED } from '../report/audit-finding';
import { dismissedBy, type Dismissal } from './dismissals';
import type { Earlier } from './earlier';
import type { Known } from './follow';
import { moved } from './moved';
import type { Present } from './present';

/** A dismissal keeps the name that its file had, and its finding has the one last seen. */
function fileOf({ file }: Dismissal, known: Known | undefined, present: Present): string {
  return known && !present.has(file) ? known.finding.place.file : file;
}

/** A dismissal covers its finding for as long as its code is unchanged. A teammate's has no finding here. */
export async function followDismissal(
  dismissal: Dismissal,
  known: Known | undefined,
  present: Present,
): Promise<Earlier | undefined> {
  const { id, code, at, surroundings, headers, severity, category, kind = 'code', title } = dismissal;
  const isContinued = known?.isOwn && isContinuation(present.snapshot.scope);
  const place = { file: fileOf(dismissal, known, present), start: at?.start ?? 1, end: at?.end ?? 1 };
  let found = await present.find({ place, code, surroundings, headers }, at?.text);
  if (!found) return undefined;
  // Removed code is only in the diff.
  const [only, rival] = present.sources.occurrences(found.place.file, code);
  if (found.lines !== 'same' && !at && only?.side === 'old' && !rival)
    found = { ...found, lines: 'same', place: only.place };

  const isIntact = found.lines === 'same';
  const finder = { lens: dismissal.lens_id, source: dismissal.source ?? 'model' };
  const stub = {
    ...findingOf(
      claimOf({
        finder,
        title,
        severity,
        category,
        kind,
        place,
        pattern: dismissal.anti_pattern,
        excerpt: dismissal.excerpt ?? code,
      }),
    ),
    id,
    aliases: dismissal.other_titles ?? [],
    status: NEVER_VERIFIED,
  };
  const finding = await moved(
    known?.finding ?? stub,
    { ...found, lines: isIntact ? 'same' : 'lost' },
    known?.entry.texts ?? {},
    present,
  );
  const isCovered = !isMoreSevere(finding.severity, severity);
  const isShown =
    known &&
    isIntact &&
    isCovered &&
    (present.isInChange(found) ||
      isContinued ||
      finding.related.some((one) => present.sources.touchesChange(one.place)));
  return {
    finding: { ...finding, status: dismissedBy(dismissal, isCovered ? finding.status : NEVER_VERIFIED) },
    dismissedUpTo: severity,
    due: isShown ? 'keep' : 'nothing',
    isIntact,
  };
}
