import { readReply, REPLY_SCHEMA } from '../lenses/reply';
import { converse } from '../model/conversation';
import { ModelFailure } from '../model/failure';
import type { Model, ModelReply, ModelRequest } from '../model/model';
import { answersIn } from '../model/reply-json';

/** One thing that a review needs. A `note` does not stop one, and a `problem` does. */
export interface Check {
  name: string;
  state: 'ok' | 'note' | 'problem';
  message: string;
}

const check =
  (state: Check['state']) =>
  (name: string, message: string): Check => ({ name, state, message });
export const [ok, note, problem] = [check('ok'), check('note'), check('problem')];

const PROBE: Omit<ModelRequest, 'model'> = {
  task: 'doctor',
  effort: 'low',
  maxTokens: 2000,
  system: 'You are checking that a connection works.',
  material: 'There is no change to review.',
  instruction: 'Call read_file on probe.txt, once. Then reply with every list empty.',
  cacheUpTo: 'instruction',
  rounds: [],
  replySchema: REPLY_SCHEMA,
  tools: [
    {
      name: 'read_file',
      description: 'Reads a file.',
      inputSchema: { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] },
    },
  ],
};

/** Asks a model one tiny question, which needs a look-up and the reply schema. It throws `ModelFailure`. */
export async function probe(model: Model, id: string, signal: AbortSignal): Promise<Check[]> {
  const replies: ModelReply[] = [];
  const { reply, lookups } = await converse(
    { ...PROBE, model: id },
    {
      lookUp: () => Promise.resolve('It works. Give your reply now.'),
      async send(request) {
        const sent = await model.send(request, signal, () => undefined);
        replies.push(sent);
        return sent;
      },
    },
  );
  if (reply.stop === 'refused') throw new ModelFailure('refused', { detail: reply.detail });
  const { lacks = [] } = reply;
  const isReadable = answersIn(reply, REPLY_SCHEMA).some((json) => readReply(json, 'findings'));
  const isCached = replies.some(({ usage }) => usage.cacheRead + usage.cacheWrite > 0);
  return [
    !isReadable
      ? problem('schema', `${id} did not reply in the required form. Test again, or choose a stronger model.`)
      : lacks.includes('schema')
        ? note('schema', 'The endpoint cannot enforce the form of a reply, so the model is told it in words.')
        : ok('schema', 'The reply had the required form.'),
    lookups.length > 0
      ? ok('tools', 'It looked a file up.')
      : note(
          'tools',
          `${lacks.includes('tools') ? 'The endpoint takes no tools' : 'It was offered a tool and did not use it'}, so reviews may miss problems outside the diff.`,
        ),
    isCached
      ? ok('cache', 'The prompt was cached.')
      : note(
          'cache',
          lacks.includes('caching')
            ? 'The endpoint has no prompt cache, so a review costs about three times as much.'
            : 'No caching was seen, though this prompt may be too short for it.',
        ),
  ];
}
