import { reviewError } from '../base/errors';
import type { LensChoices } from '../settings/resolve';
import { TEAM_CONFIG, TEAM_FILE_REMEDY } from '../settings/team';
import { TIERS } from '../model/tiers';
import type { Catalog } from './catalog';

/** The catalog with each lens on the tier chosen for it. The user's overrides win over the team's. */
export function withTiers(
  catalog: Catalog,
  team: LensChoices,
  overrides: Record<string, string> = {},
): Catalog {
  const ids = catalog.lenses.map(({ id }) => id);
  const stranger = Object.keys(team).find((id) => !ids.includes(id));
  if (stranger) {
    throw reviewError(
      'bad_file',
      TEAM_CONFIG,
      `\`lenses\` names "${stranger}", which is none of ${ids.join(', ')}`,
      TEAM_FILE_REMEDY,
    );
  }
  for (const [id, tier] of Object.entries(overrides)) {
    if (ids.includes(id) && TIERS.some((known) => known === tier)) continue;
    const valid = `LENS=TIER, with a lens from ${ids.join(', ')} and a tier from ${TIERS.join(', ')}`;
    throw reviewError('bad_option', 'Model override', `${id}=${tier}`, valid);
  }
  const tierNamed = (choice: unknown): (typeof TIERS)[number] | undefined =>
    TIERS.find((tier) => tier === choice);
  const lenses = catalog.lenses.map((lens) => ({
    ...lens,
    tier: tierNamed(overrides[lens.id]) ?? tierNamed(team[lens.id]) ?? lens.tier,
  }));
  return { ...catalog, lenses };
}
