import * as vscode from 'vscode';
import { parsePlace } from '../../base/place';
import type { Severity } from '../../base/severity';
import { showControls } from '../../base/text';
import type { Finding } from '../../findings/finding';
import { openFindings } from '../../report/summary';
import type { FixState } from '../../webview/messages';
import { lineEdit, linesOf, locationOf, openDocument, rangeOf, readLines } from '../documents';
import { anchorOf, fixStateOf, type Edit } from './fix-state';
import { anchorAt, follow, spanOf, type Anchor, type LineEdit } from './locate';
import type { RepositoryReview, Reviews } from '../reviews';

const SEVERITIES: Record<Severity, vscode.DiagnosticSeverity> = {
  Block: vscode.DiagnosticSeverity.Error,
  Nit: vscode.DiagnosticSeverity.Warning,
  FYI: vscode.DiagnosticSeverity.Information,
};

export interface Marker {
  root: vscode.Uri;
  uri: vscode.Uri;
  finding: Finding;
  related: vscode.DiagnosticRelatedInformation[];
  anchor: Anchor;
  /** Absent while the code is not in the document. */
  range?: vscode.Range;
  diagnostic?: vscode.Diagnostic;
  /** A fix may cover more lines than its finding, so it has an anchor of its own. */
  fix?: { edit: Edit; anchor: Anchor; state?: FixState };
}

type Placed = Marker & { range: vscode.Range };

/** Shows open findings as diagnostics, and keeps each on its code. */
export class Markers implements vscode.Disposable {
  private readonly diagnostics = vscode.languages.createDiagnosticCollection('review-deep');
  private readonly listeners: vscode.Disposable[];
  private markers: Marker[] = [];
  private diskWatcher?: vscode.FileSystemWatcher;
  private readonly moved = new vscode.EventEmitter<void>();
  private readonly statesChanged = new vscode.EventEmitter<void>();
  /** Fires as often as a marked file is typed in. */
  readonly onDidMove = this.moved.event;
  /** A finding's code came or went, or its fix was applied or undone. */
  readonly onDidChangeStates = this.statesChanged.event;

  constructor(reviews: Reviews) {
    this.listeners = [
      reviews.onDidChange((review) => this.show(review)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (this.markersIn(document.uri).length === 0) return;
        this.place(document.uri, linesOf(document), contentChanges.map(lineEdit));
      }),
      vscode.workspace.onDidOpenTextDocument(({ uri }) => this.refresh(uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.refresh(uri)),
    ];
  }

  of(finding: Finding): Marker | undefined {
    return this.markers.find((marker) => marker.finding === finding);
  }

  /** Those whose code is in its file. */
  placed(): Placed[] {
    return this.markers.filter((marker): marker is Placed => marker.range !== undefined);
  }

  onLines(uri: vscode.Uri, { start, end }: vscode.Range): Marker[] {
    return this.markersIn(uri).filter(
      ({ range }) => range && range.start.line <= end.line && range.end.line >= start.line,
    );
  }

  private show(review: RepositoryReview): void {
    const before = this.markers.filter(({ root }) => root.toString() === review.root.toString());
    const after = findingsToMark(review).flatMap(
      (finding) =>
        before.find((marker) => marker.finding === finding) ?? newMarker(review.root, finding) ?? [],
    );
    for (const marker of after.filter((marker) => !before.includes(marker))) {
      // A finding that was marked while the review ran has followed the edits made since.
      const live = before.find(({ finding }) => isSamePlace(finding, marker.finding));
      if (live) marker.anchor = live.anchor;
      if (marker.fix && live?.fix?.edit.original === marker.fix.edit.original)
        marker.fix.anchor = live.fix.anchor;
    }
    this.markers = [...this.markers.filter((marker) => !before.includes(marker)), ...after];

    const changed = [...before, ...after].filter(
      (marker) => before.includes(marker) !== after.includes(marker),
    );
    for (const uri of new Map(changed.map(({ uri }) => [uri.toString(), uri])).values()) {
      if (this.markersIn(uri).length === 0) this.diagnostics.delete(uri);
      else void this.refresh(uri);
    }
    this.moved.fire();
    if (after.length > 0) this.diskWatcher ??= this.watchDisk();
  }

  private watchDisk(): vscode.FileSystemWatcher {
    const watcher = vscode.workspace.createFileSystemWatcher('**');
    for (const event of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) {
      event((uri) => this.refresh(uri));
    }
    return watcher;
  }

  private async refresh(uri: vscode.Uri): Promise<void> {
    if (this.markersIn(uri).length === 0) return;
    const onDisk = openDocument(uri) ? [] : await readLines(uri);
    const document = openDocument(uri);
    this.place(uri, document ? linesOf(document) : onDisk);
  }

  private place(uri: vscode.Uri, lines: string[], edits: LineEdit[] = []): void {
    const markers = this.markersIn(uri);
    const states = (): string => markers.map(({ anchor, fix }) => [anchor.found, fix?.state]).join();
    const before = states();
    for (const marker of markers) {
      marker.anchor = follow(marker.anchor, lines, edits);
      marker.range = marker.anchor.found
        ? rangeOf(spanOf(marker.anchor, lines, marker.finding.excerpt))
        : undefined;
      marker.diagnostic = diagnosticOf(marker);
      if (marker.fix) {
        marker.fix.anchor = follow(marker.fix.anchor, lines, edits);
        const { edit, anchor } = marker.fix;
        // In a file that is open in the wrong encoding, code that is not found may well be there.
        const isUnreadable = !anchor.found && lines.some((line) => line.includes('\ufffd'));
        marker.fix.state = isUnreadable ? undefined : fixStateOf(edit, anchor, lines);
      }
    }
    this.diagnostics.set(
      uri,
      markers.flatMap(({ diagnostic }) => diagnostic ?? []),
    );
    this.moved.fire();
    if (states() !== before) this.statesChanged.fire();
  }

  private markersIn(uri: vscode.Uri): Marker[] {
    return this.markers.filter((marker) => marker.uri.toString() === uri.toString());
  }

  dispose(): void {
    for (const owned of [
      ...this.listeners,
      this.diskWatcher,
      this.diagnostics,
      this.moved,
      this.statesChanged,
    ])
      owned?.dispose();
  }
}

function findingsToMark({ progress, report }: RepositoryReview): Finding[] {
  if (progress) return progress.findings;
  return report && !report.offBranch ? openFindings(report.audit) : [];
}

function isSamePlace(a: Finding, b: Finding): boolean {
  return a.id === b.id && a.file_line === b.file_line && a.code === b.code;
}

function newMarker(root: vscode.Uri, finding: Finding): Marker | undefined {
  const location = locationOf(root, finding.file_line);
  if (!location) return undefined;
  const related = [...finding.related, ...(finding.verification?.evidence ?? [])]
    .filter(({ file_line }, i, all) => all.findIndex((other) => other.file_line === file_line) === i)
    .flatMap(({ file_line, excerpt }) => {
      const elsewhere = file_line !== finding.file_line && locationOf(root, file_line);
      return elsewhere
        ? [new vscode.DiagnosticRelatedInformation(elsewhere, excerpt.trim() || 'Evidence')]
        : [];
    });
  const anchor = anchorAt(finding.code, location.range.start.line);
  const { edit } = finding.fix;
  const isHere = edit && parsePlace(edit.file_line).file === parsePlace(finding.file_line).file;
  const fix = isHere ? { edit, anchor: anchorOf(edit) } : undefined;
  return { root, uri: location.uri, finding, related, anchor, fix };
}

function diagnosticOf({ finding, related, range }: Marker): vscode.Diagnostic | undefined {
  if (!range) return undefined;
  const message =
    [...new Set([finding.title, finding.rationale])].filter(Boolean).join('\n') || finding.severity;
  const diagnostic = new vscode.Diagnostic(range, showControls(message), SEVERITIES[finding.severity]);
  return Object.assign(diagnostic, {
    source: 'Review Deep',
    code: finding.lens_id,
    relatedInformation: related,
  });
}
