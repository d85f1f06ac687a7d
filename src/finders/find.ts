import { earlierCommits } from './earlier-commits';
import type { Finder, Found, Search } from './finder';
import { lenses } from './lenses';
import { linters } from './linters';
import { localChecks } from './local-checks';

/** A new way of finding is one file, and a name here. */
const FINDERS: Finder[] = [localChecks, earlierCommits, lenses, linters];

/** Runs the finders side by side, and joins what they return in their order. */
export async function find(search: Search, finders = FINDERS): Promise<Found> {
  const all = await Promise.all(finders.map(async (finder) => finder(search)));
  const joined = <T>(listOf: (found: Partial<Found>) => T[] | undefined): T[] =>
    all.flatMap((found) => listOf(found) ?? []);
  return {
    claims: joined(({ claims }) => claims),
    coverage: joined(({ coverage }) => coverage),
    gaps: joined(({ gaps }) => gaps),
    limitations: joined(({ limitations }) => limitations),
    deferrals: joined(({ deferrals }) => deferrals),
    testGaps: joined(({ testGaps }) => testGaps),
    escalations: joined(({ escalations }) => escalations),
    changeMap: all.find(({ changeMap }) => changeMap)?.changeMap ?? null,
    conformance: all.find(({ conformance }) => conformance)?.conformance ?? null,
  };
}
