import { setMaxListeners } from 'node:events';
import { reviewError } from '../base/errors';
import { changedPaths } from '../change/change';
import { findRepository } from '../change/repository';
import { withSnapshot, type Snapshot } from '../change/snapshot';
import type { Issue } from '../findings/candidate';
import { planConformance } from '../findings/plan-conformance';
import { gateAll, mergeAll } from '../findings/sift';
import { needsVerifier, verify } from '../findings/verify';
import { readWithLenses, readWithoutModel } from '../lenses/read';
import { assembleAudit } from '../report/assemble';
import { standingBlocks } from '../report/earlier';
import { checkRequest } from './check-request';
import { connect } from './connect';
import { prepare } from './prepare';
import type { ReviewHost, ReviewRequest, ReviewResult } from './request';
import { save } from './save';

/** Reviews a change. The editor and the command line are both shells over this. */
export async function review(request: ReviewRequest, host: ReviewHost): Promise<ReviewResult> {
  const startedAt = new Date();
  checkRequest(request);
  // However the review ends, no request or child process outlives it.
  const ended = new AbortController();
  const signal = AbortSignal.any([host.signal, ended.signal]);
  setMaxListeners(0, signal);
  try {
    const repository = await findRepository(request.folder, request.gitPath, signal);
    return await withSnapshot(repository, request.scope, (snapshot) =>
      runPipeline(snapshot, request, { ...host, signal }, startedAt),
    );
  } catch (error) {
    throw host.signal.aborted ? reviewError('cancelled') : error;
  } finally {
    ended.abort();
  }
}

async function runPipeline(
  snapshot: Snapshot,
  request: ReviewRequest,
  host: ReviewHost,
  startedAt: Date,
): Promise<ReviewResult> {
  const { emit, signal } = host;

  // The change, its context, the linters and the local checks.
  const prepared = await prepare(snapshot, request, signal);
  const { settings, catalog, context, routing, hits, earlier } = prepared;
  const { partitions, plan } = context;
  const lint = prepared.lint?.results ?? [];
  const files = changedPaths(context.change);
  emit({ type: 'started', label: snapshot.label, intent: context.intent, files });

  // Routing, and the lenses in parallel.
  const reader = await connect(prepared, request, host);
  const reading = reader
    ? await readWithLenses(reader, {
        partitions,
        facts: routing,
        evidence: { hits, lint, plan },
        onLens: (lensId, state) => emit({ type: 'lens', lensId, state }),
      })
    : readWithoutModel(catalog.lenses, partitions, routing);
  const conformance = planConformance(plan, reading.runs, files);

  // The quote gate, then the merge.
  const found = { runs: reading.runs, hits, lint, conformance, earlierBlocks: standingBlocks(earlier) };
  const candidates = await gateAll(found, context, catalog, settings);
  const merged = await mergeAll(candidates, lint, catalog, settings.mode === 'quick' ? undefined : reader);

  // Verification. A finding is shown as soon as it is settled.
  const show = ({ finding }: Issue): void => {
    if (finding.status === 'open') emit({ type: 'finding', finding });
  };
  merged.filter((issue) => !needsVerifier(issue, settings)).forEach(show);
  const onRuled = (issue: Issue, done: number, total: number): void => {
    emit({ type: 'verifying', done, total });
    show(issue);
  };
  const issues = await verify(merged, { context, settings, reader, onRuled });

  // The verdict and the report.
  const spent = await reader?.session.close();
  const audit = assembleAudit({
    ...prepared,
    request,
    snapshot,
    reading,
    conformance,
    issues,
    spent,
    startedAt,
  });
  signal.throwIfAborted();
  return save(audit, snapshot.repository.root, request.outputDir, prepared.lint);
}
