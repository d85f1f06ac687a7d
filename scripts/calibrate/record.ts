import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { format, resolveConfig } from 'prettier';
import { readReply } from '../../src/lenses/reply';
import { jsonObjectsIn } from '../../src/model/reply-json';
import type { Model } from '../../src/model/model';
import { promptHash, readFixture, recordingPath, type Recording } from './files';
import { gapsOf, replay, reviewFixture } from './run';

/** Reviews a fixture live and writes its recording, or throws and leaves the old one. It reads no label. */
export async function record(folder: string, name: string, model: Model, modelName: string): Promise<void> {
  const fixture = readFixture(folder, name);
  const stamp = { date: new Date().toISOString().slice(0, 10), model: modelName, prompt_hash: promptHash() };
  const heard = new Map<string, unknown>();
  const reviewed = await reviewFixture(fixture, {
    ...model,
    async send(request, signal, onStart) {
      const reply = await model.send(request, signal, onStart);
      const answer = reply.stop === 'done' ? answerIn(reply.text, request.task) : undefined;
      if (answer) heard.set(request.task, answer);
      return reply;
    },
  });
  const replies = Object.fromEntries([...heard.keys()].sort().map((task) => [task, heard.get(task)]));
  const faults = reviewed.verdict.complete ? (await replay(fixture, replies)).faults : gapsOf(reviewed);
  if (faults.length > 0) throw new Error(faults.join('\n'));

  const path = recordingPath(folder, name);
  const recording: Recording = { ...stamp, replies };
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(
    path,
    await format(JSON.stringify(recording), { ...(await resolveConfig(path)), parser: 'json' }),
  );
}

/** The object that the review reads from a reply, without the empty fields that make no difference to it. */
function answerIn(text: string, task: string): unknown {
  const objects = jsonObjectsIn(text);
  if (!/^(lens|verify):/.test(task)) return objects[0];
  const read = (json: unknown): unknown =>
    readReply(json, task.startsWith('lens:') ? 'findings' : 'verifications');
  const answer = objects.find(read);
  if (!answer) return undefined;
  const compact: unknown = JSON.parse(JSON.stringify(answer, withoutEmpty));
  return isDeepStrictEqual(read(compact), read(answer)) ? compact : answer;
}

function withoutEmpty(key: string, value: unknown): unknown {
  const isEmpty = value === '' || (Array.isArray(value) && value.length === 0);
  return isEmpty && key !== 'findings' && key !== 'verifications' ? undefined : value;
}
