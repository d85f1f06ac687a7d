import { relative, resolve, sep } from 'node:path';
import { truncate } from '../base/text';
import { changedPaths } from '../change/change';
import { findRepository } from '../change/repository';
import { isForeign, type Scope } from '../change/scope';
import { withSnapshot, type Snapshot } from '../change/snapshot';
import { gatherContext, type Context } from '../context/gather';
import type { LintReport } from '../context/linters/lint-report';
import { runLinters } from '../context/linters/run-linters';
import { findPlanStep } from '../context/plan';
import { detect } from '../detectors/detect';
import type { Hit } from '../detectors/detector';
import type { Dismissal } from '../findings/dismissal';
import type { Finding } from '../findings/finding';
import { withoutRuntimeLenses, type Catalog } from '../lenses/catalog';
import type { ReadingJob } from '../lenses/read';
import { withTiers } from '../lenses/tiers';
import type { Audit } from '../report/audit';
import { ownDismissals } from '../report/dismissals';
import { earlierReviews, lastReviewedContent } from '../report/earlier';
import { outputDirOf, readAudit } from '../report/store';
import { allFindings } from '../report/summary';
import { settingsFor, type Settings } from '../settings/resolve';
import { checkRequest, type ReviewRequest } from './request';
import { changeUnder, rulesFor } from './rules';

/** All that is known of a change before any model is asked. */
export interface Prepared {
  snapshot: Snapshot;
  settings: Settings;
  catalog: Catalog;
  context: Context;
  intentSource: Audit['intent_source'];
  routing: ReadingJob['facts'];
  hits: Hit[];
  lint?: LintReport;
  earlier: Audit[];
  priorFindings: Finding[];
  dismissals: Dismissal[];
  /** That the change breaks or repairs the team's rules. It is among the context's limitations too. */
  warning?: string;
}

const MAX_INTENT_CHARS = 12_000;

const NO_LINT_ON_FOREIGN: LintReport = {
  toolsRun: [],
  toolsSkipped: [
    {
      tool: 'Linting',
      reason: "Linter configs run code, so they never run on someone else's pull request or patch.",
    },
  ],
  results: [],
};

/** Freezes and reads a change for the length of a job. Bad input is refused here, before anything is spent. */
export async function withPrepared<T>(
  request: ReviewRequest,
  signal: AbortSignal,
  job: (prepared: Prepared) => Promise<T> | T,
): Promise<T> {
  checkRequest(request);
  const { target, environment } = request;
  const repository = await findRepository(target.folder, environment.gitPath, signal);
  const folder = outputDirOf(repository.root, environment.outputDir);
  const onBranch = isForeign(target.scope)
    ? undefined
    : await earlierReviews(folder, { branch: repository.branch, kind: target.scope.kind });
  const scope: Scope =
    target.scope.kind === 'since-last'
      ? { kind: 'since-last', last: lastReviewedContent(onBranch ?? []) }
      : target.scope;
  return withSnapshot(repository, scope, async (snapshot) => {
    const earlier = onBranch ?? (await earlierReviews(folder, { label: snapshot.label }));
    return job({ ...(await prepare(snapshot, request, signal)), snapshot, earlier });
  });
}

async function prepare(
  snapshot: Snapshot,
  { target, policy }: ReviewRequest,
  signal: AbortSignal,
): Promise<Omit<Prepared, 'snapshot' | 'earlier'>> {
  const { repository, committed } = snapshot;
  const { root } = repository;
  const [rules, dismissals, plan, prior] = await Promise.all([
    rulesFor(snapshot),
    ownDismissals(repository),
    target.planStep === undefined
      ? undefined
      : findPlanStep(target.planStep, [target.folder, root], (file) =>
          (isForeign(target.scope) ? committed : snapshot.head).read(
            relative(root, file).replaceAll(sep, '/'),
          ),
        ),
    target.priorSidecar === undefined ? undefined : readAudit(resolve(target.folder, target.priorSidecar)),
  ]);
  // Checked before the change is read, so that a wrong override is an error even when nothing changed.
  withTiers(rules.catalog, settingsFor([], rules.team, policy));

  // Git lists the new side meanwhile, which context needs next.
  const [{ change, isExcluded }] = await Promise.all([
    changeUnder(rules, snapshot, policy),
    snapshot.head.paths(),
  ]);
  const settings = settingsFor(changedPaths(change), rules.team, policy);
  const stated = [{ text: target.intent ?? '', source: 'prompt' as const }, snapshot.intent].find((intent) =>
    intent?.text.trim(),
  );
  const intent = truncate(stated?.text.trim() ?? '', MAX_INTENT_CHARS);
  const [context, lint] = await Promise.all([
    gatherContext({ snapshot, change, settings, plan, isExcluded, intent }),
    policy.lint
      ? isForeign(target.scope)
        ? NO_LINT_ON_FOREIGN
        : runLinters({ root, change, signal })
      : undefined,
  ]);
  const { specialists, thorough, onlyLens } = settings;
  const { reviewers = 'code' } = target;
  const catalog = withTiers(rules.catalog, settings);
  const warning = context.redactor.redact(rules.warning);
  if (warning) context.limitations.push(warning);
  const runtimeOnly = reviewers === 'runtime';
  return {
    settings,
    catalog: reviewers === 'code' ? withoutRuntimeLenses(catalog) : catalog,
    context,
    intentSource: stated?.source ?? 'inferred',
    routing: {
      settings,
      specialists,
      thorough,
      onlyLens,
      runtimeOnly,
      hasPlanStep: plan?.step !== undefined,
    },
    hits: runtimeOnly ? [] : await detect(context),
    lint: context.redactor.redact(lint),
    priorFindings: prior ? allFindings(prior) : [],
    dismissals: [...dismissals, ...rules.dismissals],
    warning,
  };
}
