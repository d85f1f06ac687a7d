import { addedLines, filesAtHand } from '../change/change';
import { isProse, isTest } from '../change/file-kinds';
import type { Detector, LocalClaim } from './detector';

const OPENS = /^<{7} \S/;
const CLOSES = /^>{7} \S/;
const HAS_BACKTICK_STRINGS = /\.([cm]?[jt]sx?|vue|svelte|astro|go|html?)$/i;

export const conflictMarkers: Detector = ({ change }) =>
  filesAtHand(change).flatMap((file) => {
    const { path, newLines } = file;
    const claims: LocalClaim[] = [];
    let pairedUntil = 0;
    for (const { line, text } of addedLines(file)) {
      if (line <= pairedUntil || !(OPENS.test(text) || CLOSES.test(text))) continue;
      const close = OPENS.test(text) ? newLines.findIndex((later, i) => i >= line && CLOSES.test(later)) : -1;
      const isWhole = close >= 0 && newLines.slice(line, close).includes('=======');
      if (isWhole) pairedUntil = close + 1;
      const isCertain = isWhole && !isQuoted(path, newLines.slice(0, line - 1));
      claims.push({
        strength: isCertain ? 'certain' : 'lead',
        lens: 'correctness',
        severity: isCertain ? 'Block' : 'Nit',
        category: 'logic',
        title: 'A merge conflict is left unresolved',
        rationale:
          'The file holds conflict markers, so it will not parse or will carry both sides of the merge.',
        fix: 'Keep the right side, and delete the other with the markers.',
        place: { file: path, start: line, end: line },
      });
    }
    return claims;
  });

/** Docs, fixtures and multi-line strings may show a conflict on purpose. */
function isQuoted(path: string, linesAbove: string[]): boolean {
  if (isTest(path) && /(^|\/)(fixtures|testdata)\//.test(path)) return true;
  const above = linesAbove.join('\n');
  const delimiters = isProse(path)
    ? ['```', '~~~']
    : ['"""', "'''", ...(HAS_BACKTICK_STRINGS.test(path) ? ['`'] : [])];
  return delimiters.some((delimiter) => above.split(delimiter).length % 2 === 0);
}
