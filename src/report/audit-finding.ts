import '../base/zod';
import * as z from 'zod';
import { formatPlace, parsePlace } from '../base/place';
import { ACTIONABILITIES, CATEGORIES, IMPACTS, SEVERITIES } from '../base/severity';
import type { Evidence } from '../findings/claim';
import type { Deferral } from '../findings/deferrals';
import { RUN_DETAILS, OPEN, reasonOf, type Finding, type Status } from '../findings/finding';
import { EXHIBIT_SOURCES } from '../lenses/exhibit';

// Findings and deferrals as the audit file and the ledger store them.

export const evidenceSchema = z.object({
  file_line: z.string(),
  excerpt: z.string(),
  removed: z.literal(true).optional().describe('The quote is of code that the change removes.'),
});

const testRunSchema = z.object({
  outcome: z.enum(['passed', 'failed_assertion', 'failed_otherwise', 'timed_out', 'used_live_tree']),
  detail: z
    .enum(RUN_DETAILS)
    .optional()
    .describe('Why the outcome is `failed_otherwise`. With `not_tried`, this side was not run.'),
  exit_code: z.number().nullable(),
  output: z.string(),
});

const proofSchema = z.object({
  result: z.enum(['reproduced', 'not_reproduced', 'inconclusive']),
  explanation: z.string(),
  test_path: z.string(),
  test_content: z.string(),
  command: z.string(),
  test_command: z.string().optional().describe('What `command` was made from, with its placeholders.'),
  change: testRunSchema,
  base: testRunSchema,
});

const observationSchema = z.object({
  source: z.enum(EXHIBIT_SOURCES).describe("A key of the audit file's `runtime`."),
  index: z.number().int().nonnegative().describe('Which screenshot, log line or row, from 0.'),
  excerpt: z.string(),
});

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
  verification: z
    .object({
      explanation: z.string(),
      evidence: z.array(evidenceSchema),
      informed_by: z
        .object({ title: z.string(), reason: z.string() })
        .optional()
        .describe('The dismissal of a like finding that bore on the ruling.'),
    })
    .optional(),
  proof: proofSchema.optional().describe('A test that was run on both sides.'),
  fix: z.object({
    description: z.string(),
    edit: z.object({ file_line: z.string(), original: z.string(), replacement: z.string() }).optional(),
  }),
  reason: z.string().optional().describe('Why the finding is unverified, rejected or dismissed.'),
  duplicate_of: z.string().optional().describe('The id of the finding that this one folded into.'),
  dismissed_by: z.string().optional().describe('The id of the dismissal that covers it.'),
  before_dismissal: z
    .object({ status: z.enum(['open', 'unverified']), reason: z.string().optional() })
    .optional()
    .describe('What an undo of the dismissal restores.'),
  other_titles: z
    .array(z.string())
    .optional()
    .describe('Under which other lenses or earlier reviews raised it.'),
  folded: z.boolean().optional().describe('Past the budget of findings shown unfolded.'),
  notes: z.array(z.string()),
});

export const deferredItemSchema = z.object({
  reason: z.string(),
  covered_lenses: z.array(z.string()),
  needs_verification: z.string(),
  recommended_commands: z.array(z.string()),
  uat_id: z.string(),
  file_line: z.string().optional(),
  ticked_as: z
    .string()
    .optional()
    .describe("Set when it repeats an earlier review's item that a person ticked."),
});

export type StoredFinding = z.infer<typeof findingSchema>;
type StoredEvidence = z.infer<typeof evidenceSchema>;
type StoredDeferral = z.infer<typeof deferredItemSchema>;

export const NEVER_VERIFIED: Status = {
  is: 'unverified',
  reason: 'It was dismissed when this review ran, so no verifier saw it.',
};

const DEMOTED = /^Demoted per rule ([27]): ?/;

function rationaleAsStored({ status, kind, rationale }: Finding): string {
  return status.is === 'duplicate'
    ? `Demoted per rule ${kind === 'absence' ? 7 : 2}: ${rationale}`
    : rationale;
}

export const storeEvidence = ({ place, excerpt, isRemoved }: Evidence): StoredEvidence => ({
  file_line: formatPlace(place),
  excerpt,
  ...(isRemoved && { removed: true }),
});
export const loadEvidence = ({ file_line, excerpt, removed }: StoredEvidence): Evidence => ({
  place: parsePlace(file_line),
  excerpt,
  ...(removed && { isRemoved: true }),
});

/** A duplicate is stored with the fate of its `survivor`. */
export function storeFinding(finding: Finding, survivor = finding): StoredFinding {
  const { id, title, severity, impact, confidence, kind, category, quote, details, ruling, status, fix } =
    finding;
  const fate = survivor.status.is === 'open' ? finding : survivor;
  const edit = fix.edit && {
    file_line: formatPlace(fix.edit.place),
    original: fix.edit.original,
    replacement: fix.edit.replacement,
  };
  return {
    severity,
    file_line: formatPlace(finding.place),
    excerpt: quote.excerpt,
    rationale: rationaleAsStored(finding),
    anti_pattern: finding.pattern,
    also_flagged_by: finding.alsoBy.length > 0 ? finding.alsoBy : undefined,
    also_flagged_by_linter: finding.linter,
    id,
    title,
    status: fate.status.is,
    impact,
    confidence,
    actionability: fix.actionability,
    fix_class: fix.actionability === 'auto-fix' ? 'AUTO-FIX' : 'ASK',
    snippet_check: quote.check,
    claim_check: survivor.ruling?.result ?? 'not_run',
    evidence_grade: survivor.grade ?? null,
    lens_id: finding.finder.lens,
    kind,
    category,
    source: finding.finder.source,
    side: quote.side,
    code: quote.code,
    surroundings: quote.surroundings,
    root_cause: details.rootCause,
    scenario: details.scenario,
    expected: details.expected,
    actual: details.actual,
    related: finding.related.map(storeEvidence),
    observed: finding.observed,
    verification:
      ruling && ruling.result !== 'failed'
        ? {
            explanation: ruling.explanation,
            evidence: ruling.evidence.map(storeEvidence),
            informed_by: ruling.informedBy,
          }
        : undefined,
    proof: finding.proof,
    fix: { description: fix.description, edit },
    reason: reasonOf(fate),
    duplicate_of: finding.duplicateOf,
    ...(status.is === 'dismissed' && {
      dismissed_by: status.by,
      before_dismissal:
        status.was.is === 'unverified'
          ? { status: 'unverified', reason: status.was.reason }
          : { status: 'open' },
    }),
    other_titles: finding.aliases.length > 0 ? finding.aliases : undefined,
    folded: finding.folded,
    notes: finding.notes,
  };
}

export function loadFinding(stored: StoredFinding): Finding {
  const {
    id,
    title,
    severity,
    impact,
    confidence,
    category,
    observed,
    proof,
    folded,
    notes,
    fix,
    verification,
  } = stored;
  const rule = DEMOTED.exec(stored.rationale)?.[1];
  // A v3 file marks a duplicate by its first words alone.
  const isDuplicate =
    rule !== undefined && (stored.duplicate_of !== undefined || stored.claim_check === 'not_run');
  const edit = fix.edit && {
    place: parsePlace(fix.edit.file_line),
    original: fix.edit.original,
    replacement: fix.edit.replacement,
  };
  return {
    id,
    title,
    severity,
    impact,
    confidence,
    category,
    observed,
    proof,
    folded,
    notes,
    kind: isDuplicate && rule === '7' ? 'absence' : stored.kind,
    finder: { lens: stored.lens_id, source: stored.source },
    rationale: isDuplicate ? stored.rationale.replace(DEMOTED, '') : stored.rationale,
    details: {
      rootCause: stored.root_cause,
      scenario: stored.scenario,
      expected: stored.expected,
      actual: stored.actual,
    },
    pattern: stored.anti_pattern,
    place: parsePlace(stored.file_line),
    quote: {
      excerpt: stored.excerpt,
      side: stored.side,
      code: stored.code,
      surroundings: stored.surroundings,
      check: stored.snippet_check,
    },
    related: stored.related.map(loadEvidence),
    fix: { description: fix.description, actionability: stored.actionability, edit },
    status: isDuplicate ? { is: 'duplicate' } : statusOf(stored),
    grade: stored.evidence_grade ?? undefined,
    ruling:
      stored.claim_check === 'not_run' || stored.duplicate_of
        ? undefined
        : {
            result: stored.claim_check,
            explanation: verification?.explanation ?? '',
            evidence: verification?.evidence.map(loadEvidence) ?? [],
            ...(verification?.informed_by && { informedBy: verification.informed_by }),
          },
    alsoBy: stored.also_flagged_by ?? [],
    aliases: stored.other_titles ?? [],
    linter: stored.also_flagged_by_linter,
    duplicateOf: stored.duplicate_of,
  };
}

function statusOf(stored: StoredFinding): Status {
  const { status: is, reason = '', before_dismissal: before } = stored;
  if (is === 'open' || is === 'duplicate') return { is };
  if (is !== 'dismissed') return { is, reason };
  // 0.1.0 did not store what a dismissed finding had been.
  const stood = stored.confidence === 'verified' || (stored.severity === 'FYI' && stored.code !== '');
  const inferred = stood ? OPEN : NEVER_VERIFIED;
  const was =
    before?.status === 'unverified'
      ? { is: before.status, reason: before.reason ?? '' }
      : before
        ? OPEN
        : inferred;
  return { is, reason, by: stored.dismissed_by ?? stored.id, was };
}

export function storeDeferral({
  id,
  reason,
  lenses,
  toVerify,
  commands,
  place,
  tickedAs,
}: Deferral): StoredDeferral {
  return {
    reason,
    covered_lenses: lenses,
    needs_verification: toVerify,
    recommended_commands: commands,
    uat_id: id,
    file_line: place && formatPlace(place),
    ticked_as: tickedAs,
  };
}

export function loadDeferral(item: StoredDeferral): Deferral {
  return {
    id: item.uat_id,
    reason: item.reason,
    lenses: item.covered_lenses,
    toVerify: item.needs_verification,
    commands: item.recommended_commands,
    tickedAs: item.ticked_as,
    place: item.file_line ? parsePlace(item.file_line) : undefined,
  };
}
