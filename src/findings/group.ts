import '../base/zod';
import * as z from 'zod';
import { unique } from '../base/collections';
import { formatPlace } from '../base/place';
import { section } from '../context/material';
import type { ModelAccess } from '../lenses/run-lens';
import { ModelFailure } from '../model/failure';
import { strictSchemaOf } from '../model/json';
import { isAlive, type Finding } from './finding';
import type { Alike } from './merge';

const groupsSchema = z.object({ groups: z.array(z.object({ members: z.array(z.number().int()) })) });
const SCHEMA = strictSchemaOf(groupsSchema);

/** Asks a cheap model which of the remaining groups share a root cause. If it fails, they stay apart. */
export async function groupByRootCause(
  alike: Alike[],
  order: Finding[],
  { session, catalog }: ModelAccess,
): Promise<Alike[]> {
  const open = alike.filter(
    (members) =>
      members.every((member) => isAlive(member) && !member.finder.certain) &&
      members.some(({ severity }) => severity !== 'FYI'),
  );
  if (open.length < 2 || unique(open.flat().map(({ finder }) => finder.lens)).length < 2) return alike;

  const rows = open.map(([{ place, title, details, rationale, fix }], i) => {
    const [file_line, root_cause] = [formatPlace(place), details.rootCause];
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
  if (answer instanceof ModelFailure) return alike;

  const groupOf = new Map<Alike, Alike[]>();
  for (const { members } of answer.groups) {
    const group = open.filter((one, i) => members.includes(i + 1) && !groupOf.has(one));
    for (const one of group) groupOf.set(one, group);
  }
  return alike.flatMap((one) => {
    const group = groupOf.get(one) ?? [one];
    return group[0] === one
      ? [group.flat().sort((a, b) => order.indexOf(a) - order.indexOf(b)) as Alike]
      : [];
  });
}
