import { minBy } from '../base/collections';
import { distance } from '../base/place';
import { changedPlaces } from '../change/change';
import type { Exhibit } from '../lenses/exhibit';
import type { Claim, Observation } from './claim';
import { SearchableText, type Sources } from './quotes';

/** A runtime lens's claim, with its quotes of the running app checked and set apart from those of code. */
export function observe(claim: Claim, exhibit: Exhibit, sources: Sources): Claim {
  const own = { place: claim.place, excerpt: claim.quote.excerpt };
  // A quote of code shows nothing about the run, even where a traceback repeats it.
  const observed = [own, ...claim.related]
    .filter((evidence) => !sources.locate(evidence))
    .flatMap(({ excerpt }) => find(excerpt, exhibit));
  const quotesTheRun = !sources.locate(own) && find(own.excerpt, exhibit).length > 0;
  return {
    ...(quotesTheRun ? atNearestChange(claim, sources) : claim),
    ...(observed.length > 0 && { observed }),
  };
}

function find(excerpt: string, { parts }: Exhibit): Observation[] {
  if (!/[\p{L}\p{N}]/u.test(excerpt)) return [];
  return parts
    .flatMap(({ source, entries }) =>
      new SearchableText(entries).find(excerpt).map(({ start }) => ({ source, index: start - 1, excerpt })),
    )
    .slice(0, 1);
}

function atNearestChange(claim: Claim, sources: Sources): Claim {
  const file = sources.changeOf(sources.resolve(claim.place.file) ?? '') ?? sources.files[0];
  if (!file) return claim;
  const cited = { file: file.path, start: claim.place.start, end: claim.place.start };
  const hunk = minBy(changedPlaces(file), (place) => distance(place, cited));
  if (!hunk) return claim;
  const line = Math.min(Math.max(cited.start, hunk.start), hunk.end);
  const place = { file: file.path, start: line, end: line };
  // Its replacement was not written for a line that it quoted.
  return {
    ...claim,
    place,
    quote: { ...claim.quote, excerpt: sources.codeAt(place) },
    fix: { ...claim.fix, edit: undefined },
  };
}
