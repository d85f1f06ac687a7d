import { addedLines, filesAtHand } from '../change/change';
import { isProse, isTest } from '../change/file-kinds';
import type { Detector, LocalClaim } from './detector';

/** As git, Mercurial, Subversion and jj write them: of any one length, with or without a label. */
const MARKER = /^(<{3,}|>{3,}|={3,}|%{3,}|\+{3,})(?:\s*$| +(\S))/;
/** Perforce's run the other way round. */
const PERFORCE = /^(?:(>>>> ORIGINAL)|(==== (?:THEIRS|YOURS|BOTH))|<<<<\s*$)/;
const HAS_BACKTICK_STRINGS = /\.([cm]?[jt]sx?|vue|svelte|astro|go|html?)$/i;

interface Marker {
  line: number;
  role: 'opens' | 'divides' | 'closes';
  /** The same for the markers of one conflict. */
  style: number | 'perforce';
  /** So like a marker that it is worth a look even alone. */
  isUsual: boolean;
}

interface Conflict {
  start: number;
  end: number;
}

export const conflictMarkers: Detector = ({ change }) =>
  filesAtHand(change).flatMap((file) => {
    const { path, newLines } = file;
    const added = new Set(addedLines(file).map(({ line }) => line));
    const markers = newLines.flatMap((_, index) => markersAt(index, newLines, path));
    const conflicts = conflictsOf(markers).filter(({ start }) => added.has(start));
    const isQuoted = quotedLines(path, newLines);
    const starts = new Set(conflicts.map(({ start }) => start));
    // An example is written all at once. Git puts its markers around lines that were there.
    const wrapsOldLines = ({ start, end }: Conflict): boolean =>
      added.has(end) &&
      newLines.slice(start, end).some((text, i) => /\w/.test(text) && !added.has(start + i + 1));
    const real = new Set(conflicts.filter(wrapsOldLines).map(({ start }) => start));
    const ends = new Set(conflicts.map(({ end }) => end));
    return markers
      .filter(({ line, role, isUsual }) =>
        starts.has(line) ? role === 'opens' : isUsual && added.has(line) && !ends.has(line),
      )
      .map(({ line }): LocalClaim => {
        const isCertain = real.has(line) || (starts.has(line) && !isQuoted(line));
        return {
          strength: isCertain ? 'certain' : 'lead',
          lens: 'correctness',
          severity: isCertain ? 'Block' : 'Nit',
          category: 'logic',
          title: 'A merge conflict is left unresolved',
          rationale:
            'The file holds conflict markers, so it will not parse or will carry both sides of the merge.',
          fix: 'Keep the right side, and delete the other with the markers.',
          place: { file: path, start: line, end: line },
        };
      });
  });

function markersAt(index: number, lines: string[], path: string): Marker[] {
  const text = lines[index] ?? '';
  const line = index + 1;
  const perforce = PERFORCE.exec(text);
  if (perforce) {
    const role = perforce[1] ? 'opens' : perforce[2] ? 'divides' : 'closes';
    return [{ line, role, style: 'perforce', isUsual: false }];
  }
  const [, run, label] = MARKER.exec(text) ?? [];
  if (!run) return [];
  const role = run.startsWith('<') ? 'opens' : run.startsWith('>') ? 'closes' : 'divides';
  if (role === 'opens' && !label && isProse(path) && adornsTitle(index, lines)) return [];
  return [
    { line, role, style: run.length, isUsual: role !== 'divides' && run.length === 7 && Boolean(label) },
  ];
}

/** reStructuredText underlines a title with any punctuation, and may put the same line over it. */
function adornsTitle(index: number, lines: string[]): boolean {
  const at = (offset: number): string => lines[index + offset]?.trim() ?? '';
  const isTitle = (text: string): boolean => text !== '' && text.length <= at(0).length;
  return (isTitle(at(-1)) && ['', at(0)].includes(at(-2))) || (isTitle(at(1)) && at(2) === at(0));
}

/** The conflicts that open, divide and close. */
function conflictsOf(markers: Marker[]): Conflict[] {
  const open = new Map<Marker['style'], { start: number; isDivided: boolean }>();
  return markers.flatMap(({ line, role, style }) => {
    const conflict = open.get(style);
    if (role === 'opens') open.set(style, { start: line, isDivided: false });
    if (role === 'divides' && conflict) conflict.isDivided = true;
    if (role !== 'closes' || !conflict?.isDivided) return [];
    open.delete(style);
    return [{ start: conflict.start, end: line }];
  });
}

/** Docs, fixtures and multi-line strings may show a conflict on purpose. Lines must be asked about in order. */
function quotedLines(path: string, lines: string[]): (line: number) => boolean {
  if (isTest(path) && /(^|\/)(fixtures|testdata)\//.test(path)) return () => true;
  const delimiters = isProse(path)
    ? [/^\s*```/, /^\s*~~~(?!~)/]
    : ['"""', "'''", ...(HAS_BACKTICK_STRINGS.test(path) ? ['`'] : [])];
  const open = new Set<string | RegExp>();
  let read = 0;
  return (line) => {
    for (; read < line - 1; read++)
      for (const delimiter of delimiters)
        if ((lines[read] ?? '').split(delimiter).length % 2 === 0 && !open.delete(delimiter))
          open.add(delimiter);
    return open.size > 0;
  };
}
