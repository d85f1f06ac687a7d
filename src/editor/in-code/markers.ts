import * as vscode from 'vscode';
import { distance, formatPlace } from '../../base/place';
import type { Severity } from '../../base/severity';
import { showControls } from '../../base/text';
import { mapToPresent } from '../../change/mapping';
import type { Evidence } from '../../findings/claim';
import { evidenceFor, isOpen } from '../../findings/finding';
import type { FixState } from '../../webview/messages';
import { lineEdit, linesOf, openDocument, presentLines, rangeIn, workingUri } from '../documents';
import type { RepositoryReview, Reviews } from '../reviews';
import { openTabs } from '../running/scratch-files';
import { fixStateOf, Follower, followerOf, type LineEdit } from './follower';
import type { ReviewedTexts } from './reviewed-text';
import { isOfOtherCode, targetsOf, textOf, type Origin, type Target } from './target';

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

export type Placed = Marker & { range: vscode.Range };

const isSame = (a: vscode.Uri, b: vscode.Uri): boolean => a.toString() === b.toString();

/** Shows open findings as diagnostics, and keeps each on its code. */
export class Markers implements vscode.Disposable {
  private readonly diagnostics = vscode.languages.createDiagnosticCollection('review-deep');
  private readonly listeners: vscode.Disposable[];
  private markers: Marker[] = [];
  /** Findings that the user opened in their reviewed text. They are marked there until that tab closes. */
  private opened: Target[] = [];
  private diskWatcher?: vscode.FileSystemWatcher;
  private readonly moved = new vscode.EventEmitter<void>();
  private readonly statesChanged = new vscode.EventEmitter<void>();
  /** Fires as often as a marked file is typed in. */
  readonly onDidMove = this.moved.event;
  /** A finding's code came or went, or its fix was applied or undone. */
  readonly onDidChangeStates = this.statesChanged.event;

  constructor(
    private readonly reviews: Reviews,
    private readonly texts: ReviewedTexts,
  ) {
    this.listeners = [
      reviews.onDidChange((review) => this.show(review)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0 && this.markersIn(document.uri).length > 0)
          this.place(document.uri, linesOf(document), contentChanges.map(lineEdit));
      }),
      vscode.workspace.onDidOpenTextDocument(({ uri }) => this.refresh(uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.refresh(uri)),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => closed.length > 0 && this.forgetClosed()),
    ];
  }

  /** A finding's marker in the working tree. There is none for a finding of a past review. */
  of({ root, finding }: Target): Marker | undefined {
    const isIts = ({ target, reviewed }: Marker): boolean =>
      !reviewed && isSame(target.root, root) && keyOf(target) === keyOf({ finding });
    return this.markers.find(isIts);
  }

  placed(): Placed[] {
    return this.markers.filter((marker): marker is Placed => marker.range !== undefined);
  }

  onLines(uri: vscode.Uri, { start, end }: vscode.Range): Marker[] {
    return this.markersIn(uri).filter(
      ({ range }) => range && range.start.line <= end.line && range.end.line >= start.line,
    );
  }

  /** Where reviewed lines are to be seen: in the working tree if they are there unchanged, else in the reviewed text. */
  async locate(
    origin: Origin,
    evidence: Evidence,
    code = evidence.excerpt,
  ): Promise<vscode.Location | undefined> {
    const { place, excerpt } = evidence;
    const size = place.end - place.start + 1;
    const uri = origin.isElsewhere ? undefined : workingUri(origin.root, place.file);
    const lines = uri ? await presentLines(uri) : [];
    const mapped = uri && mapToPresent({ place, code, text: textOf(origin, place.file) }, lines);
    if (uri && mapped?.lines === 'same')
      return new vscode.Location(uri, rangeIn(lines, mapped.place.start, size, excerpt));
    const reviewed = this.texts.of(origin, { place, excerpt: code });
    return (
      reviewed &&
      new vscode.Location(reviewed.uri, rangeIn(reviewed.lines, Math.max(1, place.start), size, excerpt))
    );
  }

  /** Marks a finding in its reviewed text, once that is in a tab. */
  markReviewed(target: Target): Marker | undefined {
    this.opened = [...this.opened.filter((one) => keyOf(one) !== keyOf(target)), target];
    this.show(this.reviews.of(target.root));
    return this.markers.find((marker) => marker.reviewed && keyOf(marker.target) === keyOf(target));
  }

  private forgetClosed(): void {
    const uris = openTabs().flatMap(({ input }) =>
      input instanceof vscode.TabInputText ? input.uri.toString() : [],
    );
    const closed = this.opened.filter(
      (target) => !uris.includes(String(this.inReviewedText(target)?.uri.toString())),
    );
    this.opened = this.opened.filter((target) => !closed.includes(target));
    for (const { root } of closed) this.show(this.reviews.of(root));
  }

  private show(review: RepositoryReview): void {
    const isOwn = ({ root }: Target): boolean => isSame(root, review.root);
    const all = targetsOf(review);
    const open = all.filter(({ finding }) => isOpen(finding));
    const opened = this.opened
      .filter(isOwn)
      .map((one) => all.find((target) => keyOf(target) === keyOf(one)) ?? one);
    const inReviewed = new Set([
      ...open.filter(({ scope }) => isOfOtherCode(scope)),
      ...opened.filter(({ finding }) => isOpen(finding)),
    ]);
    const before = this.markers.filter(({ target }) => isOwn(target));
    const after = [
      ...open.map(inWorkingTree),
      ...[...inReviewed].map((target) => this.inReviewedText(target)),
    ].flatMap((wanted) => {
      if (!wanted) return [];
      // One that was marked while the review ran has followed the edits made since.
      const live = before.find((marker) => isSame(marker.uri, wanted.uri) && followsTheSame(marker, wanted));
      return live ? Object.assign(live, { target: wanted.target }) : wanted;
    });
    this.markers = [...this.markers.filter((marker) => !before.includes(marker)), ...after];
    for (const uri of new Map([...before, ...after].map(({ uri }) => [uri.toString(), uri])).values()) {
      const fresh = this.markersIn(uri).filter((marker) => !before.includes(marker) && isOwn(marker.target));
      if (fresh[0]?.reviewed) this.place(uri, fresh[0].reviewed);
      else if (fresh.length > 0) void this.refresh(uri, fresh);
      this.draw(uri);
    }
    this.moved.fire();
    if (after.length > 0) this.diskWatcher ??= this.watchDisk();
  }

  private inReviewedText(target: Target): Marker | undefined {
    const { place, quote } = target.finding;
    const reviewed = this.texts.of(target, { place, excerpt: quote.code || quote.excerpt });
    return (
      reviewed && {
        target,
        uri: reviewed.uri,
        reviewed: reviewed.lines,
        follower: new Follower({ place, code: quote.code, text: reviewed.lines }),
      }
    );
  }

  private watchDisk(): vscode.FileSystemWatcher {
    const watcher = vscode.workspace.createFileSystemWatcher('**');
    for (const event of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete])
      event((uri) => openDocument(uri) ?? this.refresh(uri));
    return watcher;
  }

  private async refresh(uri: vscode.Uri, markers = this.markersIn(uri)): Promise<void> {
    if (markers.length > 0 && !markers[0]?.reviewed) this.place(uri, await presentLines(uri), [], markers);
  }

  private place(
    uri: vscode.Uri,
    lines: string[],
    edits: LineEdit[] = [],
    markers = this.markersIn(uri),
  ): void {
    const states = (): string => markers.map(({ follower, fix }) => [follower.found, fix?.state]).join();
    const before = states();
    for (const marker of markers) {
      const {
        follower,
        fix,
        target: { finding },
      } = marker;
      follower.update(lines, edits);
      marker.spot = follower.found
        ? rangeIn(lines, follower.line ?? 1, follower.size, finding.quote.excerpt)
        : undefined;
      if (fix && finding.fix.edit) {
        fix.follower.update(lines, edits);
        // In a file that is open in the wrong encoding, code that is not found may well be there.
        const isUnreadable = !fix.follower.found && lines.some((line) => line.includes('\ufffd'));
        fix.state = isUnreadable ? undefined : fixStateOf(finding.fix.edit, fix.follower, lines);
      }
      if (edits.length === 0) void this.relate(marker);
    }
    this.draw(uri);
    this.moved.fire();
    if (states() !== before) this.statesChanged.fire();
  }

  private async relate(marker: Marker): Promise<void> {
    const { target } = marker;
    const elsewhere = evidenceFor(target.finding).filter(
      ({ place }) => distance(place, target.finding.place) > 0,
    );
    const related = [...new Map(elsewhere.map((one) => [formatPlace(one.place), one])).values()].map(
      async (one) => {
        const location = await this.locate(target, one);
        return location
          ? new vscode.DiagnosticRelatedInformation(location, one.excerpt.trim() || 'Evidence')
          : [];
      },
    );
    marker.related = (await Promise.all(related)).flat();
    if (marker.related.length > 0) this.draw(marker.uri);
  }

  private draw(uri: vscode.Uri): void {
    const markers = this.markersIn(uri);
    for (const marker of markers) {
      const isHidden = !marker.reviewed && (marker.target.isElsewhere || marker.fix?.state === 'applied');
      marker.range = isHidden ? undefined : marker.spot;
      marker.diagnostic = diagnosticOf(marker);
    }
    this.diagnostics.set(
      uri,
      markers.flatMap(({ diagnostic }) => diagnostic ?? []),
    );
  }

  private markersIn(uri: vscode.Uri): Marker[] {
    return this.markers.filter((marker) => isSame(marker.uri, uri));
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

function keyOf({ finding: { id, place, quote, fix } }: Pick<Target, 'finding'>): string {
  return JSON.stringify([id, place, quote.code, fix.edit]);
}

function followsTheSame(a: Marker, b: Marker): boolean {
  const [one, other] = [a, b].map(({ follower }) => follower.anchor.text);
  return keyOf(a.target) === keyOf(b.target) && (one === other || one?.join('\n') === other?.join('\n'));
}

/** A finding of other code is followed too, unseen, since its fix may fit. */
function inWorkingTree(target: Target): Marker | undefined {
  const {
    place,
    quote,
    fix: { edit },
  } = target.finding;
  const [uri, text] = [workingUri(target.root, place.file), textOf(target, place.file)];
  // With no code, it was not found in the reviewed text either.
  if (!uri || (quote.code === '' && quote.side === 'new' && target.finding.kind === 'code')) return undefined;
  const fix = edit?.place.file === place.file ? { follower: followerOf(edit, text) } : undefined;
  return { target, uri, fix, follower: new Follower({ ...quote, place, text }) };
}

function diagnosticOf({ target: { finding }, related, range }: Marker): vscode.Diagnostic | undefined {
  if (!range) return undefined;
  const message =
    [...new Set([finding.title, finding.rationale])].filter(Boolean).join('\n') || finding.severity;
  const diagnostic = new vscode.Diagnostic(range, showControls(message), SEVERITIES[finding.severity]);
  return Object.assign(diagnostic, {
    source: 'Review Deep',
    code: finding.finder.lens,
    relatedInformation: related,
  });
}
