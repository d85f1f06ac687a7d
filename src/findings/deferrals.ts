import { unique } from '../base/collections';
import { distance, type Place } from '../base/place';
import type { Reply } from '../lenses/reply';
import { shareWords } from './same';

export type Tick = 'passed' | 'failed';

/** What only a person can confirm: an item of user acceptance testing (UAT). */
export interface Deferral {
  /** M1, M2… */
  id: string;
  reason: string;
  toVerify: string;
  commands: string[];
  lenses: string[];
  place?: Place;
  /** Names its result in the ledger, where an earlier review's item was ticked. */
  tickedAs?: string;
  tick?: Tick;
}

function isSameDeferral(a: Deferral, b: Deferral): boolean {
  return shareWords(a.reason, b.reason) && shareWords(a.toVerify, b.toVerify);
}

/** Merges the deferrals, given in lens order. One that cites no changed file is dropped, and said so. */
export function collectDeferrals(
  replies: { lensId: string; deferrals: Reply['deferrals'] }[],
  changedPaths: string[],
): { deferrals: Deferral[]; limitations: string[] } {
  const deferrals: Deferral[] = [];
  const limitations: string[] = [];
  for (const { lensId, deferrals: given } of replies) {
    for (const { reason, needs_verification: toVerify, recommended_commands: commands, ...cited } of given) {
      const start = Math.max(1, cited.start_line);
      const place = { file: cited.file.replace(/^\.\//, ''), start, end: Math.max(start, cited.end_line) };
      const deferral = { id: '', reason, toVerify, commands, place, lenses: [lensId] };
      const same = deferrals.find((other) => isSameDeferral(other, deferral));
      if (!changedPaths.includes(place.file) || !reason.trim()) {
        limitations.push(
          `A deferral by ${lensId} was dropped, because it cites no changed code or gives no reason: ${reason || toVerify}`,
        );
      } else if (same) {
        same.lenses = unique([...same.lenses, lensId]);
        same.commands = unique([...same.commands, ...commands]);
      } else deferrals.push(deferral);
    }
  }
  return { deferrals, limitations };
}

/** Numbers the deferrals. Each ticked one whose code is unchanged passes its tick to its repeat, or stays listed. */
export function withTicked(deferrals: Deferral[], ticked: Deferral[]): Deferral[] {
  const left = new Set(ticked);
  const repeats = deferrals.map((deferral) => {
    const isHere = ({ place }: Deferral): boolean =>
      place && deferral.place ? distance(place, deferral.place) === 0 : !place;
    const earlier = [...left].find((one) => isHere(one) && isSameDeferral(one, deferral));
    return earlier && left.delete(earlier)
      ? { ...deferral, tickedAs: earlier.tickedAs, tick: earlier.tick }
      : deferral;
  });
  return [...repeats, ...[...left].filter(({ place }) => place)].map((deferral, i) => ({
    ...deferral,
    id: `M${i + 1}`,
  }));
}
