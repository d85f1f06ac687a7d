import { cancellable } from '../base/cancellable';
import { unique } from '../base/collections';
import { reviewError } from '../base/errors';
import { changedPaths } from '../change/change';
import { reviewedContent } from '../change/snapshot';
import { collectDeferrals, withTicked } from '../findings/deferrals';
import { planConformance } from '../findings/plan-conformance';
import { repositoryId } from '../ledger/audits';
import { isOwed } from '../ledger/earlier';
import { reviewedTexts } from '../ledger/keep';
import { recall } from '../ledger/recall';
import { readWithLenses, readWithoutModel } from '../lenses/read';
import { ModelFailure } from '../model/failure';
import { assembleReview } from '../report/assemble';
import { connect } from './connect';
import { findingsOf } from './judge';
import { withPrepared, type Prepared } from './prepare';
import type { ReviewHost, ReviewRequest, ReviewResult } from './request';
import { runApp } from './run-app';
import { save } from './save';

/** Reviews a change. */
export function review(request: ReviewRequest, host: ReviewHost): Promise<ReviewResult> {
  const startedAt = new Date();
  return cancellable(host.signal, (signal) =>
    // The change, its context, the linters and the local checks.
    withPrepared(request, signal, (prepared) => runStages(prepared, request, { ...host, signal }, startedAt)),
  );
}

async function runStages(
  prepared: Prepared,
  request: ReviewRequest,
  host: ReviewHost,
  startedAt: Date,
): Promise<ReviewResult> {
  const { emit, signal, hints } = host;
  const { snapshot, settings, catalog, context, routing, detected, lint } = prepared;
  const files = changedPaths(context.change);

  // What earlier reviews found. With no edit since the last one, that is all there is to say.
  const { ledger, gap } = prepared.memory;
  const memory = await recall(ledger, prepared, !routing.runtimeOnly);
  if (files.length === 0 && !memory.earlier.some(isOwed) && !gap)
    throw reviewError('empty_change', snapshot.label, snapshot.emptyHint);

  // Once the cost is agreed, the app runs if a runtime review was asked for.
  const models = await connect(prepared, request, host);
  emit({ type: 'started', label: snapshot.label, scope: snapshot.scope.kind, intent: context.intent, files });
  for (const message of prepared.warnings) emit({ type: 'warning', message });
  const lane = await runApp(prepared, request.target, host);

  // Routing, and the lenses in parallel.
  const facts = { ...routing, idle: lane?.idle };
  const reading = models
    ? await readWithLenses(models, {
        partitions: context.partitions,
        facts,
        evidence: {
          claims: detected,
          lint: lint?.results ?? [],
          plan: context.plan,
          exhibits: lane?.exhibits,
        },
        onLens: (lensId, state) => emit({ type: 'lens', lensId, state }),
      })
    : readWithoutModel(catalog.lenses, context.partitions, facts);
  const conformance = planConformance(context.plan, reading.runs, files);
  const replies = catalog.lenses.flatMap(({ id }) =>
    reading.runs.flatMap(({ lens, outcome }) =>
      lens.id !== id || outcome instanceof ModelFailure ? [] : { lensId: id, ...outcome },
    ),
  );

  // From claims to findings: the quote gate, the merge, the verifier, and the comparison with earlier findings.
  const { findings, comparison } = await findingsOf({ prepared, memory, reading, conformance, models, emit });
  const deferred = collectDeferrals(replies, files);
  const deferrals = withTicked([...deferred.deferrals, ...(lane?.deferrals ?? [])], memory.ticked);

  // The verdict, the report and the ledger.
  const [spent, content] = await Promise.all([models?.session.close(), reviewedContent(snapshot, files)]);
  const texts = await reviewedTexts(memory.present, { findings, deferrals }, content);
  const assembled = assembleReview({
    ...{
      snapshot,
      settings,
      catalog,
      context,
      lint,
      lane,
      reading,
      findings,
      deferrals,
      comparison,
      hints,
      spent,
      startedAt,
    },
    gaps: gap ? [gap] : [],
    facts: {
      ...{ content, texts: texts.names, repository: repositoryId(snapshot.repository) },
      plan_step: request.target.planStep ?? null,
      intent_source: prepared.intentSource,
      plan_conformance: conformance,
      test_gaps: unique(replies.flatMap((reply) => reply.test_gaps)),
      limitations: [...deferred.limitations, ...prepared.warnings],
    },
  });
  signal.throwIfAborted();
  return save(assembled, { prepared, texts, pictures: lane?.pictures, hints });
}
