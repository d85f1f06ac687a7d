import type { Tick } from '../findings/deferrals';
import type { Finding } from '../findings/finding';
import type { Review } from '../report/review';
import type { LensState } from '../review';

/** A review under way. */
export interface Progress {
  label: string;
  /** The kind of its scope. */
  scope: string;
  intent: string;
  files: string[];
  lenses: { lensId: string; state: LensState }[];
  verifying?: { done: number; total: number };
  /** What it waits for, such as a rate limit. */
  heldUp?: string;
  findings: Finding[];
}

/** `changed`: the code that the fix replaces is no longer there. */
export type FixState = 'ready' | 'applied' | 'changed';

/** How a review ended that has no report. */
export interface Ending {
  ended: 'cancelled' | 'failed';
  message: string;
  /** What was being reviewed, once that was read. */
  label?: string;
}

/** A proof under way. */
export interface Proving {
  findingId: string;
  stage: 'drafting' | 'redrafting' | 'approving' | 'running';
  /** While it awaits approval. */
  draft?: { command: string; explanation: string; isSecond?: boolean };
}

/** How review and fix ended. */
export interface FixLoopSummary {
  /** Why it stopped, and whether the last edits were reviewed. */
  stop: string;
  /** It stopped early, or its last edits went unreviewed. */
  needsCare: boolean;
  /** What is in the user's files, and what is not yet. */
  made: { files: number; findings: string[] };
  proposed: { files: number; findings: string[] };
  /** The files whose fixes went straight to disk. */
  saved: string[];
  left: string[];
}

export type FindingAction =
  | 'prove'
  | 'addTest'
  | 'rerunTest'
  | 'applyFix'
  | 'copyPrompt'
  | 'dismiss'
  | 'dismissForTeam'
  | 'undoDismissal'
  | 'makeRule'
  | 'cancelAnswer';

/** All that the panel draws. The extension sends it whole on each change. */
export type PanelState =
  | { view: 'empty' }
  | { view: 'running'; repository: string; progress: Progress }
  | ({
      view: 'ended';
      repository: string;
      repeatable: boolean;
      earlier?: { title: string; timestamp: string };
    } & Ending)
  | {
      view: 'report';
      repository: string;
      review: Review;
      stale: boolean;
      offBranch?: boolean;
      /** The files whose unsaved edits it did not read. */
      unsaved?: string[];
      /** Whether the audit files are on disk. */
      saved: boolean;
      /** Whether the same review can be run again. */
      repeatable: boolean;
      /** Set for an audit file that is not the repository's latest review. */
      past?: { latest?: 'finished' | Ending['ended'] };
      /** By finding id, for the fixes that a marker follows. `absent`: it is for code that is not checked out. */
      fixes: Record<string, FixState | 'absent'>;
      /** Data URLs, in the order of the audit's screenshots. */
      screenshots: (string | null)[];
      /** By finding id, the questions that are being answered. Absent where none can be asked. */
      asking?: Record<string, string>;
      provable?: boolean;
      proving?: Proving;
      fixLoop?: FixLoopSummary;
    };

/** Messages carry ids and indexes, never paths or commands: the extension looks those up in the review. */
export type PanelMessage =
  | { type: 'ready' }
  | { type: 'showFinding' | FindingAction; findingId: string }
  | { type: 'ask' | 'makeRule'; findingId: string; question: string }
  /** A number stands for that turn of its conversation. */
  | { type: 'revealEvidence'; findingId: string; list: 'related' | 'verification' | number; index: number }
  | { type: 'revealDeferral'; uatId: string }
  | { type: 'revealClause' | 'revealFile' | 'openScreenshot'; index: number }
  | { type: 'copyCommand' | 'typeCommand'; uatId: string; index: number }
  | { type: 'markUat'; uatId: string; result?: Tick }
  | { type: 'copyMarkdown' | 'openJson' | 'exportSarif' | 'showLatest' | 'showEarlier' }
  | { type: 'runTest' | 'cancelProof' | 'setTestCommand' | 'previewFixes' | 'applyFixes' | 'closeFixes' }
  | { type: 'retry' | 'cancel' | 'setUpModel' | 'changeKey' | 'reviewStaged' };
