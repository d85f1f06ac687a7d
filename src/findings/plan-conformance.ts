import '../base/zod';
import * as z from 'zod';
import { unique } from '../base/collections';
import { squash } from '../base/text';
import { filesOutside, type Plan } from '../context/plan';
import type { Reply } from '../lenses/reply';
import type { LensRun } from '../lenses/run-lens';
import { ModelFailure } from '../model/failure';
import { claimOf, type Claim } from './claim';
import { findingOf, type Finding } from './finding';
import { holdsTheWords } from './same';

export const PLAN_LENS = 'plan-conformance';

export const planConformanceSchema = z.object({
  format: z.enum(['heading', 'table']),
  done_when: z.array(
    z.object({
      clause: z.string(),
      met: z.boolean().nullable().describe('Null when the lens did not say.'),
      file_line: z.string().nullable(),
    }),
  ),
  files: z.object({ declared: z.array(z.string()), outside: z.array(z.string()), honoured: z.boolean() }),
  out_of_scope: z.array(z.string()),
});
export type PlanConformance = z.infer<typeof planConformanceSchema>;

const UNMET = { kind: 'absence', severity: 'Block', category: 'missing-requirement' } as const;

function repliesOf(runs: LensRun[]): Reply[] {
  return runs.flatMap(({ lens, outcome }) =>
    lens.id === PLAN_LENS && !(outcome instanceof ModelFailure) ? [outcome] : [],
  );
}

/** The three verdicts. The clauses come from the plan and the files from the change; the lens only judges them. */
export function planConformance(
  plan: Plan | undefined,
  runs: LensRun[],
  changedPaths: string[],
): PlanConformance | null {
  if (!plan?.step) return null;
  const { format, doneWhen, files } = plan.step;
  const replies = repliesOf(runs);
  const clauses =
    doneWhen.length > 0
      ? doneWhen
      : unique(replies.flatMap((reply) => reply.plan_clauses.map(({ clause }) => clause)));
  const done_when = clauses.map((clause, index) => {
    const answers = replies.flatMap(
      ({ plan_clauses: given }) =>
        given.find((answer) => squash(answer.clause) === squash(clause)) ??
        (given.length === clauses.length ? (given[index] ?? []) : []),
    );
    const answer = answers.find(({ met }) => met) ?? answers[0];
    return {
      clause,
      met: answer?.met ?? null,
      file_line: answer?.file && answer.line > 0 ? `${answer.file}:${answer.line}` : null,
    };
  });
  const outside = filesOutside(plan, changedPaths);
  return {
    format,
    done_when,
    files: { declared: files, outside, honoured: outside.length === 0 },
    out_of_scope: unique(replies.flatMap((reply) => reply.out_of_scope)),
  };
}

/** What the lens fails in its verdicts and raises no Block about must not pass, so code raises it. */
export function claimsOfPlanVerdicts(
  plan: Plan | undefined,
  conformance: PlanConformance | null,
  runs: LensRun[],
): Claim[] {
  if (!plan?.step || !conformance) return [];
  const blocks = repliesOf(runs).flatMap(({ findings }) =>
    findings.filter(({ severity }) => severity === 'Block'),
  );
  const isRaised = (what: string): boolean =>
    blocks.some(({ title, excerpt, rationale }) => holdsTheWords(`${title} ${excerpt} ${rationale}`, what));
  const block = (title: string, rationale: string, excerpt: string): Claim =>
    claimOf({
      ...UNMET,
      finder: { lens: PLAN_LENS, source: 'model', partition: 0 },
      title,
      rationale,
      excerpt,
    });
  const [heading = ''] = plan.step.text.split('\n');
  return [
    ...conformance.done_when
      .filter(({ met, clause }) => met === false && !isRaised(clause))
      .map(({ clause }) =>
        block(
          `Done-when not met: ${clause}`,
          `The plan requires this, and the change does not do it: ${clause}`,
          clause,
        ),
      ),
    ...conformance.out_of_scope
      .filter((work) => !isRaised(work))
      .map((work) =>
        block(`Outside step ${plan.id}: ${work}`, `The step does not ask for this: ${work}`, heading),
      ),
  ];
}

/** The one Block of a plan step that cannot be found. There is no code to quote, so it passes no gate. */
export function missingStepBlock(plan: Plan | undefined): Finding[] {
  if (!plan || plan.step) return [];
  const claim = claimOf({
    ...UNMET,
    finder: { lens: PLAN_LENS, source: 'detector', certain: true },
    place: { file: plan.path.replaceAll('\\', '/'), start: 1, end: 1 },
    title: `Plan step ${plan.id} cannot be found`,
    rationale: plan.problem,
    remedy: 'Correct the plan step, or review without one.',
  });
  return [findingOf(claim)];
}
