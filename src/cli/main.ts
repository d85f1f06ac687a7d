import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { CommanderError, type Command } from 'commander';
import { ReviewError } from '../base/errors';
import { packagePath } from '../base/locations';
import { askCommand, runAsk } from './ask-command';
import { dismissCommand, runDismiss } from './dismiss-command';
import { doctor, doctorCommand } from './doctor-command';
import { EXIT } from './exit-code';
import { hintsFor } from './hints';
import { hookCommand, runHookCommand } from './hook/command';
import { mcpCommand, serve } from './mcp/server';
import { commandLine, commandWith, type Options } from './options';
import { reviewCommand } from './review-command';
import { print, progress } from './terminal';

// A review ends before the optimising compiler has paid for the time that it takes from git.
setFlagsFromString('--liftoff-only');

/** How to read a command's arguments, and what gives its exit code. */
type Job = [() => Command, (options: never, ...args: string[]) => Promise<number> | number];

const COMMANDS: Record<string, Job> = {
  ask: [askCommand, runAsk],
  dismiss: [dismissCommand, runDismiss],
  doctor: [doctorCommand, doctor],
  hook: [hookCommand, runHookCommand],
  mcp: [mcpCommand, serve],
  skill: [
    () =>
      commandWith('review-deep skill', []).description(
        'Prints SKILL.md, which teaches a coding agent to use this.',
      ),
    () => {
      print(readFileSync(packagePath('skills', 'review-deep', 'SKILL.md'), 'utf8'));
      return EXIT.pass;
    },
  ],
};

/** The command that reviews, which has no name and takes no words. */
function bareCommand(): Command {
  return commandLine()
    .allowExcessArguments()
    .hook('preAction', (command) => {
      const [word] = command.args;
      if (word === undefined) return;
      command.error(
        Object.hasOwn(COMMANDS, word)
          ? `error: a command comes before its flags: review-deep ${word} …`
          : `error: "${word}" is not a command. A review needs none: name what to review with --diff, and put a flag's value in quotes if it has spaces.`,
      );
    });
}

async function main(typed: string[]): Promise<number> {
  const args = typed[0] === 'help' ? [...typed.slice(1), '--help'] : typed;
  const named = Object.hasOwn(COMMANDS, args[0] ?? '') ? COMMANDS[args.shift() ?? ''] : undefined;
  const [describe, run] = named ?? [bareCommand, (options: Options) => reviewCommand(options)];
  const command = describe().configureOutput({ writeOut: print, writeErr: (text) => progress.write(text) });
  try {
    command.parse(args, { from: 'user' });
    return await run(command.opts<never>(), ...command.args);
  } catch (error) {
    return exitCodeOfError(error, command.opts<Options>());
  }
}

function exitCodeOfError(error: unknown, { provider }: Options): number {
  progress.clear();
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.pass : EXIT.badInput;
  if (!(error instanceof ReviewError)) {
    const detail = error instanceof Error ? error.stack : String(error);
    progress.say(`the review stopped on an unexpected error, so it is not a pass.\n${detail}`);
    return EXIT.incomplete;
  }
  progress.say([error.message, hintsFor(provider)[error.code]].filter(Boolean).join(' '));
  return error.code === 'cancelled' ? EXIT.interrupted : EXIT.badInput;
}

void main(process.argv.slice(2)).then(
  (code) => (process.exitCode = code === EXIT.interrupted ? code : (process.exitCode ?? code)),
);
