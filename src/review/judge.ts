import { isMoreSevere } from '../base/severity';
import { isSecretBearing } from '../change/file-kinds';
import type { Found } from '../finders/finder';
import type { Claim } from '../findings/claim';
import { withPersistentDisagreement } from '../findings/disagreement';
import { isOpen, type Finding } from '../findings/finding';
import { withFittedFix } from '../findings/fix/fit';
import { Ids } from '../findings/ids';
import { withLinterOverlap } from '../findings/linter-overlap';
import { gatherAlike, merge } from '../findings/merge';
import { atBreakage, quoteGate } from '../findings/quote-gate';
import { Sources } from '../findings/quotes';
import { withRepeatsMerged } from '../findings/repeats';
import { needsVerifier, verify } from '../findings/verify';
import { carriedAnswers } from '../ledger/carry-answers';
import { isDismissed, mayFold, type Earlier } from '../ledger/earlier';
import type { Recalled } from '../ledger/recall';
import { recognise, rivalsOf, withEarlier } from '../ledger/recognise';
import { reconcile } from '../ledger/reconcile';
import { citedFiles } from '../ledger/texts';
import { ownerOfTag } from '../lenses/catalog';
import type { ModelAccess } from '../lenses/run-lens';
import { ModelFailure } from '../model/failure';
import { loadFinding, storeFinding } from '../report/audit-finding';
import type { Comparison } from '../report/review';
import type { Prepared } from './prepare';
import type { ReviewHost } from './request';

interface Job {
  prepared: Prepared;
  memory: Recalled;
  found: Found;
  models?: ModelAccess;
  emit: ReviewHost['emit'];
}

/** From every finder's claims to the review's findings. */
export async function findingsOf(job: Job): Promise<{ findings: Finding[]; comparison: Comparison | null }> {
  const { prepared, memory, found, models, emit } = job;
  const { context, settings, catalog } = prepared;
  const merged = await mergedClaims(job);
  const cited = citedFiles({ findings: merged, deferrals: [] });
  const recalled = await memory.withDismissed(cited);
  const answered = await carriedAnswers(prepared.conversations, {
    present: memory.present,
    earlier: recalled.map(({ finding }) => finding),
    isByAgent: models?.session.model.isAgent,
  });
  const earlier = recalled.map((one): Earlier => {
    const { finding } = one;
    // Its lens may have been removed since.
    const lens = catalog.lenses.some(({ id }) => id === finding.finder.lens) ? finding.finder.lens : 'bugs';
    const known = { ...one, finding: { ...finding, finder: { ...finding.finder, lens } } };
    const now = one.isIntact ? answered(known.finding) : finding;
    // It stays in the ledger, so that it is back once what withdrew or lowered it is gone.
    if (now.status.is === 'rejected') return { ...known, due: 'nothing' };
    const isRaised = isMoreSevere(now.severity, finding.severity) && one.due !== 'nothing';
    return isRaised ? { ...known, finding: now, due: 'verify' } : known;
  });

  const ids = new Ids(memory.ids);
  const named = ids.name(merged, recognise(merged, earlier));
  // One that is raised again is a candidate like any other, so a rerun asks what the first review asked.
  const candidates = named.filter((finding) => needsVerifier(finding, { settings, rivalsOf: () => [] }));
  const absent = earlier.filter(
    (one) => isDismissed(one) || !candidates.some(({ id }) => id === one.finding.id),
  );
  const isKnown = ({ id }: Finding): boolean => earlier.some((one) => one.finding.id === id);
  const verifying = {
    context,
    settings,
    models,
    precedents: prepared.dismissals.filter(({ reason, file }) => reason.trim() && !context.isExcluded(file)),
    rivalsOf: (finding: Finding) =>
      rivalsOf(finding, earlier).filter(
        ({ id }) => finding.finder.carried || absent.some((one) => one.finding.id === id),
      ),
  };
  const isVerified = (finding: Finding): boolean => needsVerifier(finding, verifying);
  const pending = withEarlier(named, earlier, isVerified);

  // A finding is shown as soon as nothing but its own verifier could change it.
  const show = (finding: Finding): void => {
    const [settled] = reconcile([finding], earlier, false).findings.map(answered);
    const isRepeat = named.some(({ id }) => id === finding.ruling?.sameAs);
    if (!settled || !isOpen(settled) || isRepeat) return;
    const { file } = settled.place;
    const text = isSecretBearing(file) ? undefined : memory.present.sources.changeOf(file)?.newLines;
    emit({ type: 'finding', finding: loadFinding(storeFinding(settled)), text });
  };
  pending.filter((finding) => !isVerified(finding)).forEach(show);
  const ruled = await verify(pending, {
    ...verifying,
    onRuled: (finding, done, total) => {
      emit({ type: 'verifying', done, total });
      show(finding);
    },
  });

  const distinct = withRepeatsMerged(ruled, {
    isKnown,
    ownerOfTag: (tag) => ownerOfTag(tag, catalog),
    mayFold: (repeat, other) => mayFold(repeat, other, earlier),
  });

  // Removed code may have moved anywhere, so it counts as gone only when the lenses have read the whole change.
  const wasRead =
    models !== undefined &&
    !prepared.routing.runtimeOnly &&
    found.coverage.every(({ outcome }) => !(outcome instanceof ModelFailure));
  const reconciled = reconcile(distinct, earlier, wasRead);
  const findings = reconciled.findings.map(answered);
  const isStillOpen = (id: string): boolean => findings.some((one) => one.id === id && isOpen(one));
  const { new: added, persisting } = reconciled.comparison;
  const comparison = {
    ...reconciled.comparison,
    new: added.filter(isStillOpen),
    persisting: persisting.filter(isStillOpen),
  };
  const previous =
    memory.previous ?? (comparison.notChecked.length + comparison.resolved.length > 0 ? '' : undefined);
  return {
    findings: withPersistentDisagreement(ids.withDuplicates(findings), prepared.priorFindings),
    comparison: previous === undefined ? null : { previous, ...comparison },
  };
}

/** Every claim through the quote gate, in lens order, and then one finding for those that code can tell are one. */
async function mergedClaims({ prepared, found }: Job): Promise<Finding[]> {
  const { context, catalog } = prepared;
  const { change, intent, plan } = context;
  const lint = prepared.lint?.results ?? [];
  const orderOf = ({ finder }: Claim): number => catalog.lenses.findIndex(({ id }) => id === finder.lens);
  const claims = found.claims.toSorted((a, b) => orderOf(a) - orderOf(b));

  const ownerOf = (tag: string): string | undefined => ownerOfTag(tag, catalog);
  const sources = await Sources.of(
    change,
    claims.flatMap((claim) => [claim, ...claim.related]).map(({ place }) => place),
  );
  const facts = {
    sources,
    requirements: [intent, plan?.step?.text].join('\n'),
    isKnownTag: (tag: string) => ownerOf(tag) !== undefined,
  };
  const gated = await Promise.all(claims.map((claim) => withFittedFix(quoteGate(claim, facts), sources)));
  return gatherAlike(gated).map((members) =>
    withLinterOverlap(atBreakage(merge(members, ownerOf), sources), lint),
  );
}
