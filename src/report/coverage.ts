import { groupBy, unique } from '../base/collections';
import { parsePlace } from '../base/place';
import { compareText, listNames } from '../base/text';
import { changedPaths } from '../change/change';
import type { Context } from '../context/gather';
import type { Finding } from '../findings/finding';
import { PLAN_LENS } from '../findings/plan-conformance';
import {
  isListed,
  isUnfinished,
  lensResult,
  undecidedBlockGap,
  type Gap,
  type LensVerdict,
} from '../findings/verdict';
import type { Lens } from '../lenses/catalog';
import type { Reading } from '../lenses/read';
import { ModelFailure } from '../model/failure';
import type { Lane } from '../runtime/lane/lane';
import type { Audit } from './audit';

// The account of what was and was not reviewed.

const UNREAD = 'no model read it';

export interface LensAccount {
  lens: Lens;
  verdict: LensVerdict;
  ran: boolean;
  reason: string;
  failure?: ModelFailure;
}

export function accountForLens(
  lens: Lens,
  findings: Finding[],
  reading: Reading,
  context: Context,
  lane?: Lane,
): LensAccount {
  const { plan, change, partitions } = context;
  const runs = reading.runs.filter((run) => run.lens.id === lens.id);
  const decisions = reading.decisions.filter((decision) => decision.lens.id === lens.id);
  const failure = runs.map(({ outcome }) => outcome).find((outcome) => outcome instanceof ModelFailure);
  const own = findings.filter((finding) => finding.lens_id === lens.id && isListed(finding));
  const unclear = lens.id === PLAN_LENS && plan && !plan.step ? plan.problem : undefined;
  const blind = lane?.blind[lens.id];
  const hadWork =
    lens.id === PLAN_LENS ? plan !== undefined : change.leftOut.some(({ status }) => status === 'unreviewed');

  let result: LensVerdict['overall_verdict'] = lensResult(own);
  if (unclear) result = 'NEEDS-CLARIFICATION';
  else if (failure) result = 'FAILED';
  else if (blind) result = 'NO-EVIDENCE';
  else if (partitions.length === 0 && lens.kind === 'standing' && hadWork) result = 'NO-EVIDENCE';
  else if (runs.length === 0 && result === 'PASS') result = 'SKIPPED';

  const { id, tier, authority, coverage_claim } = lens;
  const routed =
    (decisions.find(({ run }) => run) ?? decisions[0])?.reason ?? 'the change has no reviewable text';
  return {
    lens,
    failure,
    ran: runs.some(({ outcome }) => !(outcome instanceof ModelFailure)),
    reason: unclear ?? failure?.message ?? blind ?? routed,
    verdict: {
      lens_id: id,
      model_tier: tier,
      authority,
      coverage_claim,
      findings: own,
      overall_verdict: result,
      failure_reason: failure?.reason,
    },
  };
}

export function fileCoverage({ change }: Context, { runs }: Reading): Audit['coverage']['files'] {
  const answered = runs.filter(({ outcome }) => !(outcome instanceof ModelFailure));
  const read = new Set(answered.map(({ partition }) => partition));
  const unread = new Set(runs.flatMap(({ partition }) => (read.has(partition) ? [] : partition.files)));
  const seen = new Set([...read].flatMap(({ files }) => files));
  const files = change.files.map((file) => {
    const { path } = file;
    const missedBy = answered.filter(({ narrowed }) => narrowed?.includes(path)).map(({ lens }) => lens.id);
    if (unread.has(file) || !seen.has(file)) return { path, status: 'unreviewed' as const, reason: UNREAD };
    if (missedBy.length > 0)
      return {
        path,
        status: 'unreviewed' as const,
        reason: `left out of a narrower retry of ${listNames(unique(missedBy))}`,
      };
    return { path, status: 'reviewed' as const, reason: '' };
  });
  return [...files, ...change.leftOut.map(({ path, status, reason }) => ({ path, status, reason }))].sort(
    (a, b) => compareText(a.path, b.path),
  );
}

/** Everything that makes a review incomplete, and nothing else. */
export function gapsOf(
  accounts: LensAccount[],
  files: Audit['coverage']['files'],
  findings: Finding[],
  context: Context,
  hasModel: boolean,
  lane?: Lane,
): Gap[] {
  const gaps: Gap[] = hasModel ? [] : [{ kind: 'no_model', message: new ModelFailure('no_model').message }];
  gaps.push(...(lane?.gaps ?? []));

  const unfinished = accounts.filter(
    ({ verdict, failure }) => isUnfinished(verdict) && failure?.reason !== 'no_model',
  );
  for (const [reason, lenses] of groupBy(unfinished, (account) => account.reason)) {
    gaps.push({
      kind: lenses.every(({ lens }) => lane?.blind[lens.id]) ? 'runtime' : 'lens',
      message: `${listNames(
        lenses.map(({ lens }) => lens.id),
        8,
      )} did not finish: ${reason}`,
    });
  }

  // Files that no model read because a lens failed are already covered by that failure.
  const explained =
    accounts.some(({ failure }) => failure) || (lane?.reviewers === 'runtime' && gaps.length > 0);
  const unreviewed = files.filter(
    ({ status, reason }) => status === 'unreviewed' && !(explained && reason === UNREAD),
  );
  for (const [reason, group] of groupBy(unreviewed, (file) => file.reason)) {
    const names = listNames(group.map(({ path }) => path));
    const { remedy = 'Review it in smaller parts, or exclude it.' } =
      context.change.leftOut.find((file) => file.reason === reason) ?? {};
    gaps.push({ kind: 'unreviewed', message: `Not reviewed (${reason}): ${names}. ${remedy}` });
  }

  const changed = new Set(changedPaths(context.change));
  for (const finding of findings) {
    const { severity, status, source, file_line, claim_check } = finding;
    // A local check's lead is a question for a lens, not yet anyone's Block.
    if (severity !== 'Block' || status !== 'unverified' || source === 'detector') continue;
    if (source === 'carried' || claim_check !== 'not_run' || changed.has(parsePlace(file_line).file))
      gaps.push(undecidedBlockGap(finding));
  }
  return gaps;
}
