import { Argument, type Command } from 'commander';
import { commandWith, REVIEW_FLAGS, type Options } from '../options';
import { installHook } from './install';
import { HOOKS, runHook, type Hook } from './run';

export function hookCommand(): Command {
  const command = commandWith('review-deep hook', [...REVIEW_FLAGS, 'failOn', 'format'])
    .description(
      '`install` sets up a git hook, and never overwrites one. `run` is what that hook calls, with the flags that `install` was given.',
    )
    .addArgument(new Argument('<action>').choices(['install', 'run']))
    .addArgument(new Argument('[hook]', 'By default, pre-commit.').choices(HOOKS))
    .option('--pre-push', 'The same as naming the hook pre-push.');
  // A hook must be quick, and an outage must not stop work.
  for (const [name, value] of Object.entries({ mode: 'quick', failOn: 'block', format: 'text' }))
    command.setOptionValueWithSource(name, value, 'default');
  const typed: string[] = [];
  for (const option of command.options.filter(({ long }) => long !== '--pre-push'))
    command.on(`option:${option.name()}`, (value?: string) =>
      typed.push(`--${option.name()}${value === undefined ? '' : `=${value}`}`),
    );
  return command.setOptionValue('typed', typed);
}

export function runHookCommand(
  { typed = [], ...options }: Options & { prePush?: true; typed?: string[] },
  action?: string,
  named?: string,
): Promise<number> {
  const hook = (named ?? (options.prePush ? 'pre-push' : 'pre-commit')) as Hook;
  return action === 'install' ? installHook(hook, typed) : runHook(hook, options);
}
