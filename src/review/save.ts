import { messageOf } from '../base/errors';
import type { LintReport } from '../context/linters/lint-report';
import type { Audit } from '../report/audit';
import { makeDefaultFolder, outputDirOf, saveAudit } from '../report/store';
import type { ReviewResult } from './request';

/** A review that cannot be written is still a review: it is returned, and says why. */
export async function save(
  audit: Audit,
  root: string,
  outputDir?: string,
  lint?: LintReport,
  pictures?: Buffer[],
): Promise<ReviewResult> {
  const folder = outputDirOf(root, outputDir);
  try {
    if (folder === outputDirOf(root)) await makeDefaultFolder(folder);
    return { root, ...(await saveAudit(audit, folder, lint, pictures)) };
  } catch (error) {
    const remedy = 'Make it writable, or choose another (`reviewDeep.outputDir`, `--output-dir`).';
    const limitation = `The audit files could not be written to ${folder}: ${messageOf(error)}. ${remedy}`;
    return {
      root,
      saveError: limitation,
      audit: { ...audit, limitations: [...audit.limitations, limitation] },
    };
  }
}
