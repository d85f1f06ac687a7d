import { defined } from '../base/collections';
import { evidenceFor, withProof, type Finding } from '../findings/finding';
import { storeEvidence, storeFinding } from '../report/audit-finding';
import type { Review } from '../report/review';
import type { Entry, Ledger, Line } from './ledger';
import { isOfTheBranch, lineKey } from './lines';
import { textNameIn } from './texts';

/** Enters a review. All that this needs is in its audit file, so the ledger can be rebuilt from those. */
export function record(ledger: Ledger, review: Review, root: string): void {
  const { scope, timestamp, findings, comparison, verdict, invocation } = review;
  // A round of fixes exists only in a snapshot, and a v3 file does not say what it reviewed.
  if (scope.mode === 'edits' || scope.fingerprint === '') return;
  const key = lineKey(scope, root);
  const seen = ++ledger.reviews;
  const checkout = isOfTheBranch(scope.mode) ? { root, branch: scope.branch } : undefined;
  const line: Line = { entries: [], ...ledger.lines[key], checkout, timestamp, seen };
  const entries = new Map(line.entries.map((entry) => [entry.finding.id, entry]));
  const namesOf = (paths: string[]): Record<string, string> =>
    defined(Object.fromEntries(paths.map((path) => [path, textNameIn(review, path)]))) as Record<
      string,
      string
    >;
  const isByAgent = review.answered_by === 'agent';
  // With no edit, an agent's word against another model's Block would be a dismissal.
  const protectedBlocks = line.entries.filter(
    ({ finding, byAgent, resolved, texts }) =>
      isByAgent &&
      !byAgent &&
      !resolved &&
      finding.severity === 'Block' &&
      Object.entries(texts).every(([path, name]) => textNameIn(review, path) === name),
  );
  const entryOf = (finding: Finding): Entry => ({
    finding: storeFinding(finding),
    texts: namesOf([finding, ...evidenceFor(finding)].map(({ place }) => place.file)),
    scope: scope.mode,
    seen,
    byAgent: isByAgent ? (entries.get(finding.id) ?? { byAgent: true }).byAgent : undefined,
    base: scope.mode === 'since-last' ? (scope.content?.commit ?? null) : scope.base,
  });
  // A runtime review alone may be complete, but no code lens has read its change.
  const readAllCode = verdict.complete && invocation.reviewers_flag !== 'runtime';
  const isOfFirstRelease = !scope.repository;

  for (const [id, entry] of entries) {
    const now = findings.find((finding) => finding.id === id);
    const isPassedOver =
      !now &&
      entry.finding.severity === 'FYI' &&
      entry.finding.status === 'open' &&
      entry.scope === scope.mode;
    // 0.1.0 listed every Block that it thought still stood.
    const wasDropped =
      isOfFirstRelease &&
      (now
        ? now.status.is === 'rejected'
        : readAllCode && entry.scope === scope.mode && scope.mode !== 'files');
    if (now?.status.is === 'duplicate' || isPassedOver || wasDropped) entries.delete(id);
  }
  for (const { id, severity, place } of isOfFirstRelease ? [] : (comparison?.resolved ?? [])) {
    const rejected = findings.find((finding) => finding.id === id);
    const entry = entries.get(id) ?? (rejected && entryOf(rejected));
    const resolved = {
      evidence: rejected?.ruling?.evidence.map(storeEvidence) ?? [],
      text: textNameIn(review, place.file),
    };
    if (entry && severity === 'Block' && entry.finding.source !== 'detector')
      entries.set(id, { ...entry, seen, resolved });
    else entries.delete(id);
  }
  for (const finding of findings) {
    const { id, status, duplicateOf, quote } = finding;
    if (duplicateOf || quote.check === 'not_run' || (status.is !== 'open' && status.is !== 'dismissed'))
      continue;
    const before = entries.get(id);
    // It could not be placed in this text, or 0.1.0 set it aside unverified: the earlier entry says more.
    const isPoorer = quote.code === '' || (isOfFirstRelease && status.is === 'dismissed');
    // A proof may have been added while this review ran.
    const proof = before?.finding.code === quote.code ? before.finding.proof : undefined;
    const entry =
      before && isPoorer
        ? { ...before, resolved: undefined }
        : entryOf(withProof(finding, finding.proof ? undefined : proof));
    // A check that is still owed stays owed.
    const isUnchecked = before && comparison?.notChecked.some((one) => one.id === id);
    const predatesBase = before && !before.resolved && (before.predatesBase || before.base !== entry.base);
    entries.set(id, {
      ...entry,
      ...(predatesBase && { predatesBase }),
      seen: isUnchecked ? before.seen : seen,
    });
  }

  for (const entry of protectedBlocks) entries.set(entry.finding.id, { ...entry, seen });

  if (checkout && readAllCode && scope.content) {
    const baseline = { content: scope.content, texts: namesOf(Object.keys(scope.content.files)), seen };
    Object.assign(line, isByAgent ? { agentBaseline: baseline } : { baseline, agentBaseline: undefined });
  }
  ledger.lines[key] = { ...line, entries: [...entries.values()] };
}
