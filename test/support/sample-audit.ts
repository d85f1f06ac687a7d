import { loadFinding, type StoredFinding as Finding } from '../../src/report/audit-finding';
import { lensResult, reachVerdict } from '../../src/findings/verdict';
import { CODE_ONLY, type Audit } from '../../src/report/audit';

// Made-up audit records, for testing what draws them.

export function sampleFinding(changes: Partial<Finding> = {}): Finding {
  return {
    id: 'rounding',
    title: 'Rounding each line loses cents',
    severity: 'Nit',
    status: 'open',
    lens_id: 'bugs',
    file_line: 'src/billing/total.ts:18',
    excerpt: 'Math.round(line.price * rate)',
    code: '    sum += Math.round(line.price * rate);',
    rationale: 'Each line is rounded before it is added, so the refund can differ from the charge.',
    impact: 'medium',
    confidence: 'verified',
    actionability: 'needs-discussion',
    fix_class: 'ASK',
    snippet_check: 'matched',
    claim_check: 'confirmed',
    evidence_grade: 'B',
    kind: 'code',
    category: 'logic',
    source: 'model',
    side: 'new',
    root_cause: '',
    scenario: '',
    expected: '',
    actual: '',
    related: [],
    fix: { description: '' },
    notes: [],
    ...changes,
  };
}

const CHECK = '  if (amount > order.total) {\n    throw new RefundError(order.id);\n  }';

const FINDINGS = [
  sampleFinding({
    id: 'over-refund',
    title: 'Repeated refunds can exceed the order total',
    severity: 'Block',
    impact: 'critical',
    lens_id: 'correctness',
    also_flagged_by: ['security'],
    file_line: 'src/billing/refund.ts:42-44',
    excerpt: 'if (amount > order.total) {',
    code: CHECK,
    rationale: 'The limit compares `amount` with the whole order and ignores what was already refunded.',
    scenario: 'A customer asks twice for $80 back on a $100 order.',
    expected: 'The second request is refused.',
    actual: 'Both succeed, and $160 is paid out.',
    root_cause: '`order.refunded` is written but never read.',
    related: [{ file_line: 'src/api/orders.ts:77', excerpt: 'await refund(order, body.amount);' }],
    verification: {
      explanation: 'No caller checks the balance, and the ledger accepts any amount.',
      evidence: [{ file_line: 'src/billing/ledger.ts:12', excerpt: 'order.refunded += amount;' }],
    },
    fix: {
      description: 'Compare with what is left to refund.',
      edit: {
        file_line: 'src/billing/refund.ts:42-44',
        original: CHECK,
        replacement: CHECK.replace('order.total', 'order.total - order.refunded'),
      },
    },
  }),
  sampleFinding({ fix: { description: 'Round once, after the loop.' } }),
  sampleFinding({
    id: 'unused',
    title: 'Unused import',
    severity: 'FYI',
    impact: 'low',
    lens_id: 'style',
    file_line: 'src/api/orders.ts:3',
    excerpt: 'import { sum }',
    code: "import { sum } from '../billing/total';",
    rationale: 'Nothing uses `sum`.',
    also_flagged_by_linter: 'eslint: no-unused-vars',
  }),
  sampleFinding({ id: 'name', title: 'Vague name', severity: 'FYI', lens_id: 'style', folded: true }),
  sampleFinding({
    id: 'twice',
    title: 'Refund limit can be bypassed',
    severity: 'FYI',
    status: 'duplicate',
    lens_id: 'security',
    duplicate_of: 'over-refund',
  }),
  sampleFinding({
    id: 'race',
    title: 'Refunds may race',
    status: 'unverified',
    file_line: '',
    code: '',
    reason: 'No location was given.',
  }),
  sampleFinding({
    id: 'null',
    title: 'The order may be null',
    status: 'rejected',
    reason: 'The route returns 404 first.',
  }),
  sampleFinding({
    id: 'log',
    title: 'Amounts are logged',
    status: 'dismissed',
    reason: 'Required for audits.',
  }),
];

const LENSES = ['correctness', 'bugs', 'security', 'test-quality', 'style', 'plan-conformance'];

/** A record whose verdicts follow from its findings, gaps and deferrals. */
export function sampleAudit(findings: Finding[] = [], changes: Partial<Audit> = {}): Audit {
  const counts = ({ status }: Finding) => status === 'open' || status === 'duplicate';
  const files = ['src/api/orders.ts', 'src/billing/refund.ts', 'src/billing/total.ts'];
  const verdicts = LENSES.map((lens_id) => {
    const own = findings.filter((finding) => finding.lens_id === lens_id && counts(finding));
    return {
      lens_id,
      model_tier: 'sonnet',
      authority: `Matters of ${lens_id}.`,
      coverage_claim: `The change was read for ${lens_id}.`,
      findings: own,
      overall_verdict: lensResult(lens_id, own.map(loadFinding)),
    };
  });
  return {
    timestamp: '2026-03-14T09-26-53',
    plan_step: null,
    skill_version: 'v3',
    invocation: structuredClone(CODE_ONLY),
    lens_verdicts: verdicts,
    aggregated_verdict: reachVerdict(
      findings.map(loadFinding),
      changes.gaps ?? [],
      changes.deferred_uat_items?.length ?? 0,
      3,
    ),
    model_tiers_used: Object.fromEntries(LENSES.map((lens) => [lens, 'sonnet'])),
    deferred_uat_items: [],
    schema_version: 1,
    review_id: 'sample',
    mode: 'standard',
    intent: 'Allow partial refunds, up to the amount paid',
    intent_source: 'prompt',
    change_map: null,
    scope: {
      mode: 'staged',
      base: null,
      head: null,
      changed_files: files,
      label: 'staged changes',
      branch: 'partial-refunds',
      fingerprint: 'sample',
      content: null,
    },
    set_aside: findings.filter((finding) => !counts(finding)),
    coverage: {
      files: files.map((path) => ({ path, status: 'reviewed', reason: '' })),
      lenses: [
        ...LENSES.map((lens_id) => ({ lens_id, ran: true, reason: 'Standing lens.' })),
        { lens_id: 'performance', ran: false, reason: 'No hot path changed.' },
      ],
      escalations: [],
    },
    gates: {},
    usage: {
      requests: 13,
      input_tokens: 18400,
      output_tokens: 6200,
      cache_read_tokens: 92000,
      cache_write_tokens: 9100,
      cost_usd: 0.21,
      duration_ms: 48000,
      models: ['sample-model'],
    },
    plan_conformance: null,
    test_gaps: [],
    limitations: [],
    nit_threshold: 3,
    comparison: null,
    gaps: [],
    ...changes,
  };
}

/** A record with something in every section. */
export function richAudit(): Audit {
  const audit = sampleAudit(structuredClone(FINDINGS), {
    plan_step: 'docs/plan.md:3',
    deferred_uat_items: [
      {
        uat_id: 'M1',
        reason: 'The payment provider must accept a partial amount',
        covered_lenses: ['correctness'],
        needs_verification: 'Refund half of a sandbox order and check the amount on the statement.',
        recommended_commands: ['npm run sandbox', 'npm run refund -- --order 1001 --amount 50'],
        file_line: 'src/billing/refund.ts:51',
      },
    ],
    plan_conformance: {
      format: 'heading',
      done_when: [
        { clause: 'The route accepts an `amount`', met: true, file_line: 'src/api/orders.ts:77' },
        { clause: 'Refunds never exceed the amount paid', met: false, file_line: 'src/billing/refund.ts:42' },
      ],
      files: {
        declared: ['src/api/orders.ts', 'src/billing/refund.ts'],
        outside: ['src/billing/total.ts'],
        honoured: false,
      },
      out_of_scope: [],
    },
    change_map: {
      intent: 'Add partial refunds',
      components: ['billing', 'api'],
      changed_behaviour: ['A refund takes an amount.'],
      changed_contracts: [],
      risk_signals: ['outside-service'],
      unknowns: [],
    },
    gates: { snippet: { examined: 8, demoted: 1 }, claim: { sent: 5, verdicts: 5, refuted: 1 } },
    test_gaps: ['No test refunds one order twice.'],
    limitations: ['No code was run.'],
  });
  audit.coverage.escalations.push({
    from: 'bugs',
    lens: 'security',
    reason: 'Money leaves the account.',
    file_line: 'src/billing/refund.ts:51',
    outcome: 'repeated',
    detail: 'It had already run.',
  });
  return audit;
}
