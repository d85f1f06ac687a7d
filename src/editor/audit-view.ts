import type * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import type { Dismissal } from '../findings/dismissal';
import type { Audit } from '../report/audit';
import { gitPath } from './git-extension';
import { loadEngine } from './load-engine';
import { readScreenshots } from './running/screenshots';

/** An audit record, with today's dismissals applied. */
export interface AuditView {
  /** As the user sees it. */
  audit: Audit;
  /** As the review wrote it. */
  stored: Audit;
  /** Absent when the audit file could not be written. */
  jsonPath?: string;
  /** The runtime lane's, as data URLs. Null for one that cannot be shown. */
  screenshots: (string | null)[];
}

/** Undefined when they cannot be read. A record is then shown as it was written. */
export async function readDismissals(
  root: vscode.Uri,
  log: vscode.LogOutputChannel,
): Promise<Dismissal[] | undefined> {
  try {
    const { findRepository, dismissalsOnDisk } = await loadEngine();
    return await dismissalsOnDisk(await findRepository(root.fsPath, await gitPath()));
  } catch (error) {
    log.warn(`Dismissals could not be read: ${messageOf(error)}`);
    return undefined;
  }
}

export async function viewOf(stored: Audit, dismissals?: Dismissal[], jsonPath?: string): Promise<AuditView> {
  const { asDismissed } = await loadEngine();
  const audit = dismissals ? asDismissed(stored, dismissals) : stored;
  return { audit, stored, jsonPath, screenshots: await readScreenshots(stored, jsonPath) };
}
