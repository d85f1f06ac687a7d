import '../../base/zod';
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { packagePath } from '../../base/locations';
import { isTest } from '../../change/file-kinds';
import { partitionFor, type Context } from '../../context/gather';
import { joinSections, renderMaterial, section } from '../../context/material';
import type { Finding, Proof } from '../../findings/finding';
import { describeClaim } from '../../findings/verifier-task';
import type { ModelFailure } from '../../model/failure';
import { strictSchemaOf } from '../../model/json';
import type { ModelSession } from '../../model/session';
import { MARKER } from './outcome';
import { isSafePath } from './shell';

const draftSchema = z.object({ explanation: z.string(), path: z.string(), content: z.string() });
export type Draft = z.infer<typeof draftSchema>;
const SCHEMA = strictSchemaOf(draftSchema);

const MAX_ERROR_CHARS = 6000;

/** Tells where a draft may go: in a new test file of the project's own, at a path that can be kept from a shell. */
export async function newTestPaths({ change }: Context): Promise<(path: string) => boolean> {
  const existing = new Set([...(await change.head.paths()), ...(await change.base.paths())]);
  return (path) =>
    isSafePath(path) &&
    isTest(path) &&
    !existing.has(path) &&
    !/(^|\/)(node_modules|vendor|venv)\//.test(path);
}

/** `failed` is the redacted run of an earlier draft that did not compile or import. */
export async function draftTest(
  finding: Finding,
  testCommand: string,
  context: Context,
  session: ModelSession,
  failed?: Proof,
): Promise<Draft | ModelFailure> {
  const partition = partitionFor(context.partitions, finding.place.file);
  const isNewTestFile = await newTestPaths(context);
  return session.ask({
    task: 'prove',
    tier: 'sonnet',
    effort: 'medium',
    system: await readFile(packagePath('lenses', 'actions', 'prove.md'), 'utf8'),
    material: partition ? renderMaterial(partition) : 'The change has no reviewable text.',
    cacheUpTo: 'instruction',
    instruction: joinSections(
      section('finding', describeClaim(finding)),
      section('test-command', testCommand),
      failed && section('earlier-draft', `${failed.test_path}\n\n${failed.test_content}`),
      failed && section('its-error', endsOf(failed.change.output)),
      `The marker is: ${MARKER}`,
    ),
    replySchema: SCHEMA,
    toolbox: context.toolbox,
    read: (json) => {
      const draft = draftSchema.safeParse(json).data;
      return draft && (!draft.content || isNewTestFile(draft.path)) ? draft : undefined;
    },
    // Asking again is how the user gets another draft.
    isFinal: () => false,
  });
}

/** Compilers give the cause first, and runners last. */
function endsOf(output: string): string {
  const half = MAX_ERROR_CHARS / 2;
  return output.length > MAX_ERROR_CHARS ? `${output.slice(0, half)}\n…\n${output.slice(-half)}` : output;
}
