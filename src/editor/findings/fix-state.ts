import { parsePlace } from '../../base/place';
import type { Finding } from '../../findings/finding';
import type { FixState } from '../../webview/messages';
import { anchorAt, follow, occurrences, type Anchor } from './locate';

export type Edit = NonNullable<Finding['fix']['edit']>;

export function anchorOf({ file_line, original }: Edit): Anchor {
  return anchorAt(original, parsePlace(file_line).start - 1);
}

/** For a fix that no marker has followed. Among twins, only the reviewed line is sure. */
export function findOriginal(edit: Edit, lines: string[]): Anchor {
  const reviewed = anchorOf(edit);
  const anchor = follow(reviewed, lines);
  return anchor.copies > 1 && anchor.line !== reviewed.line ? reviewed : anchor;
}

/** Whether the edit can be made at its anchor, which must be up to date with the lines. */
export function fixStateOf(edit: Edit, { found, line, code }: Anchor, lines: string[]): FixState {
  // A redaction matches any text, and would be written into the file.
  if (code.length === 0 || `${edit.original}${edit.replacement}`.includes('[REDACTED:')) return 'changed';
  const replacement = edit.replacement.split(/\r?\n/);
  const standing = edit.replacement.trim() ? occurrences(replacement, lines) : [];
  if (!found) return standing.length > 0 ? 'applied' : 'changed';

  const end = line + code.length;
  // A fix that only adds lines leaves its original in place.
  const surrounds = (at: number): boolean =>
    replacement.length > code.length && at <= line && at + replacement.length >= end;
  // After a reload, the original that is found may be a twin of the one that was fixed.
  const tookItsPlace = (at: number): boolean =>
    at === anchorOf(edit).line && (at >= end || at + replacement.length <= line);
  return standing.some((at) => surrounds(at) || tookItsPlace(at)) ? 'applied' : 'ready';
}
