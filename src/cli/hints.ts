import type { ReviewHost } from '../review';

/** Which flag or variable mends what the engine reports. */
export const HINTS: NonNullable<ReviewHost['hints']> = {
  auth: 'The key is ANTHROPIC_API_KEY.',
  budget: 'The limit is `--max-cost`.',
  login_gate: 'Use `--force-runtime` and `--exercise`.',
  needs_model: 'Set ANTHROPIC_API_KEY.',
  network: 'The endpoint is ANTHROPIC_BASE_URL.',
  no_app: 'Give both `--url` and `--start-cmd`.',
  no_browser: 'Use `--browser`.',
  no_default_branch: 'For example: `--diff branch:main`.',
  no_key: 'Set ANTHROPIC_API_KEY, or use `--provider none`.',
  no_model: 'Set ANTHROPIC_API_KEY.',
  output_dir: 'Use `--output-dir`.',
  refused: 'Use `--model-override LENS=TIER`.',
  unknown_model: 'Use `--model-id TIER=ID`.',
};
