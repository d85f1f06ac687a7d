import { posix } from 'node:path';
import { packageOf, pythonFor, scriptOf, type Checkout } from './project';
import { JUNIT } from './runners/junit';
import { RUNNERS } from './runners/list';
import type { Runner } from './runners/runner';
import { addingTo, endOfCommand, fill } from './shell';

/** A test command, made exact for one draft. */
export interface Command {
  line: string;
  /** The test's package. */
  folder: string;
  reader: Pick<Runner, 'read' | 'readable' | 'report' | 'reportFolders'>;
}

/** How a command starts a known runner: by name, or through a script of package.json. */
interface Start {
  runner: Runner;
  match: RegExpExecArray;
  script?: string;
}

const SCRIPT = /\b(npm|pnpm|yarn)(?:\s+(?:-s|--silent))?(?:\s+run(?:-script)?)?\s+(\w[\w:.-]*)/;

/** Adds what asks the runner for a structured result, and fills in the placeholders. */
export async function commandFor(project: Checkout, template: string, path: string): Promise<Command> {
  const start = await startOf(project, template, path);
  const runner = start?.runner;
  const folder = await packageOf(project, path, start?.script ? undefined : runner);
  const from = template.includes('{package}') ? folder : '.';
  const file = posix.relative(`/${from}`, `/${path}`);

  // A command that names its own report needs no flags.
  const asked = template.includes('{report}') ? undefined : start;
  const target = /\{(file|dir|name)\}/.test(template) ? '' : (runner?.target ?? '{file}');
  const line = start ? completed(template, start, target, Boolean(asked)) : `${template} ${target}`.trim();
  const reader = asked?.runner ?? JUNIT;
  return {
    folder,
    reader,
    line: fill(runner?.adapt?.(line, file) ?? line, {
      file: runner?.fileWords?.(file, `${start?.script} ${template}`) ?? [file],
      dir: [posix.dirname(file)],
      name: [posix.parse(file).name],
      package: [folder],
      report: [reader.report ?? ''],
      python: [await pythonFor(project, path, from)],
    }),
  };
}

async function startOf(project: Checkout, template: string, path: string): Promise<Start | undefined> {
  const call = SCRIPT.exec(template);
  const folder = template.includes('{package}') ? await packageOf(project, path) : '.';
  // Arguments reach only the last command of a script.
  const script = call && (await scriptOf(project, folder, call[2] ?? ''))?.split(/&&|;/).at(-1);
  for (const runner of RUNNERS) {
    const match = script ? runner.program.test(script) && call : runner.program.exec(template);
    if (match) return { runner, match, script: script ?? undefined };
  }
  return undefined;
}

function completed(
  template: string,
  { runner, match, script }: Start,
  target: string,
  asks: boolean,
): string {
  const after = match.index + match[0].length;
  const end = endOfCommand(template, after);
  // `pnpm test` keeps flags for itself, and `pnpm run test` hands them on.
  const program = match[0].replace(/^(pnpm(?: -\S+)?) test$/, '$1 run test');
  const given = template.slice(after, end);
  const flags = asks ? runner.flags(script ?? given) : '';
  const { flagsVariable: variable } = runner;
  const [prefix, first, last] = !variable
    ? ['', '', flags]
    : script && flags
      ? [addingTo(variable, flags), '', '']
      : ['', flags, ''];
  // npm keeps flags for itself until it sees this.
  const dashes = script && match[1] === 'npm' && last && !/\s--(\s|$)/.test(given) ? '--' : '';
  const words = [program, first, given.trim(), dashes, target, last].filter(Boolean).join(' ');
  return template.slice(0, match.index) + prefix + words + template.slice(end);
}
