import '../base/zod';
import { join } from 'node:path';
import * as z from 'zod';
import { unique } from '../base/collections';
import { readText } from '../base/files';
import { changedPaths } from '../change/change';
import type { Snapshot } from '../change/snapshot';
import { RULES_FILE, TEAM_DISMISSALS } from '../settings/choices';
import type { Context } from './gather';
import { isRuleFile } from './rule-files';

export const ruleUseSchema = z.object({
  path: z.string(),
  status: z.enum(['used', 'not_yet', 'skipped']).describe('An edited file is both `used` and `not_yet`.'),
  reason: z.string(),
});
export type RuleUse = z.infer<typeof ruleUseSchema>;

/** Which rule files a review follows, and which it does not. `teamFiles` are those of `.review/` that were loaded. */
export async function rulesUsed(
  { partitions, change }: Context,
  teamFiles: string[],
  snapshot: Snapshot,
): Promise<RuleUse[]> {
  const rules = partitions
    .flatMap(({ instructions }) => instructions)
    .filter(({ background }) => !background);
  const used = unique([...rules.flatMap(({ path, text }) => (text ? path : [])), ...teamFiles]);
  const skipped = new Map(
    rules.filter(({ path }) => !used.includes(path)).map((one) => [one.path, one.isOff]),
  );
  const edited = changedPaths(change).filter(
    (path) => (isRuleFile(path) || used.includes(path)) && path !== TEAM_DISMISSALS,
  );
  const pending = !edited.includes(RULES_FILE) && (await hasUncommittedRules(snapshot)) ? [RULES_FILE] : [];
  const all = (paths: string[], status: RuleUse['status'], reason: string): RuleUse[] =>
    paths.map((path) => ({ path, status, reason }));
  return [
    ...all(used, 'used', ''),
    ...all(
      edited,
      'not_yet',
      'a change cannot set its own rules: they count once it is committed, or its branch is merged',
    ),
    ...all(pending, 'not_yet', 'its edits count once they are committed'),
    ...[...skipped].flatMap(([path, why]) =>
      all([path], 'skipped', why ?? 'the rules before it leave no room'),
    ),
  ];
}

/** Someone who has just made a rule expects the next review to follow it. */
async function hasUncommittedRules({ scope, repository, committed }: Snapshot): Promise<boolean> {
  if (!['staged', 'working', 'files', 'since-last', 'branch'].includes(scope.kind)) return false;
  const onDisk = await readText(join(repository.root, RULES_FILE)).catch(() => undefined);
  return (
    onDisk !== undefined &&
    onDisk.replaceAll('\r', '') !== (await committed.read(RULES_FILE))?.replaceAll('\r', '')
  );
}
