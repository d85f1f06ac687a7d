import { plural } from '../base/text';
import { isOpen } from '../findings/finding';
import type { Stages } from './assemble';

/** What a reader should know of how the review went, short of a gap. */
export function limitationsOf({ context, found, settings, findings }: Stages): string[] {
  const suppressed = findings.filter(({ finder }) => finder.heldBack === 'budget').length;
  const unchecked = findings.filter(
    (one) => isOpen(one) && one.severity === 'Nit' && one.confidence !== 'verified',
  ).length;
  return [
    !context.intent &&
      (found.changeMap
        ? 'No intent was given, so it was inferred from the change.'
        : 'No intent was given, so it had to be inferred.'),
    ...found.limitations,
    suppressed > 0 && `The budget of findings per lens left ${plural(suppressed, 'finding')} unverified.`,
    !settings.depth.verifies.includes('Nit') &&
      unchecked > 0 &&
      `Quick mode verifies Blocks only, so ${plural(unchecked, 'Nit')} went unchecked.`,
  ].filter((limitation) => typeof limitation === 'string');
}
