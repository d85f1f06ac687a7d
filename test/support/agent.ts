import { readFileSync, writeFileSync } from 'node:fs';
import { verdict } from './fake-api';

/** Writes the replies as an agent would. `answers` is by task or by kind; other lenses find nothing, and verifiers confirm. */
export function answerTasks(tasks, answers = {}) {
  for (const { task, prompt_file, reply_file } of tasks) {
    const [kind, subject = ''] = task.split(':');
    const request = { candidateIds: subject.split(','), instruction: readFileSync(prompt_file, 'utf8') };
    const usual = { lens: { findings: [] }, verify: verdict }[kind];
    const answer = answers[task] ?? answers[kind] ?? usual;
    const reply = typeof answer === 'function' ? answer(request) : answer;
    writeFileSync(reply_file, typeof reply === 'string' ? reply : JSON.stringify(reply));
  }
}
