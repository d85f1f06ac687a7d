import type { ReviewHost } from '../review';

const CHOOSE_MODEL = 'Run "Review Deep: Choose a model".';

/** Which command or setting mends what the engine reports. */
export const HINTS: NonNullable<ReviewHost['hints']> = {
  auth: 'To change it, run "Review Deep: Set API key".',
  budget: 'The limit is the setting `reviewDeep.maxCost`.',
  context_size: 'To state it, use the setting `reviewDeep.contextSize`.',
  needs_model: CHOOSE_MODEL,
  no_browser: 'The setting is `reviewDeep.browserPath`.',
  no_key: CHOOSE_MODEL,
  no_model: CHOOSE_MODEL,
  no_model_id: CHOOSE_MODEL,
  no_option: 'Or run "Review Deep: Choose a model".',
  output_dir: 'The setting is `reviewDeep.outputDir`.',
  price: 'To state a price, use the setting `reviewDeep.prices`.',
  refused: 'The setting is `reviewDeep.fallbackModel`.',
  unknown_model: 'The setting is `reviewDeep.model`, or those under `reviewDeep.models` for one tier.',
};
