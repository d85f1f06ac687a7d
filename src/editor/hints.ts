import type { ReviewHost } from '../review';

const CHOOSE_MODEL = 'Run "Review Deep: Choose a model".';

/** Which command or setting mends what the engine reports. */
export const HINTS: NonNullable<ReviewHost['hints']> = {
  auth: 'To change it, run "Review Deep: Set API key".',
  budget: 'The limit is the setting `reviewDeep.maxCost`.',
  needs_model: CHOOSE_MODEL,
  network: 'The endpoint is the setting `reviewDeep.baseUrl`.',
  no_browser: 'The setting is `reviewDeep.browserPath`.',
  no_model: CHOOSE_MODEL,
  output_dir: 'The setting is `reviewDeep.outputDir`.',
  refused: 'The setting is `reviewDeep.modelOverrides`.',
  unknown_model: 'The settings are under `reviewDeep.models`.',
};
