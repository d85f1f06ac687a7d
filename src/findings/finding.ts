import '../base/zod';
import * as z from 'zod';
import { ACTIONABILITIES, CATEGORIES, IMPACTS, SEVERITIES } from '../base/severity';
import { EXHIBIT_SOURCES } from '../lenses/exhibit';

const evidenceSchema = z.object({ file_line: z.string(), excerpt: z.string() });
export type Evidence = z.infer<typeof evidenceSchema>;

const testRunSchema = z.object({
  outcome: z.enum(['passed', 'failed_assertion', 'failed_otherwise', 'timed_out', 'used_live_tree']),
  exit_code: z.number().nullable(),
  output: z.string(),
});
export type TestRun = z.infer<typeof testRunSchema>;

const proofSchema = z.object({
  result: z.enum(['reproduced', 'not_reproduced', 'inconclusive']),
  explanation: z.string(),
  test_path: z.string(),
  test_content: z.string(),
  command: z.string(),
  change: testRunSchema,
  base: testRunSchema,
});
export type Proof = z.infer<typeof proofSchema>;

const observationSchema = z.object({
  source: z.enum(EXHIBIT_SOURCES).describe("A key of the audit file's `runtime`."),
  index: z.number().int().nonnegative().describe('Which screenshot, log line or row, from 0.'),
  excerpt: z.string(),
});
export type Observation = z.infer<typeof observationSchema>;

export const findingSchema = z.object({
  severity: z.enum(SEVERITIES),
  file_line: z.string().describe('`path:12` or `path:12-15` on the new side; empty when none was given.'),
  excerpt: z.string(),
  rationale: z.string(),
  anti_pattern: z.string().optional(),
  also_flagged_by: z.array(z.string()).optional(),
  also_flagged_by_linter: z.string().optional().describe('`<tool>: <rule>`'),
  id: z.string(),
  title: z.string(),
  status: z.enum(['open', 'duplicate', 'unverified', 'rejected', 'dismissed']),
  impact: z.enum(IMPACTS),
  confidence: z.enum(['uncertain', 'likely', 'verified']),
  actionability: z.enum(ACTIONABILITIES),
  fix_class: z.enum(['AUTO-FIX', 'ASK']),
  snippet_check: z.enum([
    'matched',
    'moved',
    'no_excerpt',
    'not_found',
    'no_location',
    'outside_change',
    'not_run',
  ]),
  claim_check: z.enum(['confirmed', 'rejected', 'inconclusive', 'failed', 'not_run']),
  evidence_grade: z.enum(['A', 'B', 'C']).nullable(),
  lens_id: z.string(),
  kind: z.enum(['code', 'absence']),
  category: z.enum(CATEGORIES),
  source: z.enum(['model', 'detector', 'linter', 'carried']),
  side: z
    .enum(['new', 'old'])
    .describe('`old` when the excerpt is removed code; file_line is then where it stood.'),
  code: z.string().describe('The whole lines at file_line, as reviewed. Empty when there are none.'),
  surroundings: z.string().optional().describe('A hash of the two lines above the code.'),
  root_cause: z.string(),
  scenario: z.string(),
  expected: z.string(),
  actual: z.string(),
  related: z.array(evidenceSchema).describe('Checked evidence elsewhere, such as a broken caller.'),
  observed: z.array(observationSchema).optional().describe('Checked quotes from the running app.'),
  verification: z.object({ explanation: z.string(), evidence: z.array(evidenceSchema) }).optional(),
  proof: proofSchema.optional().describe('A test that was run on both sides.'),
  fix: z.object({
    description: z.string(),
    edit: z.object({ file_line: z.string(), original: z.string(), replacement: z.string() }).optional(),
  }),
  reason: z.string().optional().describe('Why the finding is unverified, rejected or dismissed.'),
  duplicate_of: z.string().optional().describe('The id of the finding that this one folded into.'),
  dismissed_by: z.string().optional().describe('The id of the dismissal that covers it.'),
  folded: z.boolean().optional().describe('Past the budget of findings shown unfolded.'),
  notes: z.array(z.string()),
});
export type Finding = z.infer<typeof findingSchema>;

export const deferredItemSchema = z.object({
  reason: z.string(),
  covered_lenses: z.array(z.string()),
  needs_verification: z.string(),
  recommended_commands: z.array(z.string()),
  uat_id: z.string(),
  file_line: z.string().optional(),
});
export type DeferredItem = z.infer<typeof deferredItemSchema>;
