import { relative, resolve, sep } from 'node:path';
import { messageOf } from '../base/errors';
import { listNames, truncate } from '../base/text';
import { changedPaths } from '../change/change';
import { findRepository } from '../change/repository';
import { isForeign, type Scope } from '../change/scope';
import { withSnapshot, type Snapshot } from '../change/snapshot';
import { gatherContext, type Context } from '../context/gather';
import type { LintReport } from '../context/linters/lint-report';
import { runLinters } from '../context/linters/run-linters';
import { findPlanStep } from '../context/plan';
import { rulesUsed, type RuleUse } from '../context/rules-used';
import { detect } from '../detectors/detect';
import type { LocalClaim } from '../detectors/detector';
import type { Finding } from '../findings/finding';
import { withoutRuntimeLenses, type Catalog } from '../lenses/catalog';
import type { ReadingJob } from '../lenses/read';
import { withTiers } from '../lenses/tiers';
import { NO_CONVERSATIONS, readConversations, type Conversations } from '../ledger/conversations';
import { ownDismissals, type Dismissal } from '../ledger/dismissals';
import { openLedger, withBaseline, type OpenLedger } from '../ledger/open';
import type { Model } from '../model/model';
import type { Review } from '../report/review';
import { outputDirOf, readReview } from '../report/store';
import { fittedTo } from '../settings/fit';
import { settingsFor, type Settings } from '../settings/resolve';
import { checkRequest, type ReviewRequest } from './request';
import { changeUnder, rulesFor } from './rules';

/** All that is known of a change before any model is asked. */
export interface Prepared {
  snapshot: Snapshot;
  settings: Settings;
  catalog: Catalog;
  context: Context;
  intentSource: Review['intent_source'];
  routing: ReadingJob['facts'];
  detected: LocalClaim[];
  lint?: LintReport;
  outputFolder: string;
  memory: OpenLedger;
  priorFindings: Finding[];
  dismissals: Dismissal[];
  conversations: Conversations;
  rules: RuleUse[];
  /** What the user should see whatever the verdict. */
  warnings: string[];
}

/** The job that a change is prepared for, and the model that will read it. */
type Purpose = { signal: AbortSignal; model?: Pick<Model, 'contextSize' | 'isAgent' | 'warmUp'> };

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
  { signal, model }: Purpose,
  job: (prepared: Prepared) => Promise<T> | T,
): Promise<T> {
  checkRequest(request);
  const { target, environment } = request;
  const repository = await findRepository(target.folder, environment.gitPath, signal);
  const outputFolder = outputDirOf(repository.root, environment.outputDir);
  const memory: OpenLedger = request.remembered ?? (await openLedger(repository, outputFolder, target.scope));
  return withSnapshot(
    repository,
    await withBaseline(target.scope, memory, repository, model?.isAgent),
    async (snapshot) => {
      const prepared = await prepare(snapshot, request, { signal, model });
      if (memory.warning) prepared.warnings.push(memory.warning);
      return job({ ...prepared, snapshot, outputFolder, memory });
    },
  );
}

/** A scope with the same new side. Each review moves what "last" means, so since-last cannot be resolved twice. */
export function repeatable(scope: Scope): Scope {
  return scope.kind === 'since-last' ? { kind: 'uncommitted' } : scope;
}

/** Prepares a reviewed change once more, for work on its findings. */
export function withPreparedAgain<T>(
  { target, policy, environment }: ReviewRequest,
  purpose: Purpose,
  job: (prepared: Prepared) => Promise<T>,
): Promise<T> {
  const request = {
    target: { ...target, scope: repeatable(target.scope) },
    policy: { ...policy, lint: false },
    environment,
  };
  return withPrepared(request, purpose, job);
}

async function prepare(
  snapshot: Snapshot,
  { target, policy, environment, remembered }: ReviewRequest,
  { signal, model }: Purpose,
): Promise<Omit<Prepared, 'snapshot' | 'outputFolder' | 'memory'>> {
  const { repository, committed } = snapshot;
  const { root } = repository;
  const [rules, dismissals, plan, prior] = await Promise.all([
    rulesFor(snapshot),
    remembered?.dismissals ?? ownDismissals(repository),
    target.planStep === undefined
      ? undefined
      : findPlanStep(target.planStep, [target.folder, root], (file) =>
          (isForeign(target.scope) ? committed : snapshot.head).read(
            relative(root, file).replaceAll(sep, '/'),
          ),
        ),
    target.priorSidecar === undefined ? undefined : readReview(resolve(target.folder, target.priorSidecar)),
  ]);
  // Checked before the change is read, so that a wrong override is an error even when nothing changed.
  withTiers(rules.catalog, settingsFor([], rules.team, policy));

  // Git lists the new side meanwhile, which context needs next.
  const [{ change, isExcluded }] = await Promise.all([
    changeUnder(rules, snapshot, policy),
    snapshot.head.paths(),
  ]);
  const team = model?.isAgent ? { mode: 'quick' as const, ...rules.team } : rules.team;
  const settings = fittedTo(
    environment.contextSize || model?.contextSize,
    settingsFor(changedPaths(change), team, policy),
  );
  const stated = [{ text: target.intent ?? '', source: 'prompt' as const }, snapshot.intent].find((intent) =>
    intent?.text.trim(),
  );
  const intent = truncate(stated?.text.trim() ?? '', MAX_INTENT_CHARS);
  const [context, lint] = await Promise.all([
    gatherContext({ snapshot, change, settings, plan, isExcluded, intent, whileSearching: model?.warmUp }),
    policy.lint
      ? isForeign(target.scope)
        ? NO_LINT_ON_FOREIGN
        : runLinters({ root, change, signal })
      : undefined,
  ]);
  const { specialists, thorough, onlyLens } = settings;
  const { reviewers = 'code' } = target;
  const catalog = withTiers(rules.catalog, settings);
  const unsaved = target.unsaved?.length
    ? `Unsaved edits were not reviewed: ${listNames(target.unsaved)}. Save them, and review again.`
    : undefined;
  const runtimeOnly = reviewers === 'runtime';
  // Without them a withdrawn finding comes back, which is safe.
  let forgotten: string | undefined;
  const conversations = remembered
    ? NO_CONVERSATIONS
    : await readConversations(repository).catch((error: unknown) => {
        forgotten = messageOf(error);
        return NO_CONVERSATIONS;
      });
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
    detected: runtimeOnly ? [] : await detect(context),
    lint: context.redactor.redact(lint),
    priorFindings: prior?.findings ?? [],
    dismissals: [...dismissals, ...rules.dismissals],
    conversations,
    rules: await rulesUsed(context, rules.files, snapshot),
    warnings: context.redactor.redact(
      [rules.warning, unsaved, forgotten].filter((warning) => warning !== undefined),
    ),
  };
}
