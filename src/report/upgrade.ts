import '../base/zod';
import * as z from 'zod';
import { hashOf } from '../base/hash';
import { SEVERITIES } from '../base/severity';
import { truncate } from '../base/text';
import { POLICY } from '../settings/table';
import { claimOf } from '../findings/claim';
import { findingOf } from '../findings/finding';
import { isUnfinished, reachVerdict, type Gap } from '../findings/verdict';
import { looseEnum } from '../model/json';
import { auditSchema, CODE_ONLY, type Audit } from './audit';
import { loadFinding, storeFinding, type StoredFinding } from './audit-finding';

const lensVerdictSchema = auditSchema.shape.lens_verdicts.element;
const text = z.string().catch('');
const texts = z.array(z.string()).catch([]);
const optional = <T>(schema: z.ZodType<T>): z.ZodType<T | undefined> => schema.optional().catch(undefined);

const v3FindingSchema = z.object({
  severity: looseEnum(SEVERITIES),
  file_line: text,
  excerpt: text,
  rationale: z.string(),
  anti_pattern: optional(z.string()),
  also_flagged_by: optional(z.array(z.string())),
  also_flagged_by_linter: optional(z.string()),
});

/** An audit file with only the first eight keys. */
export const v3Schema = z.object({
  timestamp: z.string(),
  plan_step: z.string().nullable().catch(null),
  invocation: auditSchema.shape.invocation.partial().catch({}),
  lens_verdicts: z.array(
    z.object({
      lens_id: z.string(),
      model_tier: text,
      authority: text,
      coverage_claim: text,
      findings: z.array(v3FindingSchema).default([]),
      overall_verdict: lensVerdictSchema.shape.overall_verdict,
      failure_reason: optional(lensVerdictSchema.shape.failure_reason),
    }),
  ),
  aggregated_verdict: auditSchema.shape.aggregated_verdict.partial().required({ result: true }),
  model_tiers_used: auditSchema.shape.model_tiers_used.catch({}),
  deferred_uat_items: z
    .array(
      z.object({
        reason: text,
        covered_lenses: texts,
        needs_verification: text,
        recommended_commands: texts,
        uat_id: text,
      }),
    )
    .default([]),
});

const DEFERRAL_TAG = 'scope-boundary-deferral';

/** A whole audit record from a v3 one. Its verdict is kept; what it never recorded stays empty. */
export function upgradeV3(v3: z.infer<typeof v3Schema>): Audit {
  const deferrals = [...v3.deferred_uat_items];
  const lenses = v3.lens_verdicts.map((lens) => {
    const tagged = lens.findings.filter(({ anti_pattern }) => anti_pattern === DEFERRAL_TAG);
    // A v3 file usually lists a tagged finding among its deferred items too.
    if (!v3.deferred_uat_items.some(({ covered_lenses }) => covered_lenses.includes(lens.lens_id))) {
      for (const { rationale, excerpt } of tagged) {
        deferrals.push({
          reason: rationale,
          covered_lenses: [lens.lens_id],
          needs_verification: excerpt,
          recommended_commands: [],
          uat_id: '',
        });
      }
    }
    return {
      ...lens,
      findings: lens.findings
        .filter((one) => !tagged.includes(one))
        .map((one, i) => upgradeFinding(one, lens.lens_id, i)),
    };
  });
  const gaps = lenses
    .filter((lens) => isUnfinished(lens.overall_verdict))
    .map(({ lens_id, overall_verdict }): Gap => ({
      kind: 'lens',
      message: `${lens_id} did not finish: ${overall_verdict}.`,
    }));
  const tokens = { input_tokens: 0, output_tokens: 0, cache_read_tokens: 0, cache_write_tokens: 0 };
  return {
    timestamp: v3.timestamp,
    plan_step: v3.plan_step,
    skill_version: 'v3',
    invocation: { ...CODE_ONLY, ...v3.invocation },
    lens_verdicts: lenses,
    aggregated_verdict: {
      ...reachVerdict(
        lenses.flatMap(({ findings }) => findings.map(loadFinding)),
        gaps,
        deferrals.length,
        POLICY.nitThreshold.default,
      ),
      ...v3.aggregated_verdict,
    },
    model_tiers_used: v3.model_tiers_used,
    deferred_uat_items: deferrals.map((item, i) => ({ ...item, uat_id: item.uat_id || `M${i + 1}` })),
    schema_version: 1,
    review_id: hashOf(v3).slice(0, 32),
    mode: 'standard',
    intent: '',
    intent_source: 'inferred',
    change_map: null,
    scope: {
      mode: 'unknown',
      base: null,
      head: null,
      changed_files: [],
      label: 'an imported review',
      branch: null,
      fingerprint: '',
      content: null,
    },
    set_aside: [],
    coverage: { files: [], lenses: [], escalations: [] },
    gates: {},
    usage: { requests: 0, ...tokens, cost_usd: null, duration_ms: 0, models: [] },
    plan_conformance: null,
    test_gaps: [],
    limitations: ['This file is in the v3 format, which records no scope, coverage, verification or usage.'],
    nit_threshold: POLICY.nitThreshold.default,
    comparison: null,
    gaps,
  };
}

function upgradeFinding(v3: z.infer<typeof v3FindingSchema>, lens: string, index: number): StoredFinding {
  const title = truncate(v3.rationale.split(/(?<=\.)\s/)[0] ?? '', 100);
  const blank = findingOf(claimOf({ finder: { lens, source: 'model' }, severity: v3.severity, title }));
  return { ...storeFinding(blank), ...v3, id: hashOf(lens, index, v3).slice(0, 12) };
}
