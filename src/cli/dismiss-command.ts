import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { ReviewError, reviewError } from '../base/errors';
import { formatPlace } from '../base/place';
import { dismiss, findingById, undoDismissal } from '../review';
import { COMMIT_FOR_TEAM, TEAM_DISMISSALS } from '../settings/choices';
import { EXIT } from './exit-code';
import { commandWith } from './options';
import { print } from './terminal';

interface Options {
  reason?: string;
  team?: boolean;
  undo?: boolean;
  outputDir?: string;
}

export function dismissCommand(): Command {
  return commandWith('review-deep dismiss', [])
    .description('Sets a finding aside until its code changes. It covers that problem alone.')
    .argument('<id>', "the finding's id, from a report")
    .option('--reason <text>', 'why it is no problem')
    .option('--team', `also write ${TEAM_DISMISSALS}, which counts for everyone once it is merged`)
    .addOption(new Option('--undo', "bring it back, from the team's file too").conflicts('reason'))
    .option('--output-dir <dir>', 'where its audit file is, if the review was given another folder');
}

export async function runDismiss(options: Options, id = ''): Promise<number> {
  print(`${await run(id, options)}\n`);
  return EXIT.pass;
}

async function run(id: string, { reason, team, undo, outputDir }: Options): Promise<string> {
  const site = { folder: process.cwd(), outputDir: outputDir && resolve(outputDir) };
  if (undo) {
    // A teammate's dismissal may be of a finding that no review here has had.
    const known = await findingById(site, id).catch((error: unknown) => {
      if (!(error instanceof ReviewError && error.code === 'no_such_finding')) throw error;
    });
    const undone = await undoDismissal(site, known?.finding ?? id);
    if (!undone.own && !undone.team) {
      if (known) return `${id} is not dismissed.`;
      throw reviewError('no_such_finding', id, 'finding');
    }
    return `${id} is no longer dismissed.${undone.team ? ` Commit ${TEAM_DISMISSALS}: reviews honour the committed one.` : ''}`;
  }
  const reviewed = await findingById(site, id);
  await dismiss(site, reviewed, { reason: reason?.trim(), forTeam: team });
  const { severity, place, title } = reviewed.finding;
  return [
    `Dismissed the ${severity} at ${formatPlace(place)}: ${title}`,
    ...(team ? [COMMIT_FOR_TEAM] : []),
    `To undo: review-deep dismiss ${id} --undo`,
  ].join('\n');
}
