import '../base/zod';
import * as z from 'zod';
import { reviewedContentSchema } from '../change/scope';
import { MODES } from '../settings/choices';
import { comparisonSchema } from '../findings/comparison';
import { deferredItemSchema, findingSchema } from '../findings/finding';
import { planConformanceSchema } from '../findings/plan-conformance';
import { aggregatedVerdictSchema, gapSchema, lensVerdictSchema } from '../findings/verdict';
import { changeMapSchema } from '../lenses/change-map';
import { runtimeEvidenceSchema } from '../runtime/lane/evidence';

const count = z.number().int().nonnegative();

/** The audit file. The first eight keys are the "v3" format, in its order. */
export const auditSchema = z.object({
  timestamp: z.string(),
  plan_step: z.string().nullable(),
  skill_version: z.literal('v3'),
  invocation: z.object({
    reviewers_flag: z.string(),
    model_overrides: z.record(z.string(), z.string()),
    force_runtime: z.boolean(),
    url: z.string().nullable(),
    start_cmd: z.string().nullable(),
    runtime_downgraded: z.boolean(),
    runtime_downgrade_reason: z.string().nullable(),
  }),
  lens_verdicts: z.array(lensVerdictSchema),
  aggregated_verdict: aggregatedVerdictSchema,
  model_tiers_used: z.record(z.string(), z.string()),
  deferred_uat_items: z.array(deferredItemSchema),

  schema_version: z.literal(1),
  review_id: z.string(),
  mode: z.enum(MODES),
  intent: z.string(),
  intent_source: z.enum(['prompt', 'commits', 'pull_request', 'inferred']),
  change_map: changeMapSchema.nullable(),
  scope: z.object({
    mode: z.string(),
    base: z.string().nullable().describe('A commit id, or null when there is none.'),
    head: z.string().nullable().describe('A commit id, or null for uncommitted content.'),
    changed_files: z.array(z.string()),
    label: z.string().describe('The scope in words.'),
    branch: z.string().nullable(),
    fingerprint: z.string().describe('Changes when the reviewed content does.'),
    content: reviewedContentSchema
      .nullable()
      .describe('Where a since-last review starts. Null for a pull request or patch.'),
  }),
  set_aside: z.array(findingSchema),
  coverage: z.object({
    files: z.array(
      z.object({
        path: z.string(),
        status: z.enum(['reviewed', 'excluded', 'unreviewed']),
        reason: z.string(),
      }),
    ),
    lenses: z.array(z.object({ lens_id: z.string(), ran: z.boolean(), reason: z.string() })),
    escalations: z.array(
      z.object({
        from: z.string(),
        lens: z.string(),
        reason: z.string(),
        file_line: z.string(),
        outcome: z.enum(['granted', 'repeated', 'refused']),
        detail: z.string(),
      }),
    ),
  }),
  gates: z.object({
    snippet: z.object({ examined: count, demoted: count }).optional(),
    claim: z.object({ sent: count, verdicts: count, refuted: count }).optional(),
  }),
  usage: z.object({
    requests: count,
    input_tokens: count,
    output_tokens: count,
    cache_read_tokens: count,
    cache_write_tokens: count,
    cost_usd: z.number().nullable(),
    duration_ms: count,
    models: z.array(z.string()),
  }),
  plan_conformance: planConformanceSchema.nullable(),
  test_gaps: z.array(z.string()),
  limitations: z.array(z.string()),
  nit_threshold: count,
  comparison: comparisonSchema.nullable(),
  gaps: z.array(gapSchema).describe('Why the review is incomplete; empty when it is complete.'),
  runtime: runtimeEvidenceSchema.optional().describe('Present when the app was started.'),
});
export type Audit = z.infer<typeof auditSchema>;

/** The invocation of a review that runs no app. */
export const CODE_ONLY: Audit['invocation'] = {
  reviewers_flag: 'code',
  model_overrides: {},
  force_runtime: false,
  url: null,
  start_cmd: null,
  runtime_downgraded: false,
  runtime_downgrade_reason: null,
};
