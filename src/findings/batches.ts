import { groupBy, packEvenly } from '../base/collections';
import { compareText } from '../base/text';
import { partitionFor, type Context, type Partition } from '../context/gather';
import type { Settings } from '../settings/resolve';
import type { Finding } from './finding';
import { bySeverity } from './order';

/** The material that a finding is checked against: what its finder read. */
export function partitionOf({ finder, place }: Finding, { partitions }: Context): Partition | undefined {
  return finder.partition === undefined ? partitionFor(partitions, place.file) : partitions[finder.partition];
}

/** Few requests, with the candidates of one file together where they fit. Those with the worst findings come first. */
export function batchesOf(pending: Finding[], context: Context, { depth, budgets }: Settings): Finding[][] {
  const most = depth.candidatesPerRequest;
  const batches = [...groupBy(pending, (finding) => partitionOf(finding, context)).values()].flatMap(
    (all) => {
      // Those that were confirmed once share requests.
      const singles = all
        .filter(({ finder }) => finder.carried !== 'verify')
        .sort(bySeverity)
        .slice(0, depth.verifies.includes('Nit') ? budgets.singleVerifiers : 0);
      const byPlace = all
        .filter((finding) => !singles.includes(finding))
        .sort((a, b) => compareText(a.place.file, b.place.file) || a.place.start - b.place.start);
      const runs = [...groupBy(byPlace, ({ place }) => place.file).values()].flatMap((ofFile) =>
        packEvenly(ofFile, () => 1, most),
      );
      const shared = packEvenly(runs, ({ length }) => length, most).map((packed) => packed.flat());
      return [...singles.map((finding) => [finding]), ...shared];
    },
  );
  const worstOf = (batch: Finding[]): Finding => batch.toSorted(bySeverity)[0] as Finding;
  return batches.sort((a, b) => bySeverity(worstOf(a), worstOf(b)));
}
