import { appendFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { unique } from '../../base/collections';
import { messageOf, ReviewError } from '../../base/errors';
import { splitLines } from '../../base/text';
import type { Repository } from '../../change/repository';
import { openFindings, type Review } from '../../report/review';
import { findRepository } from '../../review';
import { EXIT, exitCodeOf } from '../exit-code';
import { hintsFor } from '../hints';
import { dismissStep } from '../next-steps';
import type { Options } from '../options';
import { reviewCommand } from '../review-command';
import { progress } from '../terminal';

export const HOOKS = ['pre-commit', 'pre-push'] as const;
export type Hook = (typeof HOOKS)[number];

export async function runHook(hook: Hook, options: Options): Promise<number> {
  const verb = hook === 'pre-push' ? 'push' : 'commit';
  const skip = `To ${verb} without a review: ${process.env.PRE_COMMIT ? `SKIP=review-deep${verb === 'push' ? '-push' : ''} git ${verb}` : `git ${verb} --no-verify`}`;
  const stepsAfter = (review: Review): string[] => {
    const [worst] = openFindings(review);
    if (exitCodeOf(review, options.failOn) !== EXIT.pass)
      return [...(worst ? [dismissStep(worst.id, options)] : []), skip];
    if (review.verdict.complete) return [];
    const notice = `The ${verb} goes ahead without a whole review. To see why: review-deep doctor`;
    tellTerminal(notice);
    return [notice];
  };
  try {
    for (const diff of hook === 'pre-push' ? await pushedScopes() : ['staged']) {
      const code = await reviewCommand({ ...options, diff }, stepsAfter);
      if (code === EXIT.waiting) progress.say(skip);
      if (code !== EXIT.pass) return code;
    }
    return EXIT.pass;
  } catch (error) {
    if (!(error instanceof ReviewError) || error.code === 'cancelled') throw error;
    progress.say(`${[messageOf(error), hintsFor(options.provider)[error.code]].join(' ').trim()}\n${skip}`);
    return EXIT.badInput;
  }
}

/** A runner may hide what a hook that passes says. Ours for pre-commit is set to show it. */
function tellTerminal(notice: string): void {
  if (process.stdout.isTTY || process.stderr.isTTY || process.env.PRE_COMMIT || process.platform === 'win32')
    return;
  try {
    appendFileSync('/dev/tty', `review-deep: ${notice}\n`, { flag: 'r+' });
  } catch {
    // There is no terminal.
  }
}

/** For each branch that is being pushed, the commits that no remote has yet. */
async function pushedScopes(): Promise<string[]> {
  const repository = await findRepository(process.cwd());
  // pre-commit reads git's list itself, and names the first commit in it.
  const { PRE_COMMIT, PRE_COMMIT_TO_REF: named = 'HEAD' } = process.env;
  const list = PRE_COMMIT || process.stdin.isTTY ? '' : await text(process.stdin);
  // Without a list, an earlier line of the hook has read it.
  const tips = list.trim() ? tipsIn(list) : [named];
  const scopes = await Promise.all(unique(tips).map((tip) => unpushed(tip, repository)));
  return scopes.filter((scope) => scope !== undefined);
}

/** A row is `<what was typed> <commit> <remote ref> <its commit>`, and what was typed may hold spaces. */
function tipsIn(list: string): string[] {
  return splitLines(list).flatMap((row) => {
    const [tip = '', ref = ''] = row.trim().split(' ').slice(-3);
    return /^0*$/.test(tip) || /^refs\/(tags|notes)\//.test(ref) ? [] : [tip];
  });
}

async function unpushed(tip: string, { git, head }: Repository): Promise<string | undefined> {
  const rowsOf = async (...args: string[]): Promise<string[]> =>
    (await git.text(args)).split('\n').filter(Boolean);
  const range = [tip, '--not', '--remotes', '--'];
  const rows = await rowsOf('rev-list', '--boundary', ...range);
  const edges = rows.filter((row) => row.startsWith('-')).map((row) => row.slice(1));
  if (edges.length === 0) {
    if (rows.length > 0) progress.say('This is the first push of its history, which is not reviewed.');
    return undefined;
  }
  // After a merge, the change is measured from what was merged in. Else other people's code would be part of it.
  const [oldest = ''] = (await rowsOf('rev-list', '--first-parent', '--parents', ...range)).slice(-1);
  const latest = await rowsOf('merge-base', '--independent', ...edges);
  const start = (latest.find((commit) => commit !== oldest.split(' ')[1]) ?? latest[0] ?? '').slice(0, 12);
  return tip === head || tip === 'HEAD' ? `branch:${start}` : `${start}..${tip.slice(0, 12)}`;
}
