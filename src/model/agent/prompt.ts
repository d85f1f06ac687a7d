import { schemaInWords, type ModelRequest } from '../model';

// What an agent reads in place of a request.

/** What the tasks of a review have in common. */
export function sharedText({ system, replySchema, material }: ModelRequest): string {
  return [
    '# Your role',
    system,
    '# The form of your reply',
    schemaInWords(replySchema),
    '# The material',
    `${material}\n`,
  ].join('\n\n');
}

interface Handed {
  sharedFile: string;
  replyFile: string;
  /** Where the reviewed code is. */
  whereabouts: string;
  problem?: string;
}

export function promptText(
  { task, instruction, tools }: ModelRequest,
  { sharedFile, replyFile, whereabouts, problem }: Handed,
): string {
  const steps = [
    `1. Read all of ${sharedFile}. It has your role, the form of your reply and the change.`,
    '2. Do the task at the end of this file, and no other.',
    `3. Write your reply to ${replyFile}, as one JSON object and nothing else. Whatever the schema says, you may leave out what is empty, but for the list that your task is about. Change no other file.`,
  ];
  const lookingUp = `If your task lets you look things up, use your own tools in place of read_file, search and list_files, and only to read. Do not open files that hold secrets, such as .env, or the replies to other tasks. ${whereabouts}`;
  const parts = [
    `# A task for Review Deep: ${task.split(':')[0] === 'verify' ? 'verify' : task}`,
    problem && `Your last reply to this task could not be used: ${problem}`,
    steps.join('\n'),
    ...(tools.length > 0 ? ['## Looking things up', lookingUp] : []),
    '## The task',
    `${instruction}\n`,
  ];
  return parts.filter(Boolean).join('\n\n');
}
