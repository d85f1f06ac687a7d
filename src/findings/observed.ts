import { minBy } from '../base/collections';
import { distance } from '../base/place';
import { changedPlaces } from '../change/change';
import type { Exhibit } from '../lenses/exhibit';
import type { Claim } from '../lenses/reply';
import type { Observation } from './finding';
import { Haystack, type Sources } from './quotes';

/** Splits a runtime lens's claim into its checked quotes of the running app and a claim about code. */
export function observe(
  claim: Claim,
  exhibit: Exhibit,
  sources: Sources,
): { claim: Claim; observed: Observation[] } {
  // A quote of code shows nothing about the run, even where a traceback repeats it.
  const observed = [claim, ...claim.related]
    .filter((citation) => !sources.locate(citation))
    .flatMap(({ excerpt }) => find(excerpt, exhibit));
  const quotesTheRun = !sources.locate(claim) && find(claim.excerpt, exhibit).length > 0;
  return { claim: quotesTheRun ? atNearestChange(claim, sources) : claim, observed };
}

function find(excerpt: string, { parts }: Exhibit): Observation[] {
  if (!/[\p{L}\p{N}]/u.test(excerpt)) return [];
  return parts
    .flatMap(({ source, entries }) =>
      new Haystack(entries).find(excerpt).map(({ start }) => ({ source, index: start - 1, excerpt })),
    )
    .slice(0, 1);
}

function atNearestChange(claim: Claim, sources: Sources): Claim {
  const file = sources.changeOf(sources.resolve(claim.file) ?? '') ?? sources.files[0];
  if (!file) return claim;
  const cited = { file: file.path, start: claim.start_line, end: claim.start_line };
  const hunk = minBy(changedPlaces(file), (place) => distance(place, cited));
  if (!hunk) return claim;
  const line = Math.min(Math.max(cited.start, hunk.start), hunk.end);
  const excerpt = sources.codeAt({ file: file.path, start: line, end: line });
  // Its replacement was not written for a line that it quoted.
  return { ...claim, file: file.path, start_line: line, end_line: line, excerpt, replacement: '' };
}
