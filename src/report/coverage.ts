import { groupBy, unique } from '../base/collections';
import type { ErrorCode } from '../base/errors';
import { compareText, listNames } from '../base/text';
import type { Context } from '../context/gather';
import type { Covered } from '../finders/finder';
import type { Finding } from '../findings/finding';
import { PLAN_LENS } from '../findings/plan-conformance';
import { isUnfinished, lensResult, type Gap, type LensResult } from '../findings/verdict';
import type { Lens } from '../lenses/catalog';
import { ModelFailure, type FailureReason } from '../model/failure';
import type { Lane } from '../runtime/lane/lane';
import type { RunFacts } from './audit';
import type { LensAccount } from './review';

// The account of what was and was not reviewed.

/** A shell's own words for how to mend a thing: which flag, setting or command. They follow the engine's. */
export type Hints = Partial<
  Record<
    ErrorCode | FailureReason | 'login_gate' | 'no_browser' | 'output_dir' | 'price' | 'context_size',
    string
  >
>;

export function withHint(message: string, hint: string | undefined): string {
  return hint ? `${message} ${hint}` : message;
}

export interface LensCoverage {
  lens: Lens;
  account: LensAccount;
  ran: boolean;
  reason: string;
  failure?: ModelFailure;
}

type FileCoverage = RunFacts['coverage']['files'][number] & { isUnread?: true; remedy?: string };

export function accountForLens(
  lens: Lens,
  findings: Finding[],
  coverage: Covered[],
  context: Context,
  lane?: Lane,
): LensCoverage {
  const { plan, change, partitions } = context;
  const rows = coverage.filter((row) => row.lens === lens.id);
  const runs = rows.filter(({ outcome }) => outcome !== 'skipped');
  const failure = runs.map(({ outcome }) => outcome).find((outcome) => outcome instanceof ModelFailure);
  const unclear = lens.id === PLAN_LENS && plan && !plan.step ? plan.problem : undefined;
  const unseen = lane?.noEvidence[lens.id];
  const hadWork =
    lens.id === PLAN_LENS ? plan !== undefined : change.leftOut.some(({ status }) => status === 'unreviewed');

  let result: LensResult = lensResult(lens.id, findings);
  if (unclear) result = 'NEEDS-CLARIFICATION';
  else if (failure) result = 'FAILED';
  else if (unseen) result = 'NO-EVIDENCE';
  else if (partitions.length === 0 && lens.kind === 'standing' && hadWork) result = 'NO-EVIDENCE';
  else if (runs.length === 0 && result === 'PASS') result = 'SKIPPED';

  const { id, tier, authority, coverage_claim } = lens;
  const routed = (runs[0] ?? rows[0])?.reason ?? 'the change has no reviewable text';
  return {
    lens,
    failure,
    ran: runs.some(({ outcome }) => outcome === 'read'),
    reason: unclear ?? failure?.message ?? unseen ?? routed,
    account: { id, tier, authority, coverageClaim: coverage_claim, result, failure: failure?.reason },
  };
}

/** A file is reviewed once every lens of `needed` that was due has read it. */
export function fileCoverage(
  { change, partitions }: Context,
  coverage: Covered[],
  needed: string[],
): FileCoverage[] {
  const byPart = groupBy(
    coverage.filter(({ outcome }) => outcome !== 'skipped'),
    ({ part }) => part,
  );
  const partsOf = groupBy(
    partitions.flatMap(({ index, files }) => files.map((file) => ({ file, index }))),
    ({ file }) => file,
  );
  const files = change.files.map((file): FileCoverage => {
    const { path, partly } = file;
    const rows = (partsOf.get(file) ?? []).flatMap(({ index }) => byPart.get(index) ?? []);
    const due = rows.filter(({ lens }) => needed.includes(lens));
    const lensesOf = (some: Covered[]): string => listNames(unique(some.map(({ lens }) => lens)));
    const failed = due.filter(({ outcome }) => outcome !== 'read');
    const missedBy = rows.filter(({ missed }) => missed?.includes(path));
    if (rows.every(({ outcome }) => outcome !== 'read'))
      return { path, status: 'unreviewed', reason: 'no model read it', isUnread: true };
    if (failed.length > 0)
      return { path, status: 'unreviewed', reason: `${lensesOf(failed)} did not read it`, isUnread: true };
    if (missedBy.length > 0)
      return { path, status: 'unreviewed', reason: `left out of a narrower retry of ${lensesOf(missedBy)}` };
    if (due.length === 0) return { path, status: 'excluded', reason: 'no lens that looks for defects is on' };
    return { path, status: 'reviewed', reason: partly ? `without ${partly}` : '' };
  });
  return [...files, ...change.leftOut].sort((a, b) => compareText(a.path, b.path));
}

/** Everything that makes a review incomplete, and nothing else. */
export function gapsOf(
  accounts: LensCoverage[],
  files: FileCoverage[],
  hasModel: boolean,
  lane?: Lane,
  hints: Hints = {},
): Gap[] {
  const noModel = withHint(new ModelFailure('no_model').message, hints.no_model);
  const gaps: Gap[] = hasModel || files.length === 0 ? [] : [{ kind: 'no_model', message: noModel }];
  for (const { kind, message } of lane?.gaps ?? [])
    gaps.push({ kind, message: withHint(message, kind === 'login_gate' ? hints[kind] : undefined) });

  const unfinished = accounts.filter(
    ({ account, failure }) => isUnfinished(account.result) && failure?.reason !== 'no_model',
  );
  for (const [reason, lenses] of groupBy(unfinished, (account) => account.reason)) {
    const isRuntime = lenses.every(({ lens }) => lane?.noEvidence[lens.id]);
    const hint = isRuntime && lane?.noBrowser ? hints.no_browser : undefined;
    gaps.push({
      kind: isRuntime ? 'runtime' : 'lens',
      message: `${listNames(
        lenses.map(({ lens }) => lens.id),
        8,
      )} did not finish: ${withHint(reason, hint)}`,
    });
  }

  // A lens's failure already says why no model read a file, and what to do.
  const explained =
    accounts.some(({ failure }) => failure) || (lane?.reviewers === 'runtime' && gaps.length > 0);
  const unread = files.filter(({ isUnread }) => isUnread).map(({ path }) => path);
  if (explained && unread.length > 0 && files.some(({ status }) => status === 'reviewed'))
    gaps.push({ kind: 'unreviewed', message: `So these were not read: ${listNames(unread)}.` });
  const unreviewed = files.filter(
    ({ status, isUnread }) => status === 'unreviewed' && !(explained && isUnread),
  );
  for (const [reason, group] of groupBy(unreviewed, (file) => file.reason)) {
    const names = listNames(group.map(({ path }) => path));
    const remedy = group[0]?.remedy ?? 'Review it in smaller parts, or exclude it.';
    gaps.push({ kind: 'unreviewed', message: `Not reviewed (${reason}): ${names}. ${remedy}` });
  }
  return gaps;
}
