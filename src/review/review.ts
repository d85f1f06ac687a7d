import { cancellable } from '../base/cancellable';
import { parsePlace } from '../base/place';
import { changedPaths } from '../change/change';
import { reviewedContent } from '../change/snapshot';
import { findingsOf, type Issue } from '../findings/candidate';
import { compareWith } from '../findings/comparison';
import { withDismissals } from '../findings/dismissal';
import { planConformance } from '../findings/plan-conformance';
import { Sources } from '../findings/quotes';
import { gateAll, mergeAll } from '../findings/sift';
import { needsVerifier, verify } from '../findings/verify';
import { readWithLenses, readWithoutModel } from '../lenses/read';
import { assembleAudit } from '../report/assemble';
import { previousOf, standingBlocks } from '../report/earlier';
import { connect } from './connect';
import { withPrepared, type Prepared } from './prepare';
import type { ReviewHost, ReviewRequest, ReviewResult } from './request';
import { runApp } from './run-app';
import { save } from './save';

/** Reviews a change. The editor and the command line are both shells over this. */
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
  const { target, environment } = request;
  const { emit, signal } = host;
  const { snapshot, settings, catalog, context, routing, hits, earlier, dismissals } = prepared;
  const { partitions, plan } = context;
  const lint = prepared.lint?.results ?? [];
  const files = changedPaths(context.change);
  emit({ type: 'started', label: snapshot.label, intent: context.intent, files });
  if (prepared.warning) emit({ type: 'log', message: prepared.warning });

  // Once the cost is agreed, the app runs if a runtime review was asked for.
  const reader = await connect(prepared, request, host);
  const lane = await runApp(prepared, target, host);

  // Routing, and the lenses in parallel.
  const facts = { ...routing, idle: lane?.idle };
  const reading = reader
    ? await readWithLenses(reader, {
        partitions,
        facts,
        evidence: { hits, lint, plan, exhibits: lane?.exhibits },
        onLens: (lensId, state) => emit({ type: 'lens', lensId, state }),
      })
    : readWithoutModel(catalog.lenses, partitions, facts);
  const conformance = planConformance(plan, reading.runs, files);

  // The quote gate and the merge.
  const carry = { blocks: standingBlocks(earlier), evenIfCommitted: target.scope.kind === 'since-last' };
  const candidates = await gateAll(
    { runs: reading.runs, hits, lint, conformance, carry },
    context,
    catalog,
    settings,
  );
  const merged = await mergeAll(candidates, lint, catalog, settings.mode === 'quick' ? undefined : reader);

  // Dismissals apply before the verifier, to spare it, and after, since it may lower a severity.
  const previous = previousOf(earlier, target.scope, snapshot.label);
  const cited = [...merged.map(({ finding }) => finding), ...(previous?.open ?? [])];
  const sources = await Sources.of(
    context.change,
    cited.map(({ file_line }) => parsePlace(file_line)),
  );
  const undismissed = (issues: Issue[]): Issue[] => withDismissals(issues, dismissals, sources);

  // Verification. A finding is shown as soon as it is settled.
  const show = (settled: Issue[]): void => {
    for (const { finding } of undismissed(settled))
      if (finding.status === 'open') emit({ type: 'finding', finding });
  };
  show(merged.filter((issue) => !needsVerifier(issue, settings)));
  const onRuled = (issue: Issue, done: number, total: number): void => {
    emit({ type: 'verifying', done, total });
    show([issue]);
  };
  const issues = undismissed(await verify(undismissed(merged), { context, settings, reader, onRuled }));

  // The verdict and the report.
  const comparison = previous ? compareWith(previous, issues.flatMap(findingsOf), sources) : null;
  const [spent, content] = await Promise.all([reader?.session.close(), reviewedContent(snapshot, files)]);
  const audit = assembleAudit({
    ...prepared,
    request: target,
    lane,
    reading,
    conformance,
    issues,
    comparison,
    content,
    spent,
    startedAt,
  });
  signal.throwIfAborted();
  return save(audit, snapshot.repository.root, environment.outputDir, prepared.lint, lane?.pictures);
}
