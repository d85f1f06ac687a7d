import { messageOf } from '../base/errors';
import { inert } from '../base/text';
import { EXIT } from './exit-code';
import { outputTo } from './output';
import { Progress } from './progress';

// Standard output is the result alone, and all else goes to standard error.

const stdout = outputTo(process.stdout, (error) => lose('standard output', error));
export const progress = new Progress(outputTo(process.stderr, (error) => lose('standard error', error)));

export function print(text: string): void {
  progress.clear();
  stdout.write(inert(text));
}

/** For text that is inert already, but for its colours. */
export function printColoured(text: string): void {
  progress.clear();
  stdout.write(text);
}

export function hasColour(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== '0' : Boolean(process.stdout.isTTY) && TERM !== 'dumb';
}

export function asJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** Output that is missing or cut short must not be taken for a result. */
function lose(name: string, error: unknown): void {
  progress.say(`${name} could not be written (${messageOf(error)}). Free some space, or send it elsewhere.`);
  if (process.exitCode !== EXIT.interrupted) process.exitCode = EXIT.badInput;
}

/** Until this is called there is nothing to clean up, so Ctrl-C simply ends the process, as does a second one. */
export function interruption(): AbortSignal {
  const interrupt = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => interrupt.abort());
  return interrupt.signal;
}
