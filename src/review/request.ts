import type { Scope } from '../change/scope';
import type { Budgets, Mode } from '../context/config';
import type { Finding } from '../findings/finding';
import type { LensVerdict } from '../findings/verdict';
import type { Model } from '../model/model';
import type { Audit } from '../report/audit';
import type { Saved } from '../report/store';
import type { Reviewers, RuntimeOptions } from '../runtime/lane/options';

/** Plain data. What is left out comes from the team's config, else from the defaults. */
export interface ReviewRequest {
  /** Any folder inside the repository. */
  folder: string;
  scope: Scope;
  intent?: string;
  /** `<path>:<id>` */
  planStep?: string;
  mode?: Mode;
  specialists?: boolean;
  thorough?: boolean;
  /** Default: `code`. The other two start the app, and need `runtime`. */
  reviewers?: Reviewers;
  runtime?: RuntimeOptions;
  /** Runs this lens alone, as the later rounds of review and fix do. */
  onlyLens?: string;
  /** Lens id to tier. */
  modelOverrides?: Record<string, string>;
  exclude?: string[];
  nitThreshold?: number;
  budgets?: Partial<Budgets>;
  /** The user agreed to run the repository's linters. */
  lint?: boolean;
  priorSidecar?: string;
  /** Default: `.review-deep` at the repository root. */
  outputDir?: string;
  /** Where replies are cached. Without it, they are not. */
  cacheDir?: string;
  retryDelaySeconds?: number;
  gitPath?: string;
}

export type LensState = 'running' | 'answered' | LensVerdict['overall_verdict'];

export type ReviewEvent =
  | { type: 'started'; label: string; intent: string; files: string[] }
  | { type: 'lens'; lensId: string; state: LensState }
  | { type: 'verifying'; done: number; total: number }
  /** An open finding. The audit record has the last word on it. */
  | { type: 'finding'; finding: Finding }
  /** A line for the log. It holds no key and no source. */
  | { type: 'log'; message: string };

/** What a shell lends to a review. */
export interface ReviewHost {
  /** Without one, only the local checks run. */
  model?: Model;
  /** A local server for the style lens. If it fails, style runs on `model`. */
  styleModel?: Model;
  signal: AbortSignal;
  emit: (event: ReviewEvent) => void;
  /** Asked before the first request when the estimate is high. False cancels the review. */
  confirmCost?: (usd: number) => Promise<boolean>;
}

export interface ReviewResult {
  audit: Audit;
  /** The repository's top folder. */
  root: string;
  /** Absent when the files could not be written; `saveError` and the audit's limitations say why. */
  saved?: Saved;
  saveError?: string;
}
