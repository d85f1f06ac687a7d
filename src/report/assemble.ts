import { randomUUID } from 'node:crypto';
import { unique } from '../base/collections';
import { changedPaths } from '../change/change';
import type { Snapshot } from '../change/snapshot';
import type { Settings } from '../settings/resolve';
import type { Context } from '../context/gather';
import { readingOrder } from '../context/reading-order';
import type { Found } from '../finders/finder';
import type { Deferral } from '../findings/deferrals';
import { isWithdrawn } from '../findings/conversation';
import { isOpen, type Finding } from '../findings/finding';
import { bySeverity } from '../findings/order';
import type { Gap } from '../findings/verdict';
import type { Catalog, Lens } from '../lenses/catalog';
import type { Spent } from '../model/spend';
import type { Lane } from '../runtime/lane/lane';
import { CODE_ONLY, type RunFacts } from './audit';
import { accountForLens, fileCoverage, gapsOf, type Hints } from './coverage';
import { limitationsOf } from './limitations';
import { isListed, isResolved, withVerdict, type Comparison, type Review } from './review';
import { timestampOf } from './timestamp';

/** All that the stages of one review produced. */
export interface Stages {
  snapshot: Snapshot;
  settings: Settings;
  catalog: Catalog;
  context: Context;
  /** Absent when no app was run. */
  lane?: Lane;
  found: Found;
  findings: Finding[];
  deferrals: Deferral[];
  comparison: Comparison | null;
  /** Those that are not a finder's. */
  gaps: Gap[];
  hints?: Hints;
  /** Absent when there was no model. */
  spent?: Spent;
  startedAt: Date;
  facts: Pick<RunFacts, 'plan_step' | 'intent_source' | 'limitations' | 'answered_by' | 'rules'> &
    Pick<RunFacts['scope'], 'content' | 'texts' | 'repository'>;
}

/** Pure but for its id and duration. */
export function assembleReview(stages: Stages): Review {
  const { snapshot, settings, context, found, lane, deferrals, comparison, spent } = stages;
  const { content, texts, repository, ...facts } = stages.facts;
  const findings = withFolding(stages.findings.toSorted(bySeverity), settings);
  const accounts = stages.catalog.lenses.map((lens) =>
    accountForLens(lens, findings, found.coverage, context, lane),
  );
  const isShown = ({ lens, account }: (typeof accounts)[number]): boolean =>
    lens.kind !== 'specialist' ||
    account.result !== 'SKIPPED' ||
    findings.some((finding) => finding.finder.lens === lens.id && isListed(finding, { findings }));
  const files = fileCoverage(context, found.coverage, neededLenses(stages));
  return withVerdict({
    timestamp: timestampOf(stages.startedAt),
    invocation: { ...invocationOf(lane), model_overrides: settings.modelOverrides },
    review_id: randomUUID(),
    mode: settings.mode,
    intent: context.intent || (found.changeMap?.intent ?? ''),
    ...facts,
    plan_conformance: found.conformance,
    test_gaps: found.testGaps,
    change_map: found.changeMap,
    reading_order: readingOrder(context.change.files, context.code),
    scope: {
      mode: snapshot.scope.kind,
      base: snapshot.baseCommit,
      head: snapshot.headCommit,
      changed_files: changedPaths(context.change),
      label: snapshot.label,
      branch: snapshot.repository.branch,
      fingerprint: snapshot.fingerprint,
      content,
      texts,
      repository,
      ...(snapshot.omitted && { omitted: snapshot.omitted }),
    },
    coverage: {
      files: files.map(({ path, status, reason }) => ({ path, status, reason })),
      lenses: accounts.map(({ lens, ran, reason }) => ({ lens_id: lens.id, ran, reason })),
      escalations: found.escalations,
    },
    gates: gateCounts(findings, stages.comparison),
    usage: usageOf(stages),
    limitations: unique([
      ...(snapshot.limitations ?? []),
      ...context.limitations,
      ...(lane?.limitations ?? []),
      ...limitationsOf(stages),
      ...facts.limitations,
    ]),
    nit_threshold: settings.nitThreshold,
    max_cost: settings.maxCost,
    gaps: [
      ...gapsOf(accounts, files, spent !== undefined, lane, stages.hints),
      ...found.gaps,
      ...stages.gaps,
    ],
    ...(lane && { runtime: lane.evidence }),
    findings,
    deferrals,
    comparison,
    lenses: accounts.filter(isShown).map(({ account }) => account),
  });
}

/** The lenses that look for defects: those that even a quick review runs, unless the user asked for others alone. */
function neededLenses({ settings: { onlyLens }, catalog, lane }: Stages): string[] {
  if (onlyLens) return [onlyLens];
  const isNeeded = ({ kind, quick }: Lens): boolean =>
    lane?.reviewers === 'runtime' ? kind === 'runtime' : quick;
  return catalog.lenses.filter(isNeeded).map(({ id }) => id);
}

function invocationOf(lane?: Lane): RunFacts['invocation'] {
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
  const beyond = findings.filter(isOpen).slice(budgets.findingsShown);
  const folded = new Set(beyond.filter(({ severity }) => severity !== 'Block'));
  return findings.map((finding) => (folded.has(finding) ? { ...finding, folded: true } : finding));
}

function gateCounts(findings: Finding[], comparison: Comparison | null): RunFacts['gates'] {
  // An earlier finding that is only kept in sight passed no gate this time.
  const gated = findings.filter(({ finder }) => finder.carried !== 'keep');
  const quoted = gated.map(({ quote }) => quote.check).filter((check) => check !== 'not_run');
  const sent = gated.flatMap(({ ruling }) => ruling?.result ?? []);
  const demoted = quoted.filter((check) => check !== 'matched' && check !== 'moved').length;
  const verdicts = sent.filter((check) => check !== 'failed').length;
  const refuted = gated.filter(
    (one) => one.ruling?.result === 'rejected' && !isResolved(one, comparison) && !isWithdrawn(one),
  );
  return {
    snippet: { examined: quoted.length, demoted },
    claim: sent.length > 0 ? { sent: sent.length, verdicts, refuted: refuted.length } : undefined,
  };
}

function usageOf({ spent, startedAt }: Stages): RunFacts['usage'] {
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
