import { unique } from '../base/collections';
import { formatPlace } from '../base/place';
import type { Deferral } from '../lenses/reply';
import type { DeferredItem } from './finding';
import { shareHalfTheirWords } from './similarity';

/** Merges the deferrals, given in lens order, and numbers them. One that cites no changed file is dropped, and said so. */
export function collectDeferrals(
  deferrals: { lensId: string; deferral: Deferral }[],
  changedPaths: string[],
  ofRuntimeLane: Omit<DeferredItem, 'uat_id'>[] = [],
): { items: DeferredItem[]; limitations: string[] } {
  const items: DeferredItem[] = [];
  const limitations: string[] = [];
  for (const { lensId, deferral } of deferrals) {
    const { reason, needs_verification, recommended_commands, start_line: start, end_line: end } = deferral;
    const file = deferral.file.replace(/^\.\//, '');
    if (!changedPaths.includes(file) || !reason.trim()) {
      limitations.push(
        `A deferral by ${lensId} was dropped, because it cites no changed code or gives no reason: ${reason || needs_verification}`,
      );
      continue;
    }
    const same = items.find(
      (item) =>
        shareHalfTheirWords(item.reason, reason) &&
        (item.needs_verification === needs_verification ||
          shareHalfTheirWords(item.needs_verification, needs_verification)),
    );
    if (same) {
      same.covered_lenses = unique([...same.covered_lenses, lensId]);
      same.recommended_commands = unique([...same.recommended_commands, ...recommended_commands]);
    } else {
      const file_line = formatPlace({ file, start: Math.max(1, start), end });
      items.push({
        reason,
        covered_lenses: [lensId],
        needs_verification,
        recommended_commands,
        uat_id: `M${items.length + 1}`,
        file_line,
      });
    }
  }
  for (const item of ofRuntimeLane) items.push({ ...item, uat_id: `M${items.length + 1}` });
  return { items, limitations };
}
