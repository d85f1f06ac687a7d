import { groupBy } from '../base/collections';
import { isTest } from '../change/file-kinds';
import { passingLines } from '../change/passing-lines';
import { Redactor } from '../context/redaction';
import { claimOf, type Claim } from '../findings/claim';
import type { Found, Search } from './finder';

/** Secrets that one of the change's commits adds and a later one takes out, which is how many people answer that Block. */
export async function earlierCommits({
  snapshot,
  context,
  routing,
}: Omit<Search, 'onLens'>): Promise<Pick<Found, 'claims'>> {
  const { change, secrets: lasting, isExcluded } = context;
  const claims: Claim[] = [];
  const known = new Set(lasting.map(({ digest }) => digest));
  const versions = routing.runtimeOnly ? [] : await passingLines(snapshot, isExcluded);
  for (const [commit, unread] of groupBy(versions, (version) => version.commit)) {
    const { secrets } = await new Redactor().redactChange({ ...change, files: [], withheld: [], unread });
    for (const { file, kind, certain, digest } of secrets) {
      if (!certain || isTest(file) || known.has(digest)) continue;
      known.add(digest);
      claims.push(
        claimOf({
          finder: { lens: 'security', source: 'detector', certain: true },
          severity: 'Block',
          impact: 'high',
          category: 'security',
          kind: 'absence',
          place: { file, start: 1, end: 1 },
          title: `A secret is left in an earlier commit (${kind} #${digest})`,
          rationale: `Commit ${commit.slice(0, 8)} adds it to ${file}. It was taken out later, but anyone who can read that commit can use it.`,
          remedy: `Rewrite that commit, as with \`git rebase -i ${commit.slice(0, 8)}~\`. If it was ever pushed, revoke the secret and dismiss this.`,
        }),
      );
    }
  }
  return { claims };
}
