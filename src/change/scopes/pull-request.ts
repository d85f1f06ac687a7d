import '../../base/zod';
import * as z from 'zod';
import { reviewError } from '../../base/errors';
import { parseJsonc } from '../../base/jsonc';
import { findProgram, runProgram, type ProgramRun } from '../../base/process';
import type { ObjectStore } from '../object-store';
import type { Repository } from '../repository';
import type { Comparison } from '../scope';
import { onRemotes } from './base-branch';
import { pullLabel } from './commits';
import { binariesOf, patchAlone, unapplied } from './patch';
import { readPatch } from './patch-text';
import { findCommit, forksOf, nearest } from './revisions';

const pullRequestSchema = z.object({
  title: z.string(),
  body: z.string().catch(''),
  headRefOid: z.string().catch(''),
  baseRefName: z.string().catch(''),
});

const GH_TIMEOUT_MS = 60_000;

/** How GitHub refuses a diff for its size. */
const DIFF_REFUSED = /HTTP 406|too_large|diff is taking too long/;

type PullRequest = z.infer<typeof pullRequestSchema> & { number: number; head?: string };
type Sides = Omit<Comparison, 'label' | 'headCommit'>;

/** The diff comes from GitHub, and the surrounding code from the head commit where this clone has it. No commit is fetched. */
export async function pullRequestChanges(number: number, store: ObjectStore): Promise<Comparison> {
  const { repository } = store;
  const [view, diff] = await Promise.all([
    gh(repository, ['pr', 'view', String(number), '--json', Object.keys(pullRequestSchema.shape).join(',')]),
    gh(repository, ['pr', 'diff', String(number), '--color', 'never']),
  ]);
  const facts = parseJsonc(
    'The answer of `gh pr view`',
    answerOf(view, number),
    pullRequestSchema,
    'Update the GitHub CLI.',
  );
  const pull = { ...facts, number, head: await findCommit(store.git, facts.headRefOid) };
  const isRefused = diff.exitCode !== 0 && DIFF_REFUSED.test(diff.stderr);
  return {
    ...(isRefused ? await fromClone(pull, store) : await fromDiff(answerOf(diff, number), pull, store)),
    label: pullLabel(number),
    headCommit: pull.head ?? null,
    intent: { text: `${pull.title}\n\n${pull.body}`, source: 'pull_request' },
  };
}

async function fromDiff(diff: string, pull: PullRequest, store: ObjectStore): Promise<Sides> {
  const { number, head } = pull;
  const name = `pull request ${number}`;
  const patch = readPatch(name, diff);
  const trees =
    (head ? await unapplied(patch, await store.commitTree(head), store) : undefined) ??
    (await patchAlone(
      patch,
      name,
      store,
      head
        ? `The diff of ${name} does not fit its head commit`
        : `The head of ${name} is not in this clone (\`gh pr checkout ${number}\` fetches it)`,
    ));
  return { ...trees, baseCommit: await commitBefore(pull, store), uncopied: binariesOf(patch) };
}

async function fromClone(pull: PullRequest, store: ObjectStore): Promise<Sides> {
  const { number, head, baseRefName } = pull;
  if (!head) throw reviewError('large_pull_request', number, 'head', `gh pr checkout ${number}`);
  // Once it is merged, only GitHub knows where it began. Older versions of `gh pr view` do not tell.
  const answer = await gh(store.repository, [
    'api',
    `repos/{owner}/{repo}/pulls/${number}`,
    '--jq',
    '.base.sha',
  ]);
  const stated = answer.exitCode === 0 ? await findCommit(store.git, answer.stdout.trim()) : undefined;
  const baseCommit = await commitBefore(pull, store, stated);
  if (!baseCommit) throw reviewError('large_pull_request', number, 'base', 'git fetch --all');
  const [baseTree, headTree] = await Promise.all([store.commitTree(baseCommit), store.commitTree(head)]);
  const doubt = ` If this clone's ${baseRefName} is out of date, that takes in other commits: fetch it.`;
  const limitation = `GitHub gives no diff of this size, so it was made here, from ${baseCommit.slice(0, 8)}.`;
  return { baseTree, headTree, baseCommit, limitations: [limitation + (stated ? '' : doubt)] };
}

/** A commit that holds none of the pull request, to take the rules from. Null when there is none to be sure of. */
async function commitBefore(
  { baseRefName, head }: PullRequest,
  { git, repository }: ObjectStore,
  statedBase?: string,
): Promise<string | null> {
  const found = await Promise.all(
    [...onRemotes(baseRefName), baseRefName].map((name) => findCommit(git, name)),
  );
  const local = found.pop();
  const published = [statedBase, ...found].filter((commit) => commit !== undefined);
  const targets = published.length > 0 || !local ? published : [local];
  if (!head) return targets[0] ?? repository.head;
  return nearest((await forksOf(git, head, targets)).filter(({ distance }) => distance > 0))?.commit ?? null;
}

async function gh({ root, git, location }: Repository, args: string[]): Promise<ProgramRun> {
  const program = await findProgram('gh');
  if (!program) throw reviewError('no_gh');
  const env = {
    ...location,
    GH_PROMPT_DISABLED: '1',
    GH_NO_UPDATE_NOTIFIER: '1',
    GH_FORCE_TTY: undefined,
    CLICOLOR_FORCE: undefined,
  };
  return runProgram(program, args, { cwd: root, env, timeoutMs: GH_TIMEOUT_MS, signal: git.signal });
}

function answerOf({ exitCode, truncated, timedOut, stdout, stderr }: ProgramRun, number: number): string {
  if (truncated)
    throw reviewError(
      'too_large',
      `the diff of pull request ${number} is over 32 MB`,
      'review its commits one by one',
    );
  if (exitCode === 0) return stdout;
  throw reviewError('gh_failed', number, timedOut ? 'no answer in 60 s' : stderr.trim());
}
