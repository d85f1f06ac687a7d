import { unique } from '../base/collections';
import { listNames, plural } from '../base/text';
import type { Finding } from '../findings/finding';
import { PAST_BUDGET } from '../findings/raise';
import { OVER_BUDGET } from '../lenses/route';
import { ModelFailure } from '../model/failure';
import type { LensAccount } from './coverage';
import type { Outcome } from './outcome';

/** What a reader should know of how the review went, short of a gap. */
export function limitationsOf(
  { context, reading, lint, settings, conformance }: Outcome,
  accounts: LensAccount[],
  findings: Finding[],
): string[] {
  const overBudget = unique([
    ...reading.decisions.filter(({ reason }) => reason.endsWith(OVER_BUDGET)).map(({ lens }) => lens.id),
    ...reading.escalations.filter(({ detail }) => detail === OVER_BUDGET).map(({ lens }) => lens),
  ]);
  const narrowed = unique(reading.runs.filter((run) => run.narrowed).map(({ lens }) => lens.id));
  const suppressed = findings.filter(({ reason }) => reason === PAST_BUDGET).length;
  const unchecked = findings.filter(
    (one) => one.status === 'open' && one.severity === 'Nit' && one.confidence !== 'verified',
  ).length;
  const security = accounts.find(({ lens }) => lens.id === 'security');
  return [
    !context.intent &&
      (reading.changeMap
        ? 'No intent was given, so it was inferred from the change.'
        : 'No intent was given, so it had to be inferred.'),
    security?.ran &&
      security.lens.tier === 'haiku' &&
      'The security lens ran on haiku, which misses more than sonnet does.',
    reading.classifierFailure &&
      `The classifier failed, so lenses were chosen without a change map. ${reading.classifierFailure.message}`,
    overBudget.length > 0 &&
      `The budget of ${settings.budgets.lenses} lenses left out ${listNames(overBudget)}.`,
    reading.runs.some(({ local }) => local === 'answered') &&
      'The style lens ran on the local server, so its findings only advise.',
    ...reading.runs.map(
      ({ local }) =>
        local instanceof ModelFailure &&
        `The local style server failed (${local.details.detail ?? local.reason}), so style ran on its normal model.`,
    ),
    narrowed.length > 0 &&
      `${listNames(narrowed)} answered only a narrower request, without related code or instruction files.`,
    suppressed > 0 && `The budget of findings per lens left ${plural(suppressed, 'finding')} unverified.`,
    settings.mode === 'quick' &&
      unchecked > 0 &&
      `Quick mode verifies Blocks only, so ${plural(unchecked, 'Nit')} went unchecked.`,
    conformance?.done_when.some(({ met }) => met === null) && 'Some Done-when clauses were not judged.',
    ...(lint?.toolsSkipped ?? []).map(({ tool, reason }) => `${tool} was skipped: ${reason}`),
  ].filter((limitation) => typeof limitation === 'string');
}
