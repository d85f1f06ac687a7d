import '../base/zod';
import * as z from 'zod';
import type { Plan } from '../context/plan';
import { claimOf, type Claim } from './claim';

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

export const UNMET = { kind: 'absence', severity: 'Block', category: 'missing-requirement' } as const;

/** The one Block of a plan step that cannot be found. There is no code to quote. */
export function missingStepClaims(plan: Plan | undefined): Claim[] {
  if (!plan || plan.step) return [];
  const claim = claimOf({
    ...UNMET,
    finder: { lens: PLAN_LENS, source: 'detector', certain: true },
    place: { file: plan.path.replaceAll('\\', '/'), start: 1, end: 1 },
    title: `Plan step ${plan.id} cannot be found`,
    rationale: plan.problem,
    remedy: 'Correct the plan step, or review without one.',
  });
  return [claim];
}
