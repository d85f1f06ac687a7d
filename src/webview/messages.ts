import type { Finding } from '../findings/finding';
import type { Audit } from '../report/audit';
import type { LensState } from '../review/request';

/** A review under way. */
export interface Progress {
  label: string;
  intent: string;
  files: string[];
  lenses: { lensId: string; state: LensState }[];
  verifying?: { done: number; total: number };
  findings: Finding[];
}

/** All that the panel draws. The extension sends it whole on each change. */
export type PanelState =
  | { view: 'empty' }
  | { view: 'running'; repository: string; progress: Progress }
  | {
      view: 'report';
      repository: string;
      /** Names the report to the extension. The panel keeps it, so that a reload can restore the report. */
      reportId: string;
      audit: Audit;
      stale: boolean;
      /** Whether the audit files are on disk. */
      saved: boolean;
    };

/** Messages carry ids and indexes, never paths or commands: the extension looks those up in the audit record. */
export type PanelMessage =
  | { type: 'ready' }
  | { type: 'reveal'; findingId: string }
  | { type: 'revealEvidence'; findingId: string; list: 'related' | 'verification'; index: number }
  | { type: 'revealDeferral'; uatId: string }
  | { type: 'revealClause'; index: number }
  | { type: 'copyCommand' | 'typeCommand'; uatId: string; index: number }
  | { type: 'copyMarkdown' | 'openJson' | 'retry' | 'cancel' | 'setUpModel' | 'reviewStaged' };
