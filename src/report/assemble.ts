import { randomUUID } from 'node:crypto';
import { unique } from '../base/collections';
import { changedPaths } from '../change/change';
import type { Settings } from '../settings/resolve';
import { findingsOf, type Issue } from '../findings/candidate';
import { collectDeferrals } from '../findings/deferrals';
import { withPersistentDisagreement } from '../findings/disagreement';
import type { Finding } from '../findings/finding';
import { bySeverity } from '../findings/order';
import { isListed, reachVerdict } from '../findings/verdict';
import { ModelFailure } from '../model/failure';
import type { Lane } from '../runtime/lane/lane';
import { CODE_ONLY, type Audit } from './audit';
import { accountForLens, fileCoverage, gapsOf } from './coverage';
import { limitationsOf } from './limitations';
import type { Outcome } from './outcome';
import { timestampOf } from './timestamp';

/** The audit record. Pure but for its id and duration. */
export function assembleAudit(outcome: Outcome): Audit {
  const { request, snapshot, settings, context, reading, lane, spent } = outcome;
  const paths = changedPaths(context.change);
  const findings = withFolding(
    withPersistentDisagreement(outcome.issues.flatMap(findingsOf), outcome.priorFindings).sort(bySeverity),
    settings,
  );
  const accounts = outcome.catalog.lenses.map((lens) =>
    accountForLens(lens, findings, reading, context, lane),
  );
  const listed = accounts.filter(
    ({ lens, verdict }) =>
      lens.kind !== 'specialist' || verdict.overall_verdict !== 'SKIPPED' || verdict.findings.length > 0,
  );
  const files = fileCoverage(context, reading);
  const gaps = gapsOf(accounts, files, findings, context, spent !== undefined, lane);
  const replies = accounts.flatMap(({ lens }) =>
    reading.runs.flatMap((run) =>
      run.lens.id === lens.id && !(run.outcome instanceof ModelFailure)
        ? [{ lensId: lens.id, ...run.outcome }]
        : [],
    ),
  );
  const deferred = collectDeferrals(
    replies.flatMap(({ lensId, deferrals }) => deferrals.map((deferral) => ({ lensId, deferral }))),
    paths,
    lane?.deferrals,
  );

  return context.redactor.redact({
    timestamp: timestampOf(outcome.startedAt),
    plan_step: request.planStep ?? null,
    skill_version: 'v3',
    invocation: { ...invocationOf(lane), model_overrides: settings.modelOverrides },
    lens_verdicts: listed.map(({ verdict }) => verdict),
    aggregated_verdict: reachVerdict(findings, gaps, deferred.items.length, settings.nitThreshold),
    model_tiers_used: Object.fromEntries(listed.map(({ lens }) => [lens.id, lens.tier])),
    deferred_uat_items: deferred.items,
    schema_version: 1,
    review_id: randomUUID(),
    mode: settings.mode,
    intent: context.intent || (reading.changeMap?.intent ?? ''),
    intent_source: outcome.intentSource,
    change_map: reading.changeMap,
    scope: {
      mode: request.scope.kind,
      base: snapshot.baseCommit,
      head: snapshot.headCommit,
      changed_files: paths,
      label: snapshot.label,
      branch: snapshot.repository.branch,
      fingerprint: snapshot.fingerprint,
      content: outcome.content,
    },
    set_aside: findings.filter((finding) => !isListed(finding)),
    coverage: {
      files,
      lenses: accounts.map(({ lens, ran, reason }) => ({ lens_id: lens.id, ran, reason })),
      escalations: reading.escalations,
    },
    gates: gateCounts(outcome.issues),
    usage: usageOf(outcome),
    plan_conformance: outcome.conformance,
    test_gaps: unique(replies.flatMap((reply) => reply.test_gaps)),
    limitations: unique([
      ...(snapshot.limitations ?? []),
      ...context.limitations,
      ...(lane?.limitations ?? []),
      ...limitationsOf(outcome, accounts, findings),
      ...deferred.limitations,
    ]),
    nit_threshold: settings.nitThreshold,
    comparison: outcome.comparison,
    gaps,
    ...(lane && { runtime: lane.evidence }),
  } satisfies Audit);
}

function invocationOf(lane?: Lane): Audit['invocation'] {
  if (!lane) return CODE_ONLY;
  return {
    ...CODE_ONLY,
    reviewers_flag: lane.reviewers,
    force_runtime: lane.force,
    url: lane.url,
    start_cmd: lane.startCommand,
    runtime_downgraded: lane.downgrade !== undefined,
    runtime_downgrade_reason: lane.downgrade ?? null,
  };
}

/** Marks the open findings past the display budget. They must come most severe first. */
function withFolding(findings: Finding[], { budgets }: Settings): Finding[] {
  const beyond = findings.filter(({ status }) => status === 'open').slice(budgets.findingsShown);
  const folded = new Set(beyond.filter(({ severity }) => severity !== 'Block'));
  return findings.map((finding) => (folded.has(finding) ? { ...finding, folded: true } : finding));
}

function gateCounts(issues: Issue[]): Audit['gates'] {
  const quoted = issues
    .flatMap(({ claims }) => claims)
    .filter(({ snippet_check }) => snippet_check !== 'not_run');
  const sent = issues.map(({ finding }) => finding.claim_check).filter((check) => check !== 'not_run');
  const demoted = quoted.filter(
    ({ snippet_check }) => snippet_check !== 'matched' && snippet_check !== 'moved',
  ).length;
  const verdicts = sent.filter((check) => check !== 'failed').length;
  return {
    snippet: { examined: quoted.length, demoted },
    claim:
      sent.length > 0
        ? { sent: sent.length, verdicts, refuted: sent.filter((check) => check === 'rejected').length }
        : undefined,
  };
}

function usageOf({ spent, startedAt }: Outcome): Audit['usage'] {
  return {
    requests: spent?.requests ?? 0,
    input_tokens: spent?.input ?? 0,
    output_tokens: spent?.output ?? 0,
    cache_read_tokens: spent?.cacheRead ?? 0,
    cache_write_tokens: spent?.cacheWrite ?? 0,
    cost_usd: spent ? spent.costUsd : 0,
    duration_ms: Math.max(0, Date.now() - startedAt.getTime()),
    models: spent?.models ?? [],
  };
}
