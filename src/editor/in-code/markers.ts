import * as vscode from 'vscode';
import { distance, formatPlace } from '../../base/place';
import { evidenceFor, isOpen } from '../../findings/finding';
import { lineEdit, linesOf, openDocument, presentLines, watchDisk } from '../documents';
import type { RepositoryReview, Reviews } from '../reviews';
import type { LineEdit } from './follower';
import {
  diagnosticOf,
  follow,
  followsTheSame,
  inReviewedText,
  inWorkingTree,
  keyOf,
  type Marker,
} from './marker';
import { reviewedTabs, type ReviewedTexts } from './reviewed-text';
import { isOfOtherCode, targetsOf, type Target } from './target';

type Placed = Marker & { range: vscode.Range };

const isSame = (a: vscode.Uri, b: vscode.Uri): boolean => a.toString() === b.toString();

/** Shows open findings as diagnostics, and keeps each on its code. */
export class Markers implements vscode.Disposable {
  private readonly diagnostics = vscode.languages.createDiagnosticCollection('review-deep');
  private readonly listeners: vscode.Disposable[];
  private markers: Marker[] = [];
  private tabs = reviewedTabs();
  private diskWatcher?: vscode.Disposable;
  private readonly moved = new vscode.EventEmitter<void>();
  private readonly statesChanged = new vscode.EventEmitter<void>();
  /** Fires as often as a marked file is typed in. */
  readonly onDidMove = this.moved.event;
  /** A finding's code came or went, or its fix was applied or undone. */
  readonly onDidChangeStates = this.statesChanged.event;

  constructor(
    reviews: Reviews,
    private readonly texts: ReviewedTexts,
  ) {
    const showAll = (): void => reviews.all().forEach((review) => this.show(review));
    this.listeners = [
      reviews.onDidChange((review) => this.show(review)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0 && this.markersIn(document.uri).length > 0)
          this.place(document.uri, linesOf(document), contentChanges.map(lineEdit));
      }),
      vscode.workspace.onDidOpenTextDocument(({ uri }) => this.refresh(uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.refresh(uri)),
      // A notebook's findings are marked in its cells while it is open.
      vscode.workspace.onDidOpenNotebookDocument(showAll),
      vscode.workspace.onDidCloseNotebookDocument(showAll),
      vscode.workspace.onDidChangeNotebookDocument(
        ({ contentChanges }) => contentChanges.length > 0 && showAll(),
      ),
      vscode.window.tabGroups.onDidChangeTabs(() => {
        const before = this.tabs.join();
        this.tabs = reviewedTabs();
        if (this.tabs.join() !== before) showAll();
      }),
    ];
  }

  /** A finding's marker in the working tree. There is none for a finding of a past review. */
  of(wanted: Target): Marker | undefined {
    const isIts = ({ target, reviewed }: Marker): boolean =>
      !reviewed && isSame(target.root, wanted.root) && keyOf(target) === keyOf(wanted);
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

  /** A reviewed text is marked while it is in a tab, and always where it is all that there is of the code. */
  private wantedBy(review: RepositoryReview): Marker[] {
    const [latest = [], past = []] = [review, { root: review.root, report: review.past }].map((one) =>
      targetsOf(one).filter(({ finding }) => isOpen(finding)),
    );
    const reviewed = [...past, ...latest].flatMap((target) => {
      const isAlways = isOfOtherCode(target.scope) && latest.includes(target);
      const marker = (isAlways || this.tabs.length > 0) && inReviewedText(target, this.texts);
      return marker && (isAlways || this.tabs.includes(marker.uri.toString())) ? marker : [];
    });
    return [
      ...latest.flatMap((target) => inWorkingTree(target) ?? []),
      ...new Map(reviewed.map((one) => [one.uri.toString() + one.target.finding.id, one])).values(),
    ];
  }

  private show(review: RepositoryReview): void {
    const isOwn = ({ root }: Target): boolean => isSame(root, review.root);
    const before = this.markers.filter(({ target }) => isOwn(target));
    const after = this.wantedBy(review).map((wanted) => {
      // One that was marked while the review ran has followed the edits made since.
      const live = before.find((marker) => isSame(marker.uri, wanted.uri) && followsTheSame(marker, wanted));
      return live ? Object.assign(live, { target: wanted.target }) : wanted;
    });
    this.markers = [...this.markers.filter((marker) => !before.includes(marker)), ...after];
    for (const uri of new Map([...before, ...after].map(({ uri }) => [uri.toString(), uri])).values()) {
      const fresh = this.markersIn(uri).filter((marker) => !before.includes(marker) && isOwn(marker.target));
      void this.refresh(uri, fresh);
      this.draw(uri);
    }
    this.moved.fire();
    if (after.length > 0)
      this.diskWatcher ??= watchDisk('**', (uri) => openDocument(uri) ?? this.refresh(uri));
  }

  private async refresh(uri: vscode.Uri, markers = this.markersIn(uri)): Promise<void> {
    const open = openDocument(uri);
    if (markers[0])
      this.place(uri, markers[0].reviewed ?? (open ? linesOf(open) : await presentLines(uri)), [], markers);
  }

  private place(uri: vscode.Uri, lines: string[], edits: LineEdit[], markers = this.markersIn(uri)): void {
    const states = (): string => markers.map(({ follower, fix }) => [follower.found, fix?.state]).join();
    const before = states();
    for (const marker of markers) {
      follow(marker, lines, edits);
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
        const location = await this.texts.locate(target, one);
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

  markersIn(uri: vscode.Uri): Marker[] {
    return this.markers.filter((marker) => isSame(marker.uri, uri));
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners, this.diagnostics, this.moved, this.statesChanged).dispose();
    this.diskWatcher?.dispose();
  }
}
