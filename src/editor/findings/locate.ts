import { REDACTED } from '../../base/text';

// Finds reviewed code in a document that has moved on. Lines and columns count from 0.

export interface Span {
  startLine: number;
  startColumn: number;
  endLine: number;
  endColumn: number;
}

/** The lines from `startLine` to `endLine` were edited, and the document grew by `addedLines`. */
export interface LineEdit {
  startLine: number;
  endLine: number;
  addedLines: number;
}

export interface Anchor {
  /** The lines to look for. With none, the anchor is a bare position. */
  code: string[];
  /** Where the code is, or was last. */
  line: number;
  /** How often the code occurred when last found. Fewer now means that ours changed, and the rest are twins. */
  copies: number;
  found: boolean;
}

/** An anchor that has not met its document yet. */
export function anchorAt(code: string, line: number): Anchor {
  return { code: code.trim() ? code.split(/\r?\n/) : [], line, copies: 0, found: false };
}

/** Where the anchor stands after the edits, which are in the order that they were applied. */
export function follow(anchor: Anchor, lines: string[], edits: LineEdit[] = []): Anchor {
  let { line } = anchor;
  let touched = false;
  for (const edit of edits) {
    touched ||= edit.startLine < line + anchor.code.length && edit.endLine >= line;
    if (edit.startLine < line) line = Math.max(edit.startLine, line + edit.addedLines);
  }
  if (anchor.code.length === 0) {
    return { ...anchor, line: Math.max(0, Math.min(line, lines.length - 1)), found: lines.length > 0 };
  }

  const matches = occurrences(anchor.code, lines);
  const undisturbed = anchor.found && !touched && matches.includes(line);
  if (!undisturbed && matches.length < Math.max(1, anchor.copies)) return { ...anchor, line, found: false };

  const nearest = matches.reduce((best, at) => (Math.abs(at - line) < Math.abs(best - line) ? at : best));
  // The real text replaces any redaction, so that editing a secret counts as a change.
  const code = lines.slice(nearest, nearest + anchor.code.length);
  return { code, line: nearest, copies: occurrences(code, lines).length, found: true };
}

/** The excerpt within a found anchor's lines; failing that, those lines without their indentation. */
export function spanOf({ code, line }: Anchor, lines: string[], excerpt: string): Span {
  const text = lines.slice(line, line + Math.max(1, code.length)).join('\n');
  const whole = [text.length - text.trimStart().length, text.trimEnd().length].sort((a, b) => a - b);
  const [start = 0, end = 0] = findExcerpt(text, excerpt.trim().replaceAll('\r\n', '\n')) ?? whole;
  const [before, through] = [text.slice(0, start).split('\n'), text.slice(0, end).split('\n')];
  return {
    startLine: line + before.length - 1,
    startColumn: before.at(-1)?.length ?? 0,
    endLine: line + through.length - 1,
    endColumn: through.at(-1)?.length ?? 0,
  };
}

export function occurrences(code: string[], lines: string[]): number[] {
  const patterns = code.map((line) => line.trimEnd().split(REDACTED));
  const matches: number[] = [];
  for (let at = 0; at + code.length <= lines.length; at++) {
    if (patterns.every((pieces, i) => fits(pieces, (lines[at + i] ?? '').trimEnd()))) matches.push(at);
  }
  return matches;
}

/** Whether the line is these pieces with any text between them. */
function fits(pieces: string[], line: string): boolean {
  if (pieces.length === 1) return line === pieces[0];
  const last = pieces.at(-1) ?? '';
  return (
    line.startsWith(pieces[0] ?? '') &&
    line.endsWith(last) &&
    endOfPieces(pieces.slice(0, -1), line.slice(0, line.length - last.length), 0) >= 0
  );
}

function findExcerpt(text: string, excerpt: string): [number, number] | undefined {
  const pieces = excerpt.split(REDACTED);
  // A redaction at either end has no edge to find.
  if (!pieces[0] || !pieces.at(-1)) return undefined;
  const start = text.indexOf(pieces[0]);
  const end = start < 0 ? -1 : endOfPieces(pieces, text, start);
  return end < 0 ? undefined : [start, end];
}

/** The offset after the pieces, found in order from `offset`; -1 when one is missing. */
function endOfPieces(pieces: string[], text: string, offset: number): number {
  for (const piece of pieces) {
    const at = text.indexOf(piece, offset);
    if (at < 0) return -1;
    offset = at + piece.length;
  }
  return offset;
}
