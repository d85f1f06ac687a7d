import { cancellable } from '../base/cancellable';
import { reviewError } from '../base/errors';
import { changedPaths } from '../change/change';
import { EmptyChange } from '../change/scope';
import { reviewedContent } from '../change/snapshot';
import { earlierCommits } from '../finders/earlier-commits';
import { find } from '../finders/find';
import { withTicked } from '../findings/deferrals';
import { repositoryId } from '../ledger/audits';
import { isOwed } from '../ledger/earlier';
import { reviewedTexts } from '../ledger/keep';
import { recall } from '../ledger/recall';
import { assembleReview } from '../report/assemble';
import { connect } from './connect';
import { ANSWERED_BY_AGENT, clearTasks } from './hand-over';
import { findingsOf } from './judge';
import { withPrepared, type Prepared } from './prepare';
import type { ReviewHost, ReviewRequest, ReviewResult } from './request';
import { runApp } from './run-app';
import { save } from './save';

/** Reviews a change. With an agent as the model, it throws `Waiting` until every task has its answer. */
export function review(request: ReviewRequest, host: ReviewHost): Promise<ReviewResult> {
  const startedAt = new Date();
  return cancellable(host.signal, (signal) =>
    // The change, its context, the linters and the local checks.
    withPrepared(request, { ...host, signal }, (prepared) =>
      runStages(prepared, request, { ...host, signal }, startedAt),
    ),
  );
}

async function runStages(
  prepared: Prepared,
  request: ReviewRequest,
  host: ReviewHost,
  startedAt: Date,
): Promise<ReviewResult> {
  const { emit, signal, hints } = host;
  const { snapshot, settings, catalog, context, routing } = prepared;
  const files = changedPaths(context.change);

  // What earlier reviews found. With no edit since the last one, that is all there is to say.
  const { ledger, gap } = prepared.memory;
  const isByAgent = host.model?.isAgent;
  const memory = await recall(ledger, prepared, { detected: !routing.runtimeOnly, isByAgent });
  const isIdle = files.length === 0 && !memory.earlier.some(isOwed) && !gap && !request.remembered;
  if (isIdle && (await earlierCommits(prepared)).claims.length === 0) throw new EmptyChange(snapshot);

  // Once the cost is agreed, the app runs if a runtime review was asked for.
  if (isByAgent && (request.target.reviewers ?? 'code') !== 'code')
    throw reviewError('not_with_agent', 'A review of the running app');
  const { models, forewarning } = await connect(prepared, request, host);
  emit({ type: 'started', label: snapshot.label, scope: snapshot.scope.kind, intent: context.intent, files });
  for (const message of [...prepared.warnings, ...(forewarning ? [forewarning] : [])])
    emit({ type: 'warning', message });
  const lane = await runApp(prepared, request.target, host);

  // The finders: the lenses in parallel, the local checks and the linters.
  const found = await find({
    ...prepared,
    models,
    routing: { ...routing, idle: lane?.idle },
    exhibits: lane?.exhibits,
    onLens: (lensId, state) => emit({ type: 'lens', lensId, state }),
  });

  // From claims to findings: the quote gate, the merge, the verifier, and the comparison with earlier findings.
  const { findings, comparison } = await findingsOf({ prepared, memory, found, models, emit });
  const deferrals = withTicked([...found.deferrals, ...(lane?.deferrals ?? [])], memory.ticked);

  // The verdict, the report and the ledger.
  const [spent, content] = await Promise.all([models?.session.close(), reviewedContent(snapshot, files)]);
  const texts = await reviewedTexts(memory.present, { findings, deferrals }, content);
  const assembled = assembleReview({
    snapshot,
    settings,
    catalog,
    context,
    lane,
    found,
    findings,
    deferrals,
    comparison,
    hints,
    spent,
    startedAt,
    gaps: gap ? [gap] : [],
    facts: {
      content,
      texts: texts.names,
      repository: repositoryId(snapshot.repository),
      plan_step: request.target.planStep ?? null,
      intent_source: prepared.intentSource,
      rules: prepared.rules,
      limitations: [
        ...(isByAgent ? [ANSWERED_BY_AGENT] : []),
        ...prepared.warnings,
        ...(models?.session.limitations ?? []),
      ],
      ...(isByAgent && { answered_by: 'agent' }),
    },
  });
  signal.throwIfAborted();
  if (isByAgent) await clearTasks(prepared);
  return save(assembled, { prepared, texts, pictures: lane?.pictures, hints });
}
