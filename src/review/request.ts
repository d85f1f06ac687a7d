import { reviewError } from '../base/errors';
import { firstIssue } from '../base/jsonc';
import { isHttpUrl } from '../base/text';
import { isForeign, type Scope } from '../change/scope';
import type { Finding } from '../findings/finding';
import type { LensResult } from '../findings/verdict';
import type { Dismissal } from '../ledger/dismissals';
import type { Ledger } from '../ledger/ledger';
import type { Answerer, Model } from '../model/model';
import type { Hints } from '../report/coverage';
import { schemaOf, valuesOf, type Given, type Setting } from '../settings/setting';
import { ENVIRONMENT, POLICY, SETTINGS, TARGET, type Policy } from '../settings/table';
import type { Estimate } from './estimate';
import type { Report } from './reports';

export interface Target extends Given<typeof TARGET> {
  /** Any folder inside the repository. */
  folder: string;
  scope: Scope;
  /** Files with edits that are not saved, and so not reviewed. */
  unsaved?: string[];
}

/** Plain data. What is left out comes from the team's config, else from the defaults. */
export interface ReviewRequest {
  target: Target;
  policy: Policy;
  environment: Given<typeof ENVIRONMENT>;
  /** What a pull request remembers. It takes the place of this clone's ledger and of its user's own dismissals. */
  remembered?: { ledger: Ledger; dismissals: Dismissal[] };
}

/** Sorts a shell's settings into a request. `chosen` gives undefined for one that the user did not set. */
export function requestFrom(
  { folder, scope }: Target,
  chosen: (name: string, row: Setting) => unknown,
): ReviewRequest {
  return {
    target: { ...valuesOf(TARGET, chosen), folder, scope },
    policy: valuesOf(POLICY, chosen),
    environment: valuesOf(ENVIRONMENT, chosen),
  };
}

/** Settings are typed by hand, so their values may be of any shape. */
export function checkRequest({ target, policy, environment }: ReviewRequest): void {
  const { error } = schemaOf(SETTINGS)
    .loose()
    .safeParse({ ...target, ...policy, ...environment });
  const remedy = 'Correct the setting, or reset it.';
  if (error) throw reviewError('bad_file', 'Review Deep settings', firstIssue(error).cause, remedy);
  const { scope, reviewers = 'code', runtime } = target;
  if (reviewers === 'code') return;
  if (isForeign(scope)) throw reviewError('foreign_change', 'run');
  if (!runtime?.url || !runtime.startCommand?.trim()) throw reviewError('no_app');
  const valid = 'an http or https URL, such as http://localhost:3000';
  if (!isHttpUrl(runtime.url)) throw reviewError('bad_option', "The app's URL", runtime.url, valid);
}

export type LensState = 'running' | 'answered' | LensResult;

export type ReviewEvent =
  | { type: 'started'; label: string; scope: string; intent: string; files: string[] }
  | { type: 'lens'; lensId: string; state: LensState }
  | { type: 'verifying'; done: number; total: number }
  /** An open finding. The review has the last word on it. `text` is its file as reviewed. */
  | { type: 'finding'; finding: Finding; text?: string[] }
  /** The user should see this, whatever the verdict. A standing one comes with every review until the setup changes. */
  | { type: 'warning'; message: string; isStanding?: true }
  /** What holds the review up. No message says that it goes on. */
  | { type: 'waiting'; message?: string }
  /** A proof's test did not compile or import, and goes back to the model. */
  | { type: 'redrafting' }
  /** A line for the log. It holds no key and no source. */
  | { type: 'log'; message: string };

/** What a shell lends to a review. */
export interface ReviewHost {
  /** Without one, only the local checks run. */
  model?: Answerer;
  /** A local server for the style lens. If it fails, style runs on `model`. */
  styleModel?: Model;
  signal: AbortSignal;
  emit: (event: ReviewEvent) => void;
  hints?: Hints;
  /** Asked before the first request when the estimate is high, or the model bills by request. False cancels the review. */
  confirmCost?: (likely: Estimate, warning?: string) => Promise<boolean>;
}

export interface ReviewResult extends Report {
  /** The repository's top folder. */
  root: string;
  /** What could not be written, and why. It is among the review's limitations too. */
  unsaved: string[];
}
