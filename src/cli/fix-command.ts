import { formatPlace } from '../base/place';
import { listNames } from '../base/text';
import { inline } from '../report/markdown-text';
import { writeFixes, type FixResult } from '../review';
import { describeStop } from '../review/fix-summary';

/** Makes the fixes in the working tree, and says in Markdown what was and was not fixed. */
export async function makeFixes(result: FixResult): Promise<string> {
  const { first, fixes, fixed, left } = result;
  const misfits = await writeFixes(first.root, fixes);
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
      ({ finding }) => `- Fixed **${inline(formatPlace(finding.place))}**: ${inline(finding.title)}`,
    ),
    ...left.map(
      ({ finding, reason }) =>
        `- Left **${inline(formatPlace(finding.place))}**: ${inline(finding.title)}. ${inline(reason)}`,
    ),
  ];
  return `${['## Review and fix', inline(describeStop(result)), rows.join('\n'), edited].filter(Boolean).join('\n\n')}\n`;
}
