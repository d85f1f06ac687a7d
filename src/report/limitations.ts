import { unique } from '../base/collections';
import { listNames, plural } from '../base/text';
import { isOpen } from '../findings/finding';
import { ModelFailure } from '../model/failure';
import type { Stages } from './assemble';
import type { LensCoverage } from './coverage';

/** What a reader should know of how the review went, short of a gap. */
export function limitationsOf(
  { context, reading, lint, settings, findings, facts }: Stages,
  accounts: LensCoverage[],
): string[] {
  const overBudget = unique(reading.decisions.filter((one) => one.overBudget).map(({ lens }) => lens.id));
  const narrowed = unique(reading.runs.filter((run) => run.narrowed).map(({ lens }) => lens.id));
  const suppressed = findings.filter(({ finder }) => finder.heldBack === 'budget').length;
  const unchecked = findings.filter(
    (one) => isOpen(one) && one.severity === 'Nit' && one.confidence !== 'verified',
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
    facts.plan_conformance?.done_when.some(({ met }) => met === null) &&
      'Some Done-when clauses were not judged.',
    ...(lint?.toolsSkipped ?? []).map(({ tool, reason }) => `${tool} was skipped: ${reason}`),
  ].filter((limitation) => typeof limitation === 'string');
}
