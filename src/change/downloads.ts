import { reviewError } from '../base/errors';
import { plural } from '../base/text';
import type { LeftOut } from './change';
import type { ObjectStore } from './object-store';
import type { Comparison } from './scope';

const RULES = '.review/';

const NOT_DOWNLOADED: Omit<LeftOut, 'path'> = {
  status: 'unreviewed',
  reason: 'this partial clone lacks its content, which could not be downloaded',
  remedy: 'Review again while the remote can be reached.',
};

/** In a partial clone, gets the changed files and the team's rules, and says what the review must do without. */
export async function withDownloads(comparison: Comparison, store: ObjectStore): Promise<Comparison> {
  if (!store.partialClone) return comparison;
  const { baseTree, headTree, baseCommit, rulesCommit, uncopied = [], limitations = [] } = comparison;
  const committed = await store.commitTree(rulesCommit ?? baseCommit);
  const rules = await store.download([committed], (path) => path.startsWith(RULES));
  if (rules.length > 0) throw reviewError('rules_not_downloaded', rules);

  const changed = await store.differences(baseTree, headTree);
  const lacking = await store.download([baseTree, headTree], (path) => changed.has(path));
  const absent = await store.partialClone.absentFrom(headTree);
  const unsearched = `This partial clone lacks the content of ${plural(absent.size, 'file')}. Searches for callers and related code covered only the rest.`;
  return {
    ...comparison,
    // Git cannot compare what it lacks, so those files are made the same on both sides.
    baseTree:
      lacking.length > 0
        ? await store.treeWith(baseTree, new Map(lacking.map((path) => [path, changed.get(path) ?? null])))
        : baseTree,
    uncopied: [...uncopied, ...lacking.map((path) => ({ path, ...NOT_DOWNLOADED }))],
    limitations: absent.size > 0 ? [...limitations, unsearched] : limitations,
  };
}
