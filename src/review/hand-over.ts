import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, reviewError } from '../base/errors';
import { hashOf } from '../base/hash';
import { listNames } from '../base/text';
import { isForeign } from '../change/scope';
import type { Snapshot } from '../change/snapshot';
import { agentModel } from '../model/agent/exchange';
import type { Model, ModelTraits } from '../model/model';
import { makeIgnoredFolder, outputDirOf } from '../report/store';
import type { Prepared } from './prepare';

// The calling agent as the model. Its tasks lie in the output folder, where even a sandboxed agent may write.

export const ANSWERED_BY_AGENT =
  "A coding agent answered the review's tasks. Review Deep checked its quotes and reached the verdict, but cannot know how independently each task was answered, or whether by the change's author.";

const KEEP_MS = 24 * 3600 * 1000;
const MAX_NAMED = 60;

function stateOf({ base, head }: Snapshot): string {
  return hashOf(base.id, head.id).slice(0, 10);
}

export function handedOver(agent: ModelTraits, { snapshot, outputFolder }: Prepared): Model {
  const all = join(outputFolder, 'tasks');
  const state = stateOf(snapshot);
  const open = async (): Promise<string> => {
    try {
      if (outputFolder === outputDirOf(snapshot.repository.root)) await makeIgnoredFolder(outputFolder);
      // Tasks that git could see would change the change.
      await makeIgnoredFolder(all);
      await makeIgnoredFolder(join(all, state));
    } catch (error) {
      const cause = `the tasks cannot be written there (${messageOf(error)})`;
      throw reviewError('bad_file', all, cause, 'Make it writable, or choose another output folder.');
    }
    return whereaboutsOf(snapshot);
  };
  return agentModel(agent, { state, folder: join(all, state), open });
}

/** Removes the tasks of a review that has ended, and those that were abandoned. Their answers are in the reply cache. */
export async function clearTasks({ snapshot, outputFolder }: Prepared): Promise<void> {
  const all = join(outputFolder, 'tasks');
  for (const name of await readdir(all).catch(() => [])) {
    const folder = join(all, name);
    const isOld = async (): Promise<boolean> => Date.now() - (await stat(folder)).mtimeMs > KEEP_MS;
    if (/^[\da-f]{10}$/.test(name) && (name === stateOf(snapshot) || (await isOld().catch(() => false))))
      await rm(folder, { recursive: true, force: true }).catch(() => undefined);
  }
}

/** An agent looks code up on disk, which may not be the code under review. */
async function whereaboutsOf(snapshot: Snapshot): Promise<string> {
  const { scope, store, head, repository, baseCommit, headCommit } = snapshot;
  const where = `The repository is ${repository.root}.`;
  if (isForeign(scope) && !headCommit)
    return `${where} Its files do NOT have this change, and may be of another version: trust the material over them.`;
  const differing = await store
    .workingTree()
    .then(async ({ tree, uncopied }) => [
      ...(await store.differences(head.id, tree)).keys(),
      ...uncopied.map(({ path }) => path),
    ])
    .catch(() => undefined);
  const reviewed = `\`git show ${headCommit ?? ''}:PATH\``;
  const now =
    differing?.length === 0
      ? 'Its files are as reviewed.'
      : differing && differing.length <= MAX_NAMED
        ? `Its files are as reviewed, except these, which you must read with ${reviewed}: ${listNames(differing, MAX_NAMED)}.`
        : `Its files are NOT as reviewed, so read each with ${reviewed}.`;
  const isFromCommit = baseCommit && snapshot.base.id === (await store.commitTree(baseCommit));
  const before = isFromCommit
    ? `For a file before the change, use \`git show ${baseCommit}:PATH\`.`
    : 'Only the diff shows the code before the change.';
  return `${where} ${now} ${before}`;
}
