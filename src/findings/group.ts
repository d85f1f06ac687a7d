import '../base/zod';
import * as z from 'zod';
import { unique } from '../base/collections';
import { section } from '../context/material';
import type { Reader } from '../lenses/run-lens';
import { ModelFailure } from '../model/failure';
import { strictSchemaOf } from '../model/json';
import { isAlive, type Candidate } from './candidate';
import type { Cluster } from './merge';

const groupsSchema = z.object({ groups: z.array(z.object({ members: z.array(z.number().int()) })) });
const SCHEMA = strictSchemaOf(groupsSchema);

/** Asks a cheap model which of the remaining clusters share a root cause. If it fails, they stay apart. */
export async function groupByRootCause(
  clusters: Cluster[],
  order: Candidate[],
  { session, catalog }: Reader,
): Promise<Cluster[]> {
  const open = clusters.filter(
    (members) =>
      members.every((member) => isAlive(member) && !member.proven) &&
      members.some(({ finding }) => finding.severity !== 'FYI'),
  );
  if (open.length < 2 || unique(open.flat().map(({ finding }) => finding.lens_id)).length < 2)
    return clusters;

  const rows = open.map(([{ finding }], i) => {
    const { file_line, title, root_cause, rationale, fix } = finding;
    return `${i + 1}. ${JSON.stringify({ file_line, title, root_cause, rationale, fix: fix.description })}`;
  });
  const answer = await session.ask({
    task: 'group',
    tier: 'haiku',
    effort: 'low',
    system: catalog.prompts.group,
    material: section('findings', rows.join('\n')),
    instruction: 'Group the findings that are one defect.',
    replySchema: SCHEMA,
    attempts: 1,
    read: (json) => groupsSchema.safeParse(json).data,
  });
  if (answer instanceof ModelFailure) return clusters;

  const groupOf = new Map<Cluster, Cluster[]>();
  for (const { members } of answer.groups) {
    const group = open.filter((one, i) => members.includes(i + 1) && !groupOf.has(one));
    for (const one of group) groupOf.set(one, group);
  }
  return clusters.flatMap((one) => {
    const group = groupOf.get(one) ?? [one];
    return group[0] === one
      ? [group.flat().sort((a, b) => order.indexOf(a) - order.indexOf(b)) as Cluster]
      : [];
  });
}
