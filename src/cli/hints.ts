import { PROVIDERS, type ProviderName } from '../model/providers/list';
import type { ReviewHost } from '../review';

const ADD_A_MODEL =
  'Set ANTHROPIC_API_KEY, or give `--provider`. A coding agent can use `--provider agent`, with no key.';

/** Which flag or variable mends what the engine reports. */
export function hintsFor(provider: ProviderName | 'none' = 'anthropic'): NonNullable<ReviewHost['hints']> {
  const { key, options = {} } = PROVIDERS[provider === 'none' ? 'anthropic' : provider];
  const endpoint = Object.values(options).find(({ isEndpoint }) => isEndpoint);
  return {
    auth: key && `The key is ${key.variable}.`,
    budget: 'The limit is `--max-cost`.',
    context_size: 'To state it, use `--context-size`.',
    login_gate: 'The flag is `--exercise`.',
    needs_model: 'Set ANTHROPIC_API_KEY, or give `--provider`.',
    network: endpoint && `The endpoint is ${endpoint.variable}.`,
    no_app: 'Give both `--url` and `--start-cmd`.',
    no_browser: 'Use `--browser`.',
    no_default_branch: 'For example: `--diff branch:main`.',
    no_key:
      key &&
      `Set ${key.variable}${key.isOptional ? `, or ${endpoint?.variable} for a local server` : ', or use `--provider none`'}.`,
    no_model: ADD_A_MODEL,
    no_model_id: 'Use `--model ID`.',
    no_pull: 'Use `--post NUMBER`.',
    no_test_command: 'Use `--test-cmd`.',
    output_dir: 'Use `--output-dir`.',
    price: 'To state a price, use `--price ID=IN/OUT`.',
    refused: 'Use `--fallback-model ID`.',
    unknown_model: 'Use `--model-id TIER=ID`, or `--model ID` for every tier.',
  };
}
