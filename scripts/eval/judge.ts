import * as z from 'zod';
import { unique } from '../../src/base/collections';
import { hashOf } from '../../src/base/hash';
import type { Context } from '../../src/context/gather';
import { joinSections, section } from '../../src/context/material';
import type { Model } from '../../src/model/model';
import type { Case } from './cases';
import { askOnce, type Claimed } from './systems';

const judgementSchema = z.object({
  finding: z.number().int(),
  reason: z.string(),
  defects: z.array(z.number().int()),
  names_broken_place: z.boolean(),
  real: z.boolean(),
});
export type Judgement = z.infer<typeof judgementSchema>;

const PROMPT = `You judge findings that reviewers made about one code change. You are not told who made them or how severe they thought them. Judge each by itself, strictly, and look up in the repository whatever a judgement depends on. Give one entry per finding.

- \`defects\`: the numbers of the known defects that the finding describes. It must be the same problem: the same cause and the same kind of failure. A nearby line is not enough, and a different line does not rule it out.
- \`names_broken_place\`: for a known defect with a broken place elsewhere, whether the finding names that file, class or function. Otherwise false.
- \`real\`: whether the finding describes a true problem that this change introduces or worsens, which a maintainer who understood it would want fixed before merging. The list of known defects is incomplete, so judge the others on their merits. It is not real if it was there before, if a guard elsewhere prevents it, if it is a deliberate choice or an improvement that is merely incomplete, or if it is a matter of taste.
- \`reason\`: the deciding fact, in one sentence.`;

/** Judges every system's findings in one shuffled, unattributed list. */
export async function judge(
  claims: Claimed[],
  { defects }: Case,
  context: Context,
  model: Model,
): Promise<(claim: Claimed) => Judgement> {
  const rowOf = ({ place, text }: Claimed): string => `${place}: ${text}`;
  const rows = unique(claims.map(rowOf)).sort((a, b) => hashOf(a).localeCompare(hashOf(b)));
  const known = defects.map(
    ({ file, start, what, evidence }) =>
      `${file}:${start}: ${what}${evidence ? ` The broken place is ${evidence.file}:${evidence.start}.` : ''}`,
  );
  const numbered = (items: string[]): string => items.map((item, i) => `${i + 1}. ${item}`).join('\n');
  const { judgements } =
    rows.length === 0
      ? { judgements: [] }
      : await askOnce(model, context, {
          task: 'judge',
          system: PROMPT,
          instruction: joinSections(
            section('known-defects', numbered(known) || 'None.'),
            section('findings', numbered(rows)),
          ),
          toolbox: context.toolbox,
          schema: z.object({ judgements: z.array(judgementSchema) }),
        });
  return (claim) => {
    const judgement = judgements.find(({ finding }) => finding === rows.indexOf(rowOf(claim)) + 1);
    if (!judgement) throw new Error(`The judge left out a finding: ${rowOf(claim)}`);
    return judgement;
  };
}
