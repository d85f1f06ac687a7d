import { plural } from '../base/text';
import type { AgentTask } from '../model/agent/exchange';

// How an agent is told of its tasks.

export function renderTasks(tasks: AgentTask[]): string {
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
  return `The review is not done: it waits for ${plural(tasks.length, 'task')}. Have each prompt file answered in a fresh context, such as a subagent's, then ${again}. Edit nothing in the repository meanwhile, or the tasks start anew.`;
}
