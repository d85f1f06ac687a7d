import * as z from 'zod';
import { unique } from '../../src/base/collections';
import { hashOf } from '../../src/base/hash';
import { joinSections, section } from '../../src/context/material';
import { looseEnum } from '../../src/model/json';
import { askOnce, type Trial } from './ask';
import type { Case } from './cases';
import type { Claimed } from './reviewers';

const problemSchema = z.object({
  name: z.string(),
  findings: z.array(z.number().int()),
  reason: z.string(),
  grade: looseEnum(['serious', 'worthwhile', 'trivial', 'false']),
  defects: z.array(z.number().int()),
});
export type Problem = z.infer<typeof problemSchema>;

const PROMPT = `You judge findings that several reviewers made about one code change. You are not told who made them or how severe they thought them. Sort the findings into distinct problems, and grade each problem strictly, by the code. Look up in the repository whatever a grade depends on.

Give one entry in \`problems\` per distinct problem. Every finding's number must be in exactly one entry.

- \`name\`: the problem, in a few words.
- \`findings\`: the findings that describe it. They are one problem when one and the same fix removes them. A finding that names two problems goes under the one that it leads with.
- \`reason\`: the deciding fact, in one sentence.
- \`grade\`: \`serious\` if it is true, comes with this change, and should stop the merge. \`worthwhile\` if it is true, comes with this change, and a maintainer who understood it would want it fixed. \`trivial\` if it is true but they would not bother, or it is a matter of taste. \`false\` if it is wrong, was there before, is prevented elsewhere, or is a deliberate choice.
- \`defects\`: the numbers of the known defects that it describes. It must be the same problem: the same cause and the same kind of failure. A nearby line is not enough, and a different line does not rule it out. The list is incomplete and may be wrong, so grade on the merits either way.`;

/** Judges every reviewer's findings in one shuffled, unattributed list. */
export async function judge(
  claims: Claimed[],
  { defects }: Case,
  trial: Trial,
): Promise<(claim: Claimed) => Problem> {
  const rowOf = ({ place, text }: Claimed): string => `${place}: ${text}`;
  const rows = unique(claims.map(rowOf)).sort((a, b) => hashOf(a).localeCompare(hashOf(b)));
  const numbered = (items: string[]): string => items.map((item, i) => `${i + 1}. ${item}`).join('\n');
  const known = defects.map(({ file, start, what }) => `${file}:${start}: ${what}`);
  const isWhole = ({ problems }: { problems: Problem[] }): boolean =>
    rows.every((_, i) => problems.some(({ findings }) => findings.includes(i + 1)));
  const { problems } =
    rows.length === 0
      ? { problems: [] }
      : await askOnce(trial, {
          task: 'judge',
          system: PROMPT,
          instruction: joinSections(
            section('known-defects', numbered(known) || 'None.'),
            section('findings', numbered(rows)),
          ),
          schema: z.object({ problems: z.array(problemSchema) }).refine(isWhole),
        });
  return (claim) =>
    problems.find(({ findings }) => findings.includes(rows.indexOf(rowOf(claim)) + 1)) as Problem;
}
