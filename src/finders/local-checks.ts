import type { Place } from '../base/place';
import { newSideLine, type Change } from '../change/change';
import type { LocalClaim } from '../detectors/detector';
import { claimOf, type Claim, type Evidence } from '../findings/claim';
import { missingStepClaims } from '../findings/plan-conformance';
import { Sources } from '../findings/quotes';
import type { Found, Search } from './finder';

/** What the local checks are certain of. Their leads go to the lenses. */
export async function localChecks({ detected, context }: Search): Promise<Partial<Found>> {
  const certain = detected.filter(({ strength }) => strength === 'certain');
  return { claims: [...(await claimsOfLocal(certain, context.change)), ...missingStepClaims(context.plan)] };
}

export async function claimsOfLocal(found: LocalClaim[], change: Change): Promise<Claim[]> {
  const sources = await Sources.of(
    change,
    found.flatMap(({ place, related = [] }) => [place, ...related]),
  );
  const quote = (place: Place): Evidence => ({ place, excerpt: sources.codeAt(place) });
  const quoteRemoved = ({ file, start, end }: Place): Evidence => {
    const changed = sources.changeOf(file);
    const line = changed ? newSideLine(changed, start) : 0;
    return {
      place: { file, start: line, end: line },
      excerpt: changed?.oldLines.slice(start - 1, end).join('\n') ?? '',
    };
  };
  return found.map(({ strength, lens, antiPattern, place, side, related = [], fix, ...words }) =>
    claimOf({
      ...words,
      ...(side === 'old' ? quoteRemoved(place) : quote(place)),
      finder: {
        lens,
        source: 'detector',
        ...(strength === 'lead' ? { heldBack: 'lead' } : { certain: true }),
      },
      pattern: antiPattern,
      impact: words.severity === 'Block' ? 'high' : 'medium',
      related: related.map(quote),
      remedy: fix,
    }),
  );
}
