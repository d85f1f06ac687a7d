export const REVIEWERS = ['code', 'runtime', 'full'] as const;
export type Reviewers = (typeof REVIEWERS)[number];

/** The user's own words, never a model's or a reviewed file's. */
export interface RuntimeOptions {
  url: string;
  /** A shell command, run at the repository root. */
  startCommand: string;
  /** Skips the login-gate probe. */
  force?: boolean;
  /** Default: an installed Chrome, Edge or Chromium. */
  browserPath?: string;
  /** A module whose default export is given the page. Relative to the request's folder. */
  exerciseScript?: string;
  /** How long the app may take to listen. Default: 60. */
  startTimeoutSeconds?: number;
  /** How long the probe waits for an answer. Default: 10. */
  probeTimeoutSeconds?: number;
}
