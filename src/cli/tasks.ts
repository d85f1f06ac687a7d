import { plural } from '../base/text';
import type { AgentTask } from '../model/agent/exchange';
import { EXIT } from './exit-code';
import type { Format } from './options';
import { asJson, print, progress } from './terminal';

// How an agent is told of its tasks.

/** Prints the tasks, to standard error where standard output is for a format that cannot hold them. */
export function printTasks(tasks: AgentTask[], format: Format = 'text'): number {
  if (format === 'json' || format === 'findings') print(asJson({ tasks }));
  else if (format === 'text' || format === 'markdown') print(renderTasks(tasks));
  else progress.write(renderTasks(tasks));
  progress.say(nextStep(tasks, 'run the same command again'));
  return EXIT.waiting;
}

function renderTasks(tasks: AgentTask[]): string {
  const rows = tasks.map(({ task, prompt_file, reply_file, problem }) =>
    [
      `- ${task}`,
      `  read:  ${prompt_file}`,
      `  write: ${reply_file}`,
      ...(problem ? [`  again: ${problem}`] : []),
    ].join('\n'),
  );
  return `# review-deep: waiting for ${plural(tasks.length, 'task')}\n\n${rows.join('\n')}\n`;
}

export function nextStep(tasks: AgentTask[], again: string): string {
  return `It is not done: it waits for ${plural(tasks.length, 'task')}. Have each prompt file answered in a fresh context, such as a subagent's, then ${again}. Edit nothing in the repository meanwhile, or the tasks start anew.`;
}
