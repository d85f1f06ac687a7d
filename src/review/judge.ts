import { isSecretBearing } from '../change/file-kinds';
import type { Claim } from '../findings/claim';
import { claimsOfDetectors, claimsOfLens, claimsOfLinters } from '../findings/claims';
import { withPersistentDisagreement } from '../findings/disagreement';
import { isOpen, type Finding } from '../findings/finding';
import { groupByRootCause } from '../findings/group';
import { Ids } from '../findings/ids';
import { withLinterOverlap } from '../findings/linter-overlap';
import { gatherAlike, merge } from '../findings/merge';
import { claimsOfPlanVerdicts, missingStepBlock, type PlanConformance } from '../findings/plan-conformance';
import { atBreakage, quoteGate } from '../findings/quote-gate';
import { Sources } from '../findings/quotes';
import { needsVerifier, verify } from '../findings/verify';
import type { Recalled } from '../ledger/recall';
import { recognise, rivalsOf, withEarlier } from '../ledger/recognise';
import { reconcile } from '../ledger/reconcile';
import { citedFiles } from '../ledger/texts';
import { ownerOfTag } from '../lenses/catalog';
import type { Reading } from '../lenses/read';
import type { ModelAccess } from '../lenses/run-lens';
import { ModelFailure } from '../model/failure';
import { loadFinding, storeFinding } from '../report/audit-finding';
import type { Comparison } from '../report/review';
import type { Prepared } from './prepare';
import type { ReviewHost } from './request';

interface Job {
  prepared: Prepared;
  memory: Recalled;
  reading: Reading;
  conformance: PlanConformance | null;
  models?: ModelAccess;
  emit: ReviewHost['emit'];
}

/** From every finder's claims to the review's findings. */
export async function findingsOf(job: Job): Promise<{ findings: Finding[]; comparison: Comparison | null }> {
  const { prepared, memory, reading, models, emit } = job;
  const { context, settings, catalog } = prepared;
  const merged = await mergedClaims(job);
  const cited = citedFiles({ findings: merged, deferrals: [] });
  // The lens that made an earlier finding may have been removed since.
  const earlier = (await memory.withDismissed(cited)).map((one) =>
    catalog.lenses.some(({ id }) => id === one.finding.finder.lens)
      ? one
      : { ...one, finding: { ...one.finding, finder: { ...one.finding.finder, lens: 'bugs' } } },
  );

  const ids = new Ids(memory.ids);
  const verifying = { context, settings, models, rivalsOf: (finding: Finding) => rivalsOf(finding, earlier) };
  const isVerified = (finding: Finding): boolean => needsVerifier(finding, verifying);
  const pending = withEarlier(ids.name(merged, recognise(merged, earlier)), earlier, isVerified);

  // A finding is shown as soon as nothing but its own verifier could change it.
  const show = (finding: Finding): void => {
    const [settled] = reconcile([finding], earlier, false).findings;
    if (!settled || !isOpen(settled)) return;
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

  // Removed code may have moved anywhere, so it counts as gone only when the lenses have read the whole change.
  const { runs } = reading;
  const wasRead =
    models !== undefined &&
    !prepared.routing.runtimeOnly &&
    runs.every(({ outcome }) => !(outcome instanceof ModelFailure));
  const { findings, comparison } = reconcile(ruled, earlier, wasRead);
  const previous =
    memory.previous ?? (comparison.notChecked.length + comparison.resolved.length > 0 ? '' : undefined);
  return {
    findings: withPersistentDisagreement(ids.withDuplicates(findings), prepared.priorFindings),
    comparison: previous === undefined ? null : { previous, ...comparison },
  };
}

/** Every claim through the quote gate, in lens order, and then one finding for each problem. */
async function mergedClaims({ prepared, reading: { runs }, conformance, models }: Job): Promise<Finding[]> {
  const { context, settings, catalog, detected } = prepared;
  const { change, intent, plan } = context;
  const lint = prepared.lint?.results ?? [];
  const orderOf = ({ finder }: Claim): number => catalog.lenses.findIndex(({ id }) => id === finder.lens);
  const claims = [
    ...(await claimsOfDetectors(detected, runs, change)),
    ...runs.flatMap((run) => claimsOfLens(run, settings.budgets.findingsPerLens)),
    ...claimsOfPlanVerdicts(plan, conformance, runs),
    ...claimsOfLinters(lint, change),
  ].sort((a, b) => orderOf(a) - orderOf(b));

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
  const gated = [...claims.map((claim) => quoteGate(claim, facts)), ...missingStepBlock(plan)];
  const alike = gatherAlike(gated);
  const groups = models && settings.mode !== 'quick' ? await groupByRootCause(alike, gated, models) : alike;
  return groups.map((members) => withLinterOverlap(atBreakage(merge(members, ownerOf), sources), lint));
}
