import { unique } from '../base/collections';
import { listNames, squash } from '../base/text';
import { filesOutside, type Plan } from '../context/plan';
import { claimOf, type Claim } from '../findings/claim';
import { PLAN_LENS, UNMET, type PlanConformance } from '../findings/plan-conformance';
import { holdsTheWords } from '../findings/same';
import type { Gap } from '../findings/verdict';
import type { Reply } from '../lenses/reply';
import type { LensRun } from '../lenses/run-lens';
import { ModelFailure } from '../model/failure';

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

/** A lens that failed is a gap already. */
export function unjudgedClauses(conformance: PlanConformance | null, runs: LensRun[]): Gap[] {
  const open =
    conformance?.done_when.filter(({ met }) => met === null).map(({ clause }) => `"${clause}"`) ?? [];
  if (open.length === 0 || repliesOf(runs).length === 0) return [];
  return [
    { kind: 'lens', message: `${PLAN_LENS} did not say whether this is done: ${listNames(open)}. Retry.` },
  ];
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
  const outside = repliesOf(runs).length === 0 ? [] : conformance.files.outside;
  // That a file is not listed is certain. Only the lens can say that it is more than a Nit.
  const unlisted = claimOf({
    ...UNMET,
    finder: { lens: PLAN_LENS, source: 'detector', certain: true },
    severity: 'Nit',
    excerpt: heading,
    place: { file: outside[0] ?? '', start: 1, end: 1 },
    title: `Step ${plan.id} does not list ${listNames(outside, 2)}`,
    rationale: `The step's Files are ${listNames(plan.step.files)}. The change also touches ${listNames(outside, 20)}.`,
    remedy: 'Move that work to its own step, or add the files to this one.',
  });
  return [
    ...(outside.length > 0 ? [unlisted] : []),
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
