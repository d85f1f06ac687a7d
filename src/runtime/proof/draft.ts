import '../../base/zod';
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { packagePath } from '../../base/locations';
import { isTest } from '../../change/file-kinds';
import { partitionFor, type Context } from '../../context/gather';
import { joinSections, renderMaterial, section } from '../../context/material';
import type { Finding } from '../../findings/finding';
import { describeClaim } from '../../findings/verifier-task';
import type { ModelFailure } from '../../model/failure';
import { strictSchemaOf } from '../../model/json';
import type { ModelSession } from '../../model/session';

const draftSchema = z.object({ explanation: z.string(), path: z.string(), content: z.string() });
export type Draft = z.infer<typeof draftSchema>;
const SCHEMA = strictSchemaOf(draftSchema);

/** In the assertion's message, it tells this test's failure from any other that the command reports. */
export const MARKER = 'review-deep finding';

/** The path goes into a shell command, so it may hold nothing that a shell or a program would act on. */
const PLAIN_PATH = /^\w[\w-]*(?:[./]\w[\w-]*)*$/;

export async function draftTest(
  finding: Finding,
  testCommand: string,
  context: Context,
  session: ModelSession,
): Promise<Draft | ModelFailure> {
  const partition = partitionFor(context.partitions, finding.place.file);
  const existing = new Set([...(await context.change.head.paths()), ...(await context.change.base.paths())]);
  const isNewTestFile = (path: string): boolean =>
    PLAIN_PATH.test(path) &&
    isTest(path) &&
    !existing.has(path) &&
    !/(^|\/)(node_modules|vendor|venv)\//.test(path);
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
