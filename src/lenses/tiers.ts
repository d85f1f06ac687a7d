import { reviewError } from '../base/errors';
import { higherTier, TIERS } from '../model/tiers';
import type { Settings } from '../settings/resolve';
import type { Catalog } from './catalog';

/** The catalog with each lens on the user's tier, else on the strongest that a changed file asks for. */
export function withTiers(catalog: Catalog, { lenses: team, modelOverrides }: Settings): Catalog {
  const ids = catalog.lenses.map(({ id }) => id);
  for (const [id, tier] of Object.entries(modelOverrides)) {
    if (ids.includes(id) && TIERS.some((known) => known === tier)) continue;
    const valid = `LENS=TIER, with a lens from ${ids.join(', ')} and a tier from ${TIERS.join(', ')}`;
    throw reviewError('bad_option', 'Model override', `${id}=${tier}`, valid);
  }
  const lenses = catalog.lenses.map((lens) => {
    const asked = team
      .get(lens.id)
      ?.tiers.map((tier) => tier ?? lens.tier)
      .reduce(higherTier);
    return { ...lens, tier: TIERS.find((tier) => tier === modelOverrides[lens.id]) ?? asked ?? lens.tier };
  });
  return { ...catalog, lenses };
}
