import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { parse } from 'yaml';
import * as z from 'zod';
import { messageOf } from '../../src/base/errors';
import { hashOf } from '../../src/base/hash';
import { packagePath } from '../../src/base/locations';
import { RESULTS } from '../../src/findings/verdict';

const texts = z.record(z.string(), z.string());

/** `after` holds only the files that change. A fixture does not know its name, so it cannot leak it. */
const fixtureSchema = z.strictObject({
  intent: z.string(),
  plan_step: z.string().optional(),
  before: texts,
  after: texts,
});
export type Fixture = z.infer<typeof fixtureSchema>;

const labelSchema = z
  .strictObject({
    verdict: z.enum(RESULTS),
    twin: z.string().optional(),
    file: z.string().optional(),
    anti_pattern: z.string().optional(),
  })
  .refine(({ verdict, file }) => verdict !== 'NEEDS-WORK' || file, 'A NEEDS-WORK label needs a file')
  .refine(({ verdict, twin }) => verdict === 'DEFERRED-TO-UAT' || twin, 'This label needs a twin');
export type Label = z.infer<typeof labelSchema>;

const recordingSchema = z.object({
  date: z.iso.date(),
  model: z.string().min(1),
  prompt_hash: z.string(),
  replies: z.record(z.string(), z.unknown()),
});
export type Recording = z.infer<typeof recordingSchema>;

function read<T>(path: string, schema: z.ZodType<T>, remedy: string): T {
  if (!existsSync(path)) throw new Error(`${basename(path)} is missing. ${remedy}`);
  try {
    return schema.parse((extname(path) === '.json' ? JSON.parse : parse)(readFileSync(path, 'utf8')));
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Error(`${basename(path)} cannot be read: ${cause}\n${remedy}`, { cause: error });
  }
}

export function namesIn(folder: string, kind: 'fixtures' | 'recordings'): string[] {
  const extension = kind === 'fixtures' ? '.yaml' : '.json';
  const files = existsSync(join(folder, kind)) ? readdirSync(join(folder, kind)) : [];
  return files.filter((file) => file.endsWith(extension)).map((file) => basename(file, extension));
}

export function readFixture(folder: string, name: string): Fixture {
  return read(join(folder, 'fixtures', `${name}.yaml`), fixtureSchema, 'Restore the fixture.');
}

export function readLabels(folder: string): Record<string, Label> {
  const schema = z.object({ source: z.string(), labels: z.record(z.string(), labelSchema) });
  return read(join(folder, 'labels.json'), schema, 'Restore the labels.').labels;
}

export function recordingPath(folder: string, name: string): string {
  return join(folder, 'recordings', `${name}.json`);
}

export function readRecording(folder: string, name: string): Recording {
  return read(
    recordingPath(folder, name),
    recordingSchema,
    `Make the recording with --record --only ${name}.`,
  );
}

/** The same on every platform, whatever git did to the line ends. */
export function promptHash(lenses: string = packagePath('lenses')): string {
  const files = readdirSync(lenses, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.md'))
    .map((file) => file.replaceAll('\\', '/'))
    // No fixture runs an app, a proof or a fix.
    .filter((file) => !/^(runtime|actions)\//.test(file))
    .sort();
  return hashOf(
    files.map((file) => [file, readFileSync(join(lenses, file), 'utf8').replaceAll('\r\n', '\n')]),
  );
}
