import '../../base/zod';
import * as z from 'zod';
import { reviewError } from '../../base/errors';
import { parseJsonc } from '../../base/jsonc';
import { findProgram, runProgram } from '../../base/process';
import type { ObjectStore } from '../object-store';
import type { Repository } from '../repository';
import type { Comparison } from '../scope';
import { findCommit, findMergeBase } from './commits';
import { binariesOf, patchAlone, unapplied } from './patch';
import { readPatch } from './patch-text';

const pullRequestSchema = z.object({
  title: z.string(),
  body: z.string().catch(''),
  headRefOid: z.string().catch(''),
  baseRefName: z.string().catch(''),
});

const GH_TIMEOUT_MS = 60_000;

/** The diff comes from GitHub, and the surrounding code from the head commit where this clone has it. Nothing is fetched. */
export async function pullRequestChanges(number: number, store: ObjectStore): Promise<Comparison> {
  const { repository } = store;
  const name = `pull request ${number}`;
  const [view, diff] = await Promise.all([
    gh(repository, number, ['view', '--json', Object.keys(pullRequestSchema.shape).join(',')]),
    gh(repository, number, ['diff', '--color', 'never']),
  ]);
  const { title, body, headRefOid, baseRefName } = parseJsonc(
    'The answer of `gh pr view`',
    view,
    pullRequestSchema,
    'Update the GitHub CLI.',
  );
  const patch = readPatch(name, diff);
  const head = await findCommit(repository.git, headRefOid);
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
  return {
    ...trees,
    label: `changes in ${name}`,
    baseCommit: await commitBefore(repository, baseRefName, head),
    headCommit: head ?? null,
    uncopied: binariesOf(patch),
    intent: { text: `${title}\n\n${body}`, source: 'pull_request' },
  };
}

/** A commit that holds none of the pull request, to take the rules from. Null when there is none to be sure of. */
async function commitBefore(
  { git, head: checkedOut }: Repository,
  baseName: string,
  head?: string,
): Promise<string | null> {
  const target = (await findCommit(git, `origin/${baseName}`)) ?? (await findCommit(git, baseName));
  if (!head) return target ?? checkedOut;
  const base = target && (await findMergeBase(git, target, head));
  return base && base !== head ? base : null;
}

async function gh(
  { root, git }: Repository,
  number: number,
  [command = '', ...args]: string[],
): Promise<string> {
  const program = await findProgram('gh');
  if (!program) throw reviewError('no_gh');
  const env = {
    GH_PROMPT_DISABLED: '1',
    GH_NO_UPDATE_NOTIFIER: '1',
    GH_FORCE_TTY: undefined,
    CLICOLOR_FORCE: undefined,
  };
  const outcome = await runProgram(program, ['pr', command, String(number), ...args], {
    cwd: root,
    env,
    timeoutMs: GH_TIMEOUT_MS,
    signal: git.signal,
  });
  if (outcome.exitCode === 0 && !outcome.truncated) return outcome.stdout;
  throw reviewError(
    'gh_failed',
    number,
    outcome.timedOut ? 'no answer in 60 s' : outcome.stderr.trim() || 'its answer is too large',
  );
}
