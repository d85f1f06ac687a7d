import { listNames } from '../base/text';
import { inline } from '../report/markdown-text';
import type { FixResult } from '../review/fix';
import { describeStop } from '../review/fix-summary';
import { writeFixes } from '../runtime/fix/write-fixes';

/** Makes the fixes in the working tree, and says in Markdown what was and was not fixed. */
export async function makeFixes(result: FixResult): Promise<string> {
  const { review, fixes, fixed, left } = result;
  const misfits = await writeFixes(review.root, fixes);
  const edited =
    misfits.length > 0
      ? `No file was edited, because the fixes no longer fit ${inline(listNames(misfits))}. Stage or undo your other edits there, and run it again.`
      : fixes.length > 0 &&
        `Edited ${inline(
          listNames(
            fixes.map(({ path }) => path),
            20,
          ),
        )}. Nothing is staged: read \`git diff\` first.`;
  const rows = [
    ...(misfits.length > 0 ? [] : fixed).map(
      ({ file_line, title }) => `- Fixed **${inline(file_line)}**: ${inline(title)}`,
    ),
    ...left.map(
      ({ finding, reason }) =>
        `- Left **${inline(finding.file_line)}**: ${inline(finding.title)}. ${inline(reason)}`,
    ),
  ];
  return `${['## Review and fix', inline(describeStop(result)), rows.join('\n'), edited].filter(Boolean).join('\n\n')}\n`;
}
