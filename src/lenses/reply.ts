import '../base/zod';
import * as z from 'zod';
import { ACTIONABILITIES, CATEGORIES, IMPACTS, SEVERITIES } from '../base/severity';
import { looseEnum, strictSchemaOf } from '../model/json';

// A model is asked for every field. Reading forgives a missing detail, but never a missing claim or severity.
const text = z.string().catch('');
const line = z.number().int().catch(0);
const texts = z.array(z.string()).catch([]);
const location = { file: text, start_line: line, end_line: line };

const citationSchema = z.object({ ...location, excerpt: text });
export type Citation = z.infer<typeof citationSchema>;

const claimSchema = z.object({
  kind: looseEnum(['code', 'absence']).catch('code'),
  title: z.string(),
  ...citationSchema.shape,
  root_cause: text,
  scenario: text,
  expected: text,
  actual: text,
  rationale: z.string(),
  related: z.array(citationSchema).catch([]),
  severity: looseEnum(SEVERITIES),
  impact: looseEnum(IMPACTS).catch('medium'),
  category: looseEnum(CATEGORIES).catch('other'),
  anti_pattern: text,
  actionability: looseEnum(ACTIONABILITIES).catch('needs-discussion'),
  fix: text,
  replacement: text,
});
export type ReportedClaim = z.infer<typeof claimSchema>;

const deferralSchema = z.object({
  reason: z.string(),
  needs_verification: text,
  recommended_commands: texts,
  ...location,
});

const escalationSchema = z.object({ lens: z.string(), reason: text, ...location });

export const verificationSchema = z.object({
  candidate_id: z.string(),
  evidence: z.array(citationSchema).catch([]),
  explanation: text,
  verdict: looseEnum(['confirmed', 'rejected', 'inconclusive']),
  severity: looseEnum(SEVERITIES),
  impact: looseEnum([...IMPACTS, '']).catch(''),
  evidence_grade: looseEnum(['A', 'B', 'C']).catch('C'),
  same_as: text,
  informed_by: text,
});
export type Verification = z.infer<typeof verificationSchema>;

const replySchema = z.object({
  findings: z.array(claimSchema),
  deferrals: z.array(deferralSchema),
  escalations: z.array(escalationSchema),
  verifications: z.array(verificationSchema),
  test_gaps: z.array(z.string()),
  plan_clauses: z.array(z.object({ clause: z.string(), met: z.boolean(), file: text, line })),
  out_of_scope: z.array(z.string()),
});

export type Reply = z.infer<typeof replySchema> & {
  /** Findings that could not be read. */
  malformed: unknown[];
};

/** One schema for every lens and verifier: a second one would split the prompt cache. */
export const REPLY_SCHEMA = strictSchemaOf(replySchema);

/** Reads each item by itself, so that a bad one does not void its neighbours. Undefined without the `needed` list. */
export function readReply(json: unknown, needed: 'findings' | 'verifications'): Reply | undefined {
  const given = json as Record<string, unknown>;
  if (!Array.isArray(given[needed])) return undefined;
  const itemsOf = (key: string): unknown[] => (Array.isArray(given[key]) ? given[key] : []);
  const lists = Object.entries(replySchema.shape).map(([key, { element }]) => [
    key,
    itemsOf(key).flatMap((item): unknown[] => {
      const parsed = element.safeParse(item);
      return parsed.success ? [parsed.data] : [];
    }),
  ]);
  const malformed = itemsOf('findings').filter((item) => !claimSchema.safeParse(item).success);
  return { ...(Object.fromEntries(lists) as z.infer<typeof replySchema>), malformed };
}

/** With the details that it does not give left empty. */
export function reportedClaimOf(
  fields: Pick<ReportedClaim, 'title' | 'rationale' | 'severity'>,
): ReportedClaim {
  return claimSchema.parse(fields);
}
