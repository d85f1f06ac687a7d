// npx tsx scripts/eval/detectors.ts COUNT CLONE...
// Prints every hit of the local checks on the last commits of each clone, for reading. No model is asked.
import { execFileSync } from 'node:child_process';
import { ReviewError } from '../../src/base/errors';
import { formatPlace } from '../../src/base/place';
import { readChange } from '../../src/change/read-change';
import { findRepository, type Repository } from '../../src/change/repository';
import { withSnapshot } from '../../src/change/snapshot';
import { gatherContext } from '../../src/context/gather';
import { detect } from '../../src/detectors/detect';
import type { LocalClaim } from '../../src/detectors/detector';
import { settingsFor } from '../../src/settings/resolve';

const settings = settingsFor([], {}, { budgets: { contextTokens: 0 } });

function claimsIn(repository: Repository, rev: string, intent: string): Promise<LocalClaim[]> {
  return withSnapshot(repository, { kind: 'commit', rev }, async (snapshot) => {
    const isExcluded = (): boolean => false;
    const change = await readChange(snapshot, isExcluded);
    const context = await gatherContext({ snapshot, change, settings, intent, isExcluded });
    const claims = await detect(context);
    for (const note of context.limitations) if (/local check/.test(note)) console.log(`${rev} ${note}`);
    return claims;
  });
}

async function survey(clone: string, count: number): Promise<void> {
  const args = ['log', '--no-merges', '--min-parents=1', `-n${count}`, '--format=%h %s'];
  const commits = [...execFileSync('git', args, { cwd: clone, encoding: 'utf8' }).matchAll(/^(\w+) (.*)$/gm)];
  const repository = await findRepository(clone);
  const hits = { certain: new Set<string>(), lead: new Set<string>(), unread: new Set<string>() };
  for (const [, commit = '', intent = ''] of commits) {
    const claims = await claimsIn(repository, commit, intent).catch((error: unknown) => {
      if (!(error instanceof ReviewError)) throw error;
      hits.unread.add(commit);
      return [];
    });
    for (const { strength, severity, place, title, related = [] } of claims) {
      hits[strength].add(commit);
      console.log(
        `${commit} ${strength} ${severity} ${formatPlace(place)}: ${title} ${related.slice(0, 3).map(formatPlace).join(' ')}`,
      );
    }
  }
  const read = commits.length - hits.unread.size;
  console.log(
    `${clone} up to ${commits[0]?.[1]}: of ${read} commits, ${hits.certain.size} with a certain finding, ${hits.lead.size} with a lead\n`,
  );
}

async function main([count, ...clones]: string[]): Promise<void> {
  if (!(Number(count) > 0) || clones.length === 0)
    throw new Error('Give a number of commits and one or more clones.');
  for (const clone of clones) await survey(clone, Number(count));
}

main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 2;
});
