import * as vscode from 'vscode';
import { unique } from '../../base/collections';
import type { Severity } from '../../base/severity';
import { showControls } from '../../base/text';
import type { FixState } from '../../webview/messages';
import { rangeIn, workingUri } from '../documents';
import { cellOf } from './cells';
import { fixStateOf, Follower, followerOf, type LineEdit } from './follower';
import type { ReviewedTexts } from './reviewed-text';
import { textOf, type Target } from './target';

const SEVERITIES: Record<Severity, vscode.DiagnosticSeverity> = {
  Block: vscode.DiagnosticSeverity.Error,
  Nit: vscode.DiagnosticSeverity.Warning,
  FYI: vscode.DiagnosticSeverity.Information,
};

/** An open finding in one document: its file in the working tree, or its reviewed text. */
export interface Marker {
  target: Target;
  uri: vscode.Uri;
  /** Set for the reviewed text, which never changes. */
  reviewed?: string[];
  follower: Follower;
  /** A fix may cover more lines than its finding, so it is followed by itself. */
  fix?: { follower: Follower; state?: FixState };
  related?: vscode.DiagnosticRelatedInformation[];
  /** Where its code is, and the same while the marker is to be seen. */
  spot?: vscode.Range;
  range?: vscode.Range;
  diagnostic?: vscode.Diagnostic;
}

export function keyOf({ finding: { id, place, quote, fix } }: Target): string {
  return JSON.stringify([id, place, quote.code, fix.edit]);
}

export function followsTheSame(a: Marker, b: Marker): boolean {
  const [one, other] = [a, b].map(({ follower }) => follower.anchor.text);
  return keyOf(a.target) === keyOf(b.target) && (one === other || one?.join('\n') === other?.join('\n'));
}

/** A finding of other code is followed too, unseen, since its fix may fit. */
export function inWorkingTree(target: Target): Marker | undefined {
  const { kind, place, quote, fix } = target.finding;
  const uri = workingUri(target.root, place.file);
  const text = textOf(target, place.file);
  // With no code, it was not found in the reviewed text either.
  if (!uri || (quote.code === '' && quote.side === 'new' && kind === 'code')) return undefined;
  const cell = cellOf(target, { place, excerpt: quote.excerpt });
  if (cell) return { target, uri: cell.uri, follower: new Follower(cell.anchor) };
  const ownFix = fix.edit?.place.file === place.file ? { follower: followerOf(fix.edit, text) } : undefined;
  return { target, uri, fix: ownFix, follower: new Follower({ ...quote, place, text }) };
}

export function inReviewedText(target: Target, texts: ReviewedTexts): Marker | undefined {
  const { place, quote } = target.finding;
  const { uri, lines: text } = texts.of(target, { place, excerpt: quote.code || quote.excerpt }) ?? {};
  return uri && { target, uri, reviewed: text, follower: new Follower({ place, code: quote.code, text }) };
}

/** Finds the marker's code, and its fix's, in its document's lines. */
export function follow(marker: Marker, lines: string[], edits: LineEdit[]): void {
  const { follower, fix } = marker;
  const { finding } = marker.target;
  follower.update(lines, edits);
  marker.spot = follower.found
    ? rangeIn(lines, follower.line ?? 1, follower.size, finding.quote.excerpt)
    : undefined;
  if (!fix || !finding.fix.edit) return;
  fix.follower.update(lines, edits);
  // In a file that is open in the wrong encoding, code that is not found may well be there.
  const isUnreadable = !fix.follower.found && lines.some((line) => line.includes('\ufffd'));
  fix.state = isUnreadable ? undefined : fixStateOf(finding.fix.edit, fix.follower, lines);
}

export function diagnosticOf({ target: { finding }, related, range }: Marker): vscode.Diagnostic | undefined {
  if (!range) return undefined;
  const message = unique([finding.title, finding.rationale]).filter(Boolean).join('\n') || finding.severity;
  const diagnostic = new vscode.Diagnostic(range, showControls(message), SEVERITIES[finding.severity]);
  return Object.assign(diagnostic, {
    source: 'Review Deep',
    code: finding.finder.lens,
    relatedInformation: related,
  });
}
