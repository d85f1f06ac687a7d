import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { remember } from '../../base/collections';
import { messageOf, ReviewError } from '../../base/errors';
import { readText, writeAtomically } from '../../base/files';
import { hashOf } from '../../base/hash';
import { compareText } from '../../base/text';
import { noReply, type Model, type ModelRequest, type ModelTraits } from '../model';
import { promptText, sharedText } from './prompt';

export interface AgentTask {
  task: string;
  prompt_file: string;
  reply_file: string;
  /** Why the last reply could not be used. */
  problem?: string;
}

/** The review cannot go on until an agent has answered. Nothing of it is saved but the tasks. */
export class Waiting extends ReviewError {
  constructor(private readonly open: Map<string, AgentTask>) {
    super('waiting', "The review is waiting for an agent's answers, so it is not a pass yet.");
  }

  get tasks(): AgentTask[] {
    return [...this.open.values()].sort((a, b) => compareText(a.prompt_file, b.prompt_file));
  }
}

export interface Exchange {
  /** Of one state of the code. A reply counts for no other. */
  state: string;
  folder: string;
  /** Called before the first file is written. It says where the reviewed code is. */
  open: () => Promise<string>;
}

/** A model whose requests are prompt files, and whose replies an agent writes between two runs. */
export function agentModel(traits: ModelTraits, { state, folder, open }: Exchange): Model {
  const tasks = new Map<string, AgentTask>();
  const written = new Map<string, Promise<void>>();
  let opened: Promise<string> | undefined;

  function taskOf({ task, system, material, instruction }: ModelRequest): AgentTask {
    const label = task.startsWith('verify:') ? 'verify' : task.replace(/\W+/g, '-');
    const name = join(folder, `${label}-${hashOf(task, system, material, instruction).slice(0, 8)}`);
    return { task, prompt_file: `${name}.md`, reply_file: `${name}.reply.json` };
  }

  async function handOver(request: ModelRequest, problem?: string): Promise<never> {
    const task = taskOf(request);
    const shared = sharedText(request);
    const sharedFile = join(folder, `change-${hashOf(shared).slice(0, 8)}.md`);
    const whereabouts = await (opened ??= open());
    await mkdir(folder, { recursive: true });
    await remember(written, sharedFile, () => writeAtomically(sharedFile, shared));
    await writeAtomically(
      task.prompt_file,
      promptText(request, { sharedFile, replyFile: task.reply_file, whereabouts, problem }),
    );
    throw new Waiting(tasks.set(task.prompt_file, { ...task, ...(problem && { problem }) }));
  }

  return {
    ...traits,
    endpoint: `${traits.endpoint}:${state}`,
    async send(request) {
      const text = await readText(taskOf(request).reply_file);
      return text?.trim() ? { ...noReply('done'), text } : handOver(request);
    },
    async sendBack(request) {
      const { reply_file: file } = taskOf(request);
      const kept = file.replace(/\.reply\.json$/, '.unusable.txt');
      const fault = faultIn((await readText(file)) ?? '', request);
      await rename(file, kept);
      return handOver(request, `${fault} It is kept as ${kept}.`);
    },
  };
}

function faultIn(text: string, { task }: ModelRequest): string {
  try {
    JSON.parse(text);
  } catch (error) {
    return `It is not valid JSON (${messageOf(error)}).`;
  }
  if (task === 'ask') return 'It needs an `answer`.';
  if (task.startsWith('lens:'))
    return 'It needs the list `findings`, in which each has a `title`, a `rationale` and a `severity` of Block, Nit or FYI.';
  return task.startsWith('verify:')
    ? 'It needs the list `verifications`, in which each has a `candidate_id` from the task, a `verdict` and a `severity`.'
    : 'It does not follow the schema.';
}
