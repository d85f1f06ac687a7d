import { formatPlace, parsePlace } from '../base/place';
import type { Audit } from './audit';
import { loadDeferral, loadFinding, storeDeferral, storeFinding, type StoredFinding } from './audit-finding';
import { isListed, survivorOf, type Mention, type Review } from './review';

type StoredMention = NonNullable<Audit['comparison']>['resolved'][number];

export function auditOf(review: Review): Audit {
  const { timestamp, plan_step, invocation, findings, deferrals, lenses, verdict, comparison, ...rest } =
    review;
  const stored = (listed: boolean): StoredFinding[] =>
    findings
      .filter((one) => isListed(one, review) === listed)
      .map((one) => storeFinding(one, survivorOf(one, review)));
  const listed = stored(true);
  const mention = ({ id, severity, title, place }: Mention): StoredMention => ({
    id,
    severity,
    title,
    file_line: formatPlace(place),
  });
  const audit: Audit = {
    timestamp,
    plan_step,
    skill_version: 'v3',
    invocation,
    lens_verdicts: lenses.map(({ id, tier, authority, coverageClaim, result, failure }) => ({
      lens_id: id,
      model_tier: tier,
      authority,
      coverage_claim: coverageClaim,
      findings: listed.filter(({ lens_id }) => lens_id === id),
      overall_verdict: result,
      failure_reason: failure,
    })),
    aggregated_verdict: verdict,
    model_tiers_used: Object.fromEntries(lenses.map(({ id, tier }) => [id, tier])),
    deferred_uat_items: deferrals.map(storeDeferral),
    schema_version: 1,
    ...rest,
    set_aside: stored(false),
    comparison: comparison && {
      previous: comparison.previous,
      new: comparison.new,
      persisting: comparison.persisting,
      resolved: comparison.resolved.map(mention),
      not_checked: comparison.notChecked.map(mention),
    },
  };
  return JSON.parse(JSON.stringify(audit)) as Audit;
}

export function reviewOf(audit: Audit): Review {
  const {
    lens_verdicts,
    set_aside,
    aggregated_verdict,
    deferred_uat_items,
    comparison,
    skill_version,
    schema_version,
    model_tiers_used,
    ...facts
  } = audit;
  const mention = ({ file_line, ...rest }: StoredMention): Mention => ({
    ...rest,
    place: parsePlace(file_line),
  });
  return {
    ...facts,
    findings: [...lens_verdicts.flatMap((lens) => lens.findings), ...set_aside].map(loadFinding),
    deferrals: deferred_uat_items.map(loadDeferral),
    lenses: lens_verdicts.map((lens) => ({
      id: lens.lens_id,
      tier: lens.model_tier,
      authority: lens.authority,
      coverageClaim: lens.coverage_claim,
      result: lens.overall_verdict,
      failure: lens.failure_reason,
    })),
    verdict: aggregated_verdict,
    comparison: comparison && {
      previous: comparison.previous,
      new: comparison.new,
      persisting: comparison.persisting,
      resolved: comparison.resolved.map(mention),
      notChecked: (comparison.not_checked ?? []).map(mention),
    },
  };
}
