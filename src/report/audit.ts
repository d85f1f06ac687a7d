import '../base/zod';
import * as z from 'zod';
import { reviewedContentSchema } from '../change/reviewed-content';
import { ruleUseSchema } from '../context/rules-used';
import { MODES } from '../settings/choices';
import { planConformanceSchema } from '../findings/plan-conformance';
import { ASSESSMENTS, GAP_KINDS, LENS_RESULTS, RESULTS } from '../findings/verdict';
import { changeMapSchema } from '../lenses/change-map';
import { FAILURE_REASONS } from '../model/failure';
import { runtimeEvidenceSchema } from '../runtime/lane/evidence';
import { deferredItemSchema, findingSchema } from './audit-finding';

const count = z.number().int().nonnegative();
const mentions = z.array(findingSchema.pick({ id: true, severity: true, title: true, file_line: true }));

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
  lens_verdicts: z.array(
    z.object({
      lens_id: z.string(),
      model_tier: z.string(),
      authority: z.string(),
      coverage_claim: z.string(),
      findings: z.array(findingSchema).describe('Open findings, and duplicates as FYI.'),
      overall_verdict: z.enum(LENS_RESULTS),
      failure_reason: z.enum(FAILURE_REASONS).optional(),
    }),
  ),
  aggregated_verdict: z.object({
    result: z.enum(RESULTS),
    rationale: z.string(),
    complete: z.boolean(),
    assessment: z.enum(ASSESSMENTS),
    findings_fail: z.boolean().describe('The findings alone fail the gate, whether or not there is a gap.'),
  }),
  model_tiers_used: z.record(z.string(), z.string()),
  deferred_uat_items: z.array(deferredItemSchema),

  schema_version: z.literal(1),
  review_id: z.string(),
  mode: z.enum(MODES),
  intent: z.string(),
  intent_source: z.enum(['prompt', 'commits', 'pull_request', 'inferred']),
  change_map: changeMapSchema.nullable(),
  reading_order: z
    .array(z.string())
    .optional()
    .describe('The reviewed files, in an order for a person to read.'),
  rules: z
    .array(ruleUseSchema)
    .optional()
    .describe('The rule files that were followed, and those that were not.'),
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
    texts: z
      .record(z.string(), z.string())
      .optional()
      .describe('By path, the name of the reviewed text in the ledger.'),
    omitted: z.string().optional().describe('What the scope left out, such as what a merge brings.'),
    repository: z.string().optional().describe('Tells apart repositories that share an output folder.'),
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
  answered_by: z.literal('agent').optional().describe('Present when the calling agent was the model.'),
  plan_conformance: planConformanceSchema.nullable(),
  test_gaps: z.array(z.string()),
  limitations: z.array(z.string()),
  nit_threshold: count,
  max_cost: z
    .number()
    .optional()
    .describe('The spend limit, if the user gave one. Questions about the review share it.'),
  comparison: z
    .object({
      previous: z.string().describe("The timestamp of this branch's last review."),
      new: z.array(z.string()).describe('Ids of open findings that no earlier review had.'),
      persisting: z.array(z.string()),
      resolved: mentions.describe(
        'Earlier findings whose code was removed, or that a verifier found mended.',
      ),
      not_checked: mentions
        .optional()
        .describe('Earlier findings that no model ruled on. A Block still stands.'),
    })
    .nullable(),
  gaps: z
    .array(
      z.object({
        kind: z.enum(GAP_KINDS),
        message: z.string().describe('The cause and its remedy.'),
        finding_id: z.string().optional(),
      }),
    )
    .describe('Why the review is incomplete; empty when it is complete.'),
  runtime: runtimeEvidenceSchema.optional().describe('Present when the app was started.'),
});
export type Audit = z.infer<typeof auditSchema>;

/** How a review ran. Nothing is computed from these, so a review holds them as they are stored. */
export type RunFacts = Omit<
  Audit,
  | 'skill_version'
  | 'schema_version'
  | 'model_tiers_used'
  | 'lens_verdicts'
  | 'set_aside'
  | 'deferred_uat_items'
  | 'aggregated_verdict'
  | 'comparison'
  | 'gaps'
>;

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
