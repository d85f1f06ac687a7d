import '../../base/zod';
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { groupBy } from '../../base/collections';
import { packagePath } from '../../base/locations';
import { partitionFor, type Context } from '../../context/gather';
import { joinSections, renderMaterial, section } from '../../context/material';
import type { Finding } from '../../findings/finding';
import { describeClaim } from '../../findings/verifier-task';
import { ModelFailure } from '../../model/failure';
import { strictSchemaOf } from '../../model/json';
import type { ModelSession } from '../../model/session';
import { filesCitedBy, type Replacement } from './edits';

const editsSchema = z.object({
  edits: z.array(
    z.object({ finding_id: z.string(), file: z.string(), old_text: z.string(), new_text: z.string() }),
  ),
});
const SCHEMA = strictSchemaOf(editsSchema);

/** Asks for edits, once per partition that has findings. */
export async function proposeEdits(
  findings: Finding[],
  { partitions, toolbox }: Context,
  session: ModelSession,
): Promise<Replacement[] | ModelFailure> {
  const system = await readFile(packagePath('lenses', 'actions', 'fix.md'), 'utf8');
  const byPartition = groupBy(findings, ({ place }) => partitionFor(partitions, place.file));
  const answers = await Promise.all(
    [...byPartition].map(([partition, own]) =>
      session.ask({
        task: 'fix',
        tier: 'sonnet',
        effort: 'medium',
        system,
        material: partition ? renderMaterial(partition) : 'The change has no reviewable text.',
        cacheUpTo: 'instruction',
        instruction: joinSections(...own.map(describe)),
        replySchema: SCHEMA,
        toolbox,
        read: (json) => editsSchema.safeParse(json).data?.edits,
      }),
    ),
  );
  return (
    answers.find((answer) => answer instanceof ModelFailure) ??
    answers.flatMap((answer) => (answer instanceof ModelFailure ? [] : answer))
  );
}

function describe(finding: Finding): string {
  const { description, edit } = finding.fix;
  const suggestion = [description, edit?.replacement].filter(Boolean).join('\n');
  return section(
    'finding',
    [
      `id: ${finding.id}`,
      `files: ${filesCitedBy(finding).join(', ')}`,
      describeClaim(finding),
      suggestion && `suggested fix: ${suggestion}`,
    ].join('\n'),
  );
}
