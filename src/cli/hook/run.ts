import { appendFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { minBy, unique } from '../../base/collections';
import { messageOf, ReviewError } from '../../base/errors';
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
      return [...(worst ? [dismissStep(worst.id)] : []), skip];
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
  const list = PRE_COMMIT || process.stdin.isTTY ? `HEAD ${named} refs/heads/` : await text(process.stdin);
  const tips = [...list.matchAll(/^\S+ (?!0+ )(\w+) refs\/heads\//gm)].map(([, tip = '']) => tip);
  const scopes = await Promise.all(unique(tips).map((tip) => unpushed(tip, repository)));
  return scopes.filter((scope) => scope !== undefined);
}

async function unpushed(tip: string, { git, head }: Repository): Promise<string | undefined> {
  const rows = (await git.text(['rev-list', '--boundary', tip, '--not', '--remotes', '--'])).split('\n');
  const starts = await Promise.all(
    rows
      .filter((row) => row.startsWith('-'))
      .map(async (row) => ({
        commit: row.slice(1),
        count: Number(await git.text(['rev-list', '--count', `${row.slice(1)}..${tip}`])),
      })),
  );
  const start = minBy(starts, ({ count }) => count)?.commit;
  if (!start && rows[0]) progress.say('This is the first push of its history, which is not reviewed.');
  return (
    start &&
    (tip === head || tip === 'HEAD'
      ? `branch:${start.slice(0, 12)}`
      : `${start.slice(0, 12)}..${tip.slice(0, 12)}`)
  );
}
